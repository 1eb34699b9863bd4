"""Each of Breathe's directives and options selects the same comments as it does without us."""

import re
import subprocess

from doxproof.doxygen import tool
from doxproof.publishing import inventory

HEADER = r"""
/// @file
/// sFile.

/// @page notes Notes
/// sPage.

/// @defgroup outer Outer
/// sOuter.
/// @defgroup inner Inner
/// @ingroup outer
/// sInner.

/// sMacro.
#define LIMIT 3

/// sSpace.
namespace lib {
/// sBox.
/// @ingroup outer
class Box {
 public:
  /// sOpen.
  void open();
  void sBare();
  /// @name Sizes
  /// sSizes.
  /// @{
  /// sWidth.
  int width() const;
  /// sDepth.
  int depth() const;
  /// @}
  /// sLid.
  struct Lid { int hinge; ///< sHinge.
  };
  /// sFriend.
  friend bool operator==(const Box& left, const Box& right);
 protected:
  /// sHeirs.
  void repair();
 private:
  /// sSecret.
  int secret;
};
/// sCrate.
struct Crate : Box {};
/// sZip.
/// @ingroup outer
void zip(int count);
/// sZipAll.
/// @ingroup outer
template <typename T> T zip(const T& all, long limit = 0) noexcept;
/// sAdd.
/// @ingroup inner
void add();
/// sColour.
enum class Colour { red, ///< sRed.
};
/// sSmall.
template <typename T> concept Small = sizeof(T) < 4;
}
"""
DIRECTIVES = """
class:: lib::Box
class:: lib::Box :members:
class:: lib::Box :members: open, width
class:: lib::Box :members: :undoc-members:
class:: lib::Box :protected-members:
class:: lib::Box :private-members: :no-link:
class:: lib::Box :members: :outline:
class:: lib::Box :members: :members-only:
class:: lib::Box :members: :membergroups: Sizes
class:: lib::Box :show: header-file
struct:: lib::Crate :project: lib
struct:: lib::Box::Lid :members:
function:: lib::zip(int)
function:: lib::zip(const T&, long) :outline:
function:: lib::Box::open
function:: lib::Box::operator==
enum:: lib::Colour
enumvalue:: red
concept:: lib::Small
define:: LIMIT
variable:: lib::Box::Lid::hinge
namespace:: lib
namespace:: lib :members: :private-members:
namespace:: lib :content-only:
namespace:: lib :desc-only:
group:: outer
group:: outer :members: :inner: :sort:
group:: outer :content-only:
group:: outer :desc-only: :no-title:
page:: notes
page:: notes :content-only:
file:: lib.hpp
file:: lib.hpp :sections: briefdescription detaileddescription define
index::
index:: :outline:
"""


def test_every_option_shows_what_breathe_shows(project, command, landing):
    project.write("lib.hpp", HEADER)
    project.write("Doxyfile", "INPUT = lib.hpp\nGENERATE_XML = YES\nGENERATE_LATEX = NO\n")
    subprocess.run([tool.find("", project.root).program], cwd=project.root, capture_output=True)
    directives = dict(enumerate(DIRECTIVES.strip().split("\n")))
    for number, directive in directives.items():
        text = re.sub(r" (?=:[a-z-]+:)", "\n   ", directive)
        # A scope for each page keeps Breathe's declarations apart.
        page = f"Page\n====\n\n.. cpp:namespace:: v{number}\n\n.. doxygen{text}\n"
        project.write(f"docs/page{number}.rst", page)
    project.write("docs/conf.py", 'extensions = ["breathe"]\n')
    project.configure(breathe_projects={"lib": "../xml"}, breathe_default_project="lib")

    def shown():
        texts = {
            name: project.page(f"page{n}.html").get_text(" ") for n, name in directives.items()
        }
        return {
            name: set(re.findall(r"\bs[A-Z]\w+|#include", text)) for name, text in texts.items()
        }

    assert command("-q", "docs", project.site, module="sphinx")[0] == 0
    before, names = shown(), [i for i in inventory.read(project.site) if i.domain == "cpp"]
    project.configure(extensions=["breathe", "doxproof"])
    result = project.build()
    assert result.findings == [], result.output
    for directive, sentences in shown().items():
        # Breathe leaves a function that is in a group out of its namespace and its file.
        lost = {"sAdd", "sZip", "sZipAll"} if re.match("namespace|file|index", directive) else set()
        assert before[directive] <= sentences <= before[directive] | lost, directive
    addresses = [f"{item.page}#{item.anchor}" for item in inventory.read(project.site)]
    assert [a for a in addresses if "modindex" not in a and not landing(project.site, a)] == []
    assert {item.name for item in names} <= project.inventory().keys()


def test_allow_dot_graphs_draws_doxygen_s_graphs(project, command):
    project.header("crate.h", "/// A.\nstruct Box {};\n/// B.\nstruct Crate : Box {};")
    project.write(
        "docs/guide.rst", "Guide\n=====\n\n.. doxygenstruct:: Crate\n   :allow-dot-graphs:\n"
    )
    command("-q", "-b", "pseudoxml", "docs", project.site, module="sphinx")
    page = (project.site / "guide.pseudoxml").read_text()
    assert "Inheritance diagram for Crate:" in page
    assert "Collaboration diagram for Crate:" in page
