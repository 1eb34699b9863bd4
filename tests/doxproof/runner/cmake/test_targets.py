"""Examples that a project's own CMake builds, and that run as its CTest would run them."""

import json
import os
import shutil
import subprocess
import sys

import pytest

LISTS = """
cmake_minimum_required(VERSION 3.20)
project(gauge C)
option(GAUGE_TESTS "" OFF)
configure_file(unit.h.in unit.h)
file(STRINGS OFFSET offset)
add_custom_command(
  OUTPUT scale.h
  COMMAND sh ${PROJECT_SOURCE_DIR}/scale.sh ${PROJECT_SOURCE_DIR}/scale.txt > scale.h
  DEPENDS scale.sh)
file(GLOB sources src/*.c)
add_library(gauge ${sources} scale.h)
target_include_directories(gauge PUBLIC include ${PROJECT_BINARY_DIR})
target_compile_definitions(gauge PUBLIC OFFSET=${offset} PRIVATE INSIDE)
target_compile_options(gauge PRIVATE -Wall -Werror)
if(GAUGE_TESTS)
  enable_testing()
  add_subdirectory(examples)
endif()
"""
READS = """
#include <stdio.h>
#include <stdlib.h>
#include <gauge.h>
int main(int count, char** words) {
  int level = 0;
  if (fscanf(fopen(words[1], "r"), "%d", &level) != 1) return 1;
  printf("%d %s %s\\n", gauge(level), UNIT, getenv("PLACE"));
  return gauge(level) != 21;
}
"""
USES = """
#include <stdio.h>
#include <gauge.h>
#ifdef INSIDE
#error a private definition reached a user
#endif
int main() { printf("%d\\n", gauge(OFFSET)); }
"""


@pytest.fixture
def gauge(project, tmp_path_factory):
    """A library with generated headers, whose compiler keeps a log."""
    project.write("CMakeLists.txt", LISTS)
    project.write("OFFSET", "1\n")
    project.write("unit.h.in", '#define UNIT "bar"\n')
    project.write("scale.sh", 'echo "#define SCALE $(cat "$1")"\n')
    project.write("scale.txt", "10\n")
    project.write("include/gauge.h", '#include "unit.h"\nint gauge(int level);\n')
    body = "int gauge(int level) { return level * SCALE + OFFSET; }\n"
    project.write("src/gauge.c", f'#include <gauge.h>\n#include "scale.h"\n{body}')
    project.write("data/level.txt", "2\n")
    project.write("examples/reads.c", READS)
    project.write("examples/unshown.c", "#error no page needs this\n")
    project.write("examples/CMakeLists.txt", """
        link_libraries(gauge)
        add_executable(unshown unshown.c)
        add_executable(check_reads reads.c)
        target_compile_options(check_reads PRIVATE -Werror)
        target_precompile_headers(check_reads PRIVATE <stdio.h>)
        add_test(NAME reads COMMAND check_reads level.txt
                 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/data)
        set_tests_properties(reads PROPERTIES ENVIRONMENT PLACE=tank)
    """)  # fmt: skip
    tools = tmp_path_factory.mktemp("tools")
    log = tools / "log"
    (tools / "cc").write_text(f'#!/bin/sh\necho "$*" >> {log}\nexec {shutil.which("cc")} "$@"\n')
    (tools / "cc").chmod(0o755)
    project.env = os.environ | {"CC": str(tools / "cc")}
    project.compiles = lambda name: sum(
        " -c " in line and line.endswith(name) for line in log.read_text().splitlines()
    )
    project.configure(doxproof_cmake={"source": "..", "options": ["-DGAUGE_TESTS=ON"]})
    return project


def receipt(project, name):
    return json.loads((project.root / f"docs/receipts/{name}.json").read_text())


