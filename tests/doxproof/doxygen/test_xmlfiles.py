"""Doxygen's XML as a user's own Doxyfile makes it."""

import subprocess

from doxproof.doxygen import tool, xmlfiles

HEADER = """/// @file
/// @code
/// in_the_file_comment();
/// @endcode

/// @code
/// in_a_member_comment();
/// @endcode
inline void work() { in_the_body("</programlisting>"); }
"""


def test_a_file_s_listing_is_not_loaded_but_its_comments_code_is(tmp_path):
    (tmp_path / "work.h").write_text(HEADER)
    settings = "GENERATE_XML = YES\nGENERATE_HTML = NO\nGENERATE_LATEX = NO\nQUIET = YES\n"
    doxygen = tool.find("", tmp_path).program
    subprocess.run([doxygen, "-"], input=settings, text=True, cwd=tmp_path, check=True)
    path = tmp_path / "xml/work_8h.xml"
    assert "in_the_body" in path.read_text()
    root = xmlfiles.parse(path)
    listings = ["".join(each.itertext()).strip() for each in root.iter("programlisting")]
    assert listings == ["in_a_member_comment();", "in_the_file_comment();"]
    assert root.find("compounddef/location").get("file") == "work.h"
