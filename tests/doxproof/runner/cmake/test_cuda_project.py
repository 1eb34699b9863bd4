"""A CUDA library with CMake, GoogleTest and Catch2, with and without a GPU."""

import json
import os
import shutil
from pathlib import Path

import pytest

LISTS = """
cmake_minimum_required(VERSION 3.20)
project(ramp CXX CUDA)
set(CMAKE_CUDA_STANDARD 17)
add_library(ramp src/ramp.cu)
target_include_directories(ramp PUBLIC include)

option(RAMP_TESTS "" OFF)
if(RAMP_TESTS)
  enable_testing()
  find_package(GTest CONFIG REQUIRED)
  find_package(Catch2 CONFIG REQUIRED)
  include(GoogleTest)
  file(GLOB tests examples/google_*.cu)
  foreach(file IN LISTS tests)
    get_filename_component(name ${file} NAME_WE)
    add_executable(${name} ${file})
    target_link_libraries(${name} ramp GTest::gtest_main)
    gtest_discover_tests(${name} DISCOVERY_TIMEOUT 60)
  endforeach()
  add_executable(catch_ramp examples/catch_ramp.cu)
  target_link_libraries(catch_ramp ramp Catch2::Catch2WithMain)
  add_test(NAME catch_ramp COMMAND catch_ramp)
endif()
"""
HEADER = """
// Returns 0, 1, 2 and so on, in device memory.
int* ramp(int count);
int element(const int* data, int index);
"""
LIBRARY = """
#include <ramp.h>
__global__ void count_up(int* data) { data[threadIdx.x] = threadIdx.x; }
int* ramp(int count) {
  int* data = nullptr;
  cudaMalloc(&data, count * sizeof(int));
  count_up<<<1, count>>>(data);
  cudaDeviceSynchronize();
  return data;
}
int element(const int* data, int index) {
  int value = -1;
  cudaMemcpy(&value, data + index, sizeof(int), cudaMemcpyDeviceToHost);
  return value;
}
"""
GOOGLETEST = """
#include <gtest/gtest.h>
#include <ramp.h>
__global__ void square(int* data) {{ data[threadIdx.x] *= data[threadIdx.x]; }}
TEST(Ramp, NeedsEightGpus) {{
  int count = 0;
  cudaGetDeviceCount(&count);
  ASSERT_GE(count, 8);
}}
TEST(Ramp, Squares) {{
  // example-begin
  int* data = ramp(32);
  square<<<1, {threads}>>>(data);
  // example-end
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  {check}
}}
"""
CATCH2 = """
#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#else
#include <catch2/catch.hpp>
#endif
#include <ramp.h>
TEST_CASE("needs eight GPUs") { FAIL("there are fewer"); }
TEST_CASE("a ramp rises") {
  int count = GENERATE(8, 32);
  // example-begin
  int* data = ramp(count);
  // example-end
  REQUIRE(element(data, count - 1) == count - 1);
}
"""
IN_NO_TARGET = """
#include <cstdio>
#include <ramp.h>
int main() {
  int* data = ramp(4);
  std::printf("%d\\n", element(data, 3));
}
"""
RIGHT = "EXPECT_EQ(element(data, 5), 25);"


@pytest.fixture
def ramp(project, show):
    if not shutil.which("nvcc"):
        pytest.skip("needs nvcc")
    project.write("CMakeLists.txt", LISTS)
    project.write("include/ramp.h", HEADER)
    project.write("src/ramp.cu", LIBRARY)
    show("google_right.cu", GOOGLETEST.format(threads=32, check=RIGHT))
    show("catch_ramp.cu", CATCH2)
    show("alone.cu", IN_NO_TARGET)
    cmake = {"source": "..", "options": ["-DRAMP_TESTS=ON"], "link": ["ramp"]}
    project.configure(doxproof_cmake=cmake)
    return project


@pytest.mark.slow
def test_without_a_gpu_each_example_is_compiled_and_linked(ramp):
    result = ramp.doxproof("check", env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    if "package configuration file provided by" in result.output:
        pytest.skip("needs the development packages of GoogleTest and Catch2")
    assert result.findings == [], result.output
    assert list(result.statuses.values()) == ["unverified"] * 3
    assert result.output.count("compiled and linked for sm_90") == 3
    # Only with this word does ccache keep the notes that tell which lines ran.
    compiled = json.loads((ramp.root / "docs/_build/cmake/sm_90/compile_commands.json").read_text())
    counted = {Path(each["file"]).name for each in compiled if " --coverage " in each["command"]}
    assert counted == {"google_right.cu", "catch_ramp.cu"}


@pytest.mark.gpu
@pytest.mark.usefixtures("real_gpu")
def test_on_a_gpu_right_tests_pass_and_wrong_ones_fail(ramp, show, verdicts):
    show("google_wrong.cu", GOOGLETEST.format(threads=32, check=RIGHT.replace("25", "26")))
    show("google_skips.cu", GOOGLETEST.format(threads=32, check="GTEST_SKIP();"))
    # Only memcheck sees the one thread too many.
    show("google_overruns.cu", GOOGLETEST.format(threads=33, check=RIGHT))
    ramp.configure(doxproof_sanitizer=True)
    result = ramp.build()
    found = verdicts(result)
    for name in ("google_right.cu", "catch_ramp.cu", "alone.cu"):
        assert found[name] == ("gpu",), result.output
    assert found["google_wrong.cu"][:2] == found["google_skips.cu"][:2] == ("failed", 15)
    assert found["google_wrong.cu"][2].startswith("the test Ramp.Squares failed")
    assert found["google_skips.cu"][2] == "the test Ramp.Squares was skipped"
    assert found["google_overruns.cu"][:2] == ("failed", 3), result.output
    assert found["google_overruns.cu"][2].startswith("memcheck")

    receipt = json.loads((ramp.root / "docs/receipts/examples/catch_ramp.cu.json").read_text())
    assert list(receipt["kernels"]) == ["count_up"]
    assert {"CMakeLists.txt", "include/ramp.h", "src/ramp.cu"} <= receipt["files"].keys()

    without_gpu = ramp.doxproof("list", env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    assert list(without_gpu.statuses.values()).count("gpu") == 3