def edit(project, name, old, new):
    path = project.root / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_one_tree_serves_targets_and_users_and_its_receipts_travel(gauge, show, tmp_path_factory):
    show("reads.c")
    show("uses.c", USES)
    show("uses.cpp", USES.replace("#include <gauge.h>", 'extern "C" {\n#include <gauge.h>\n}'))
    gauge.append("docs/guide.rst", "\n.. literalinclude:: ../src/gauge.c")
    gauge.append("docs/conf.py", 'doxproof_cmake["link"] = ["gauge"]')
    result = gauge.build(env=gauge.env)
    assert result.findings == [] and set(result.statuses.values()) == {"host"}
    assert (gauge.compiles("src/gauge.c"), gauge.compiles("unshown.c")) == (1, 0)
    assert "[4/4] host" in result.output

    first = receipt(gauge, "examples/reads.c")
    assert set(first["files"]) == {
        *("CMakeLists.txt", "examples/CMakeLists.txt", "OFFSET", "unit.h.in", "scale.sh"),
        *("scale.txt", "src/gauge.c", "include/gauge.h", "data/level.txt"),
    }
    assert {"{build}/scale.h", "{build}/unit.h"} <= set(first["generated"])
    assert first["lines"] and not first["unobserved"]

    # A build that has nothing to do gives the same receipt.
    assert gauge.doxproof("check", "--rerun", env=gauge.env).status == 0
    assert receipt(gauge, "examples/reads.c") == first
    assert (gauge.compiles("src/gauge.c"), gauge.compiles("reads.c")) == (1, 1)

    elsewhere = tmp_path_factory.mktemp("elsewhere") / "gauge"
    shutil.copytree(gauge.root, elsewhere, ignore=shutil.ignore_patterns("_build"))
    command = [sys.executable, "-m", "doxproof", "check", "--require-gpu"]
    done = subprocess.run(command, cwd=elsewhere, env={"PATH": ""}, capture_output=True, text=True)
    assert done.returncode == 0 and "4 from receipts" in done.stdout + done.stderr

    for name, printed in {"reads.c": "21 bar tank\n", "uses.cpp": "11\n"}.items():
        page = gauge.page(f"_examples/source/examples/{name}.html")
        commands, output, _ = (block.get_text() for block in page.select("pre"))
        script = commands.replace("$ ", "")
        done = subprocess.run(["sh", "-ec", script], cwd=elsewhere, capture_output=True, text=True)
        assert output == printed and done.stdout.endswith(printed), script + done.stderr
        assert str(gauge.root) not in script


def test_a_lasting_tree_misses_no_edit(gauge, show):
    show("reads.c")

    def status():
        return gauge.doxproof("check", env=gauge.env).statuses["examples/reads.c"]

    assert status() == "host"
    edit(gauge, "examples/reads.c", "level = 0", "level = -1")
    assert status() == "host" and gauge.compiles("src/gauge.c") == 1

    # As when an archive is unpacked over the checkout: Ninja sees nothing new.
    edit(gauge, "src/gauge.c", "+ OFFSET", "- OFFSET")
    os.utime(gauge.root / "src/gauge.c", (1e9, 1e9))
    assert status() == "failed"
    # CMake reads this file, and does not watch it.
    edit(gauge, "OFFSET", "1", "-1")
    assert status() == "host"
    # A step of the build reads this one, and does not declare it.
    edit(gauge, "scale.txt", "10", "11")
    assert status() == "failed"
    edit(gauge, "scale.txt", "11", "10")
    assert status() == "host"
    # Neither CMake nor Ninja notices a file that a glob would find, or a header that hides another.
    for name in ("src/more.c", "include/stdlib.h"):
        new = gauge.write(name, "#error new\n")
        assert status() == "failed", name
        new.unlink()
        assert status() == "host", name


