"""What many examples share is done once, and said once."""

import os
import shutil

import pytest


def test_one_missing_folder_is_one_finding_with_the_setting_that_mends_it(project, show):
    project.write("lib/include/demo/one.h", "enum { ONE = 1 };\n")
    for n in range(4):
        show(f"e{n}.c", "#include <demo/one.h>\nint main() { return ONE - 1; }\n")
    show("own.py", "raise SystemExit(1)\n")
    result = project.doxproof("check")
    assert sorted(path for _, path, _ in result.findings) == ["examples/e0.c", "examples/own.py"]
    assert "4 examples fail for one cause: the header demo/one.h is not found" in result.output
    assert 'add "../lib/include" to doxproof_include_dirs' in result.output
    assert list(result.statuses.values()) == ["failed"] * 5
    assert "doxproof: [5/5] failed" in result.output


def test_shared_sources_are_compiled_once_and_are_in_each_receipt(project, show, tmp_path_factory):
    project.write("lib/one.h", "enum { ONE = 1 };\n")
    project.write("lib/one.c", '#include "one.h"\nint one(void) { return ONE; }\n')
    for name in ("a.c", "b.c"):
        show(name, "int one(void);\nint main() { return one() - 1; }\n")
    project.configure(doxproof_examples={"../examples/*": {"sources": ["../lib/*.c"]}})
    tools = tmp_path_factory.mktemp("tools")
    script = f'#!/bin/sh\necho "$*" >> {tools}/log\nexec {shutil.which("cc")} "$@"\n'
    (tools / "cc").write_text(script)
    (tools / "cc").chmod(0o755)
    result = project.doxproof("check", env=os.environ | {"CC": str(tools / "cc")})
    assert list(result.statuses.values()) == ["host", "host"]
    assert (tools / "log").read_text().count("lib/one.c") == 1

    project.write("lib/one.h", "enum { ONE = 2 };\n")
    assert list(project.doxproof("list").statuses.values()) == ["unverified", "unverified"]


def test_ptxas_refusing_a_shared_header_is_one_finding_with_no_temporary_file(project, show):
    project.write("examples/wait.cuh", '__device__ void wait() { asm("no.such.instruction;"); }\n')
    for n in range(4):
        kernels = "".join(f"__global__ void k{k}() {{ wait(); }}\n" for k in range(n + 1))
        show(f"e{n}.cu", f'#include "wait.cuh"\n{kernels}int main() {{ k0<<<1, 1>>>(); }}\n')
    result = project.doxproof("check")
    assert len(result.findings) == 1
    assert "4 examples fail for one cause: does not compile: ptxas error" in result.output


@pytest.mark.parametrize(("space", "flags"), [("__host__", []), ("__device__", ["-rdc=true"])])
def test_a_link_error_names_no_temporary_file(project, show, space, flags):
    caller = "__global__ void k()" if flags else "void k()"
    show("a b.cu", f"{space} void one();\n{caller} {{ one(); }}\nint main() {{ return !k; }}\n")
    project.configure(doxproof_flags={"cuda": flags})
    said = project.doxproof("check").output.splitlines()[0]
    assert "ndefined reference to" in said and "tmpxft" not in said


def test_a_library_that_no_cmake_target_links_is_one_finding(project, show):
    project.write("CMakeLists.txt", """
        cmake_minimum_required(VERSION 3.20)
        project(demo C)
        foreach(n RANGE 3)
          add_executable(e${n} examples/e${n}.c)
        endforeach()
    """)  # fmt: skip
    for n in range(4):
        show(f"e{n}.c", "int one(void);\nint main() { return one() - 1; }\n")
    project.configure(doxproof_cmake={"source": ".."})
    result = project.doxproof("check")
    assert len(result.findings) == 1
    assert "4 examples fail for one cause: the CMake build does not link one" in result.output