def test_examples_are_judged_as_ctest_judges_them(project, show, verdicts):
    def program(name, body, tests="", **options):
        source = f"#include <stdio.h>\nint main(int count, char** words) {{\n  {body}\n}}\n"
        show(f"{name}.c", source, **options)
        lists = f"add_executable({name} examples/{name}.c)\n{tests}".replace("@", name)
        project.append("CMakeLists.txt", lists)

    def having(properties):
        return f"add_test(@ @)\nset_tests_properties(@ PROPERTIES {properties})"

    project.write("CMakeLists.txt", """
        cmake_minimum_required(VERSION 3.20)
        project(demo C)
        enable_testing()
        add_executable(maker maker.c)
        add_test(NAME make COMMAND maker)
        set_tests_properties(make PROPERTIES FIXTURES_SETUP made)
        add_library(alone examples/alone.c)
        add_library(served examples/served.c)
        add_executable(server maker.c)
        target_link_libraries(server served)
    """)  # fmt: skip
    project.write("maker.c", '#include <stdio.h>\nint main() { return !fopen("made", "w"); }')
    project.write("run.sh", 'exec "${1#program=}" wrapped\n')
    show("alone.c", "int alone() { return 1; }\n")
    show("served.c", "int served() { return 1; }\n")
    program("untested", "return count != 1;")
    program("disabled", "return 0;", having("DISABLED ON"))
    program("inverted", "return 1;", having("WILL_FAIL ON"))
    program("skips", "return 77;", having("SKIP_RETURN_CODE 77"))
    program("says_skip", 'puts("no device");', having('SKIP_REGULAR_EXPRESSION "no dev"'))
    program("says_fail", 'puts("BAD {1}");', having('FAIL_REGULAR_EXPRESSION "BAD {1}"'))
    program("silent", "return 0;", having("PASS_REGULAR_EXPRESSION fine"))
    program("fixed", 'return !fopen("made", "r");', having("FIXTURES_REQUIRED made"))
    twice = "add_test(@1 @ one)\nadd_test(@2 @ one two)"
    program("twice", 'printf("%d\\n", count);', twice)
    program("second", "return count - 2;", twice)
    wrapper = "add_test(NAME @ COMMAND sh ${PROJECT_SOURCE_DIR}/run.sh program=$<TARGET_FILE:@>)"
    program("wrapped", "return count != 2;", wrapper)
    program("broken", "return missing;")
    program("unlinked", "int absent(); return absent();", compile_only="A sketch.")
    program("refused", "return missing;", must_not_compile="On purpose.", error="missing")
    program("typo", "return 0;")
    show("forgotten.c", "#include <demo.h>\n")
    project.configure(
        doxproof_cmake={"source": ".."},
        doxproof_examples={"../examples/typo.c": {"target": "typos"}},
    )
    result = project.doxproof("check")
    found = verdicts(result)
    assert found.pop("forgotten.c")[0] == "failed"
    assert "no target compiles the file" in result.output
    assert found.pop("broken.c")[:2] == ("failed", 3)
    assert "which no program of the project links" in found.pop("alone.c")[2]
    assert found.pop("served.c")[2].endswith('under "target" in doxproof_examples: server')
    assert found.pop("typo.c")[2].endswith("typos; the targets that have it: typo")
    assert found == {
        "untested.c": ("host",),
        "disabled.c": ("failed", 1, "the test disabled is disabled"),
        "inverted.c": ("failed", 1, "the test inverted is expected to fail (WILL_FAIL)"),
        "skips.c": ("failed", 3, "the test skips was skipped"),
        "says_skip.c": ("failed", 3, "the test says_skip was skipped"),
        "says_fail.c": ("failed", 3, 'the test says_fail printed "BAD {1}", which fails it'),
        "silent.c": ("failed", 3, 'the test silent did not print "fine"'),
        "fixed.c": ("host",),
        "twice.c": ("host",),
        "second.c": ("failed", 3, "exited with status 1"),
        "wrapped.c": ("host",),
        "unlinked.c": ("compiled",),
        "refused.c": ("compiled",),
    }
    assert receipt(project, "examples/twice.c")["output"] == ["2", "3"]


def test_a_preset_configures_and_a_plan_runs_elsewhere(gauge, show, tmp_path_factory):
    show("reads.c")
    edit(gauge, "examples/CMakeLists.txt", "ENVIRONMENT PLACE=tank", "TIMEOUT 30")
    presets = [
        {"name": "base", "hidden": True, "generator": "Unix Makefiles", "binaryDir": "theirs"},
        {"name": "docs", "inherits": "base", "cacheVariables": {"GAUGE_TESTS": True}},
    ]
    presets[0]["environment"] = {"PLACE": "preset"}
    gauge.write("CMakePresets.json", json.dumps({"version": 3, "configurePresets": presets}))
    gauge.configure(doxproof_cmake={"source": "..", "preset": "docs"})
    assert gauge.doxproof("list", "-o", "all.doxproof.json").status == 0

    elsewhere = shutil.copytree(gauge.root, tmp_path_factory.mktemp("with space") / "gauge")
    command = [sys.executable, "-m", "pytest", "-q", "all.doxproof.json"]
    done = subprocess.run(command, cwd=elsewhere, capture_output=True, text=True)
    assert "1 passed" in done.stdout, done.stdout
    assert not (elsewhere / "theirs").exists()
    shutil.copytree(elsewhere / "docs/receipts", gauge.root / "docs/receipts")
    assert "1 from receipts" in gauge.doxproof("check").output
    assert receipt(gauge, "examples/reads.c")["output"] == ["21 bar preset"]


def test_a_project_that_cannot_be_configured_is_one_finding_at_its_line(project, show):
    project.write("CMakeLists.txt", """
        cmake_minimum_required(VERSION 3.20)
        project(demo NONE)
        find_package(Absent CONFIG REQUIRED)
    """)  # fmt: skip
    for n in range(4):
        show(f"e{n}.c", "int main() {}\n", **({"must_not_compile": "No."} if n else {}))
    project.configure(doxproof_cmake={"source": ".."})
    result = project.doxproof("check")
    assert result.findings == [("example", "CMakeLists.txt", 3)]
    assert "4 examples fail for one cause" in result.output and '"Absent"' in result.output
    assert result.output.count("CMake configures") == 1
    assert set(result.statuses.values()) == {"failed"}


def test_the_error_of_a_configuration_is_shown_whole_among_many_warnings(project, show):
    warnings = 'foreach(n RANGE 20)\nmessage(WARNING "noise")\nendforeach()\n'
    lists = f"project(demo NONE)\n{warnings}include(absent.cmake)\n{warnings}"
    project.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.20)\n{lists}")
    show("e.c", "int main() {}\n")
    project.configure(doxproof_cmake={"source": ".."})
    result = project.doxproof("check")
    assert result.findings == [("example", "CMakeLists.txt", 6)]
    assert "file: absent.cmake" in result.output
    assert "| CMake Error at CMakeLists.txt:6" in result.output


def test_a_newer_cmake_is_fetched_when_a_subfolder_asks_for_it(project, show, tmp_path_factory):
    project.write("CMakeLists.txt", "project(demo NONE)\nadd_subdirectory(tests)\n")
    project.write("tests/CMakeLists.txt", "cmake_minimum_required(VERSION 4.99)\n")
    show("e.c", "int main() {}\n")
    project.configure(doxproof_cmake={"source": ".."})
    # As an earlier download would have left it.
    cache = tmp_path_factory.mktemp("cache")
    (cache / "doxproof/cmake-4/bin").mkdir(parents=True)
    (cache / "doxproof/cmake-4/complete").touch()
    newer = cache / "doxproof/cmake-4/bin/cmake"
    newer.write_text('#!/bin/sh\necho "CMake Error: said by the newer one" >&2; exit 1\n')
    newer.chmod(0o755)
    result = project.doxproof("check", env=os.environ | {"XDG_CACHE_HOME": str(cache)})
    assert "cannot configure the project: said by the newer one" in result.output


def test_a_receipt_has_what_decides_its_example_and_no_dependency_of_the_machine(project, show):
    dependency = project.root.with_name(f"{project.root.name}-dependency")
    dependency.mkdir()
    (dependency / "far.h").write_text("enum { FAR };\n")
    project.write("CMakeLists.txt", """
        cmake_minimum_required(VERSION 3.20)
        project(demo C)
        include_directories(. ${FAR})
        set_property(DIRECTORY PROPERTY CMAKE_CONFIGURE_DEPENDS examples/refused.c)
        add_library(plugin MODULE plugin.c)
        configure_file(plugin.c copy.c COPYONLY)
        add_executable(loads examples/loads.c ${PROJECT_BINARY_DIR}/copy.c)
        add_test(NAME loads COMMAND loads)
        enable_testing()
        add_executable(refused examples/refused.c)
        add_executable(apart examples/apart.c)
        add_custom_command(OUTPUT never.h COMMAND false)
        add_executable(waits examples/waits.c never.h)
    """)  # fmt: skip
    project.write("plugin.c", "#include <plugin.h>\n")
    project.write("plugin.h", "int plugged;\n")
    project.write("examples/limit.h", "enum { LIMIT = 0 };\n")
    body = 'int main() { return FAR + !fopen("libplugin.so", "r"); }'
    show("loads.c", f"#include <stdio.h>\n#include <far.h>\n{body}\n")
    show("refused.c", '#include "limit.h"\n_Static_assert(LIMIT, "");\n', must_not_compile="No.")
    project.write("examples/own.h", "enum { OWN };\n")
    show("apart.c", '#include "own.h"\nint main() { return OWN; }\n')
    show("waits.c", "int main() {}\n", must_not_compile="No.")
    project.configure(
        doxproof_cmake={"source": "..", "options": [f"-DFAR={dependency}"]},
        doxproof_examples={"../examples/loads.c": {"target": ["loads", "plugin"]}},
    )
    assert project.doxproof("check").statuses == {
        "examples/apart.c": "host",
        "examples/loads.c": "host",
        "examples/refused.c": "compiled",
        "examples/waits.c": "failed",
    }
    files = receipt(project, "examples/loads.c")["files"]
    assert set(files) == {"CMakeLists.txt", "plugin.c", "plugin.h"}
    assert "examples/limit.h" in receipt(project, "examples/refused.c")["files"]


@pytest.mark.parametrize("link", [["headers"], ["headers", "objects", "sources"]])
def test_a_user_gets_all_that_its_targets_ask_and_goes_stale_with_them(project, show, link):
    project.write("CMakeLists.txt", """
        cmake_minimum_required(VERSION 3.20)
        project(demo NONE)
        add_library(headers INTERFACE)
        target_compile_definitions(headers INTERFACE LEVEL=1)
    """)  # fmt: skip
    if "objects" in link:
        project.append("CMakeLists.txt", """
            enable_language(C)
            add_library(objects OBJECT one.c)
            add_library(sources INTERFACE)
            target_sources(sources INTERFACE two.c)
        """)  # fmt: skip
    project.write("one.c", "int one = 1;\n")
    project.write("two.c", "int two = 2;\n")
    wrong = "LEVEL != two - one" if "objects" in link else "LEVEL != 1"
    show("uses.c", f"extern int one, two;\nint main() {{ return {wrong}; }}\n")
    project.configure(doxproof_cmake={"source": "..", "link": link})
    result = project.doxproof("check")
    assert result.statuses == {"examples/uses.c": "host"}, result.output
    expected = {"CMakeLists.txt", "one.c", "two.c"} if "objects" in link else {"CMakeLists.txt"}
    assert set(receipt(project, "examples/uses.c")["files"]) == expected
