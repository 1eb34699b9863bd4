"""Only the tests that a page shows run, and one that did not really pass fails its example.

Each framework has one file of tests, which is compiled once. Each case shows another part of it.
"""

import json
import re
import subprocess
from pathlib import Path

import pytest
from small_projects import Project

GOOGLETEST = """
#include <gtest/gtest.h>
#include <cstdlib>
TEST(Sums, Adds) {
  int sum = 1 + 2;  // plain
  auto next = [](int value) { return value + 1; };  // lambda
  EXPECT_EQ(next(sum), 4);
}
TEST(Sums, NeedsEightGpus) {
  std::abort();  // crashes
}
TEST(Sums, IsWrong) {
  int sum = 1 + 2;  // wrong
  EXPECT_EQ(sum, 4);  // at wrong
}
TEST(Sums, Skips) {
  int sum = 1 + 2;  // skipped
  GTEST_SKIP() << "no device " << sum;  // at skipped
}
TEST(Sums, DISABLED_Later) {  // at disabled
  EXPECT_TRUE(true);  // disabled
}
TEST(Slow, IsLeftOut) {  // at filtered
  EXPECT_TRUE(true);  // filtered
}
template <class T> struct Typed : testing::Test {};
using Types = testing::Types<char, int>;
TYPED_TEST_SUITE(Typed, Types);
TYPED_TEST(Typed, Holds) {
  if (sizeof(TypeParam) == 1) GTEST_SKIP();
  TypeParam large = 100;  // typed
  EXPECT_EQ(large, 100);
}
struct Each : testing::TestWithParam<int> {};
TEST_P(Each, IsSmall) {
  int value = GetParam();  // values
  EXPECT_LT(value, 3);  // at values
}
INSTANTIATE_TEST_SUITE_P(Few, Each, testing::Values(1, 2, 3));
int twice(int value) {
  return 2 * value;  // helper
}
TEST(Sums, Doubles) { EXPECT_EQ(twice(2), 4); }
"""
CATCH2 = """
#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#else
#include <catch2/catch.hpp>
#endif
#include <cstdlib>
TEST_CASE("adds, with [odd] \\"signs\\"") {
  int sum = 1 + 2;  // plain
  REQUIRE(sum == 3);
}
TEST_CASE("needs eight GPUs") { std::abort(); }
TEST_CASE("is wrong") {
  int sum = 1 + 2;  // wrong
  CHECK(sum == 4);  // at wrong
}
TEST_CASE("may fail", "[!mayfail]") {  // at excused
  CHECK(1 == 2);  // excused
}
TEST_CASE("is hidden", "[.]") {  // at disabled
  CHECK(true);  // disabled
}
TEMPLATE_TEST_CASE("holds", "", char, int) {
  TestType large = 100;  // typed
  REQUIRE(large == 100);
}
TEST_CASE("is small") {
  int value = GENERATE(1, 2, 3);  // values
  REQUIRE(value < 3);  // at values
}
TEST_CASE("has parts") {
  SECTION("first") { CHECK_THROWS(std::string().at(1)); }  // throws
  SECTION("second") {
    CHECK(true);  // section
  }
#ifdef SKIP
  SECTION("third") {
    CHECK(true);  // skipped
    SKIP("no device");  // at skipped
  }
#endif
}
"""
DOCTEST = """
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
#include <cstdlib>
TEST_SUITE("sums") {
TEST_CASE("adds, with a comma") {
  int sum = 1 + 2;  // plain
  REQUIRE(sum == 3);
}
TEST_CASE("needs eight GPUs") { std::abort(); }
}
TEST_CASE("is wrong") {
  int sum = 1 + 2;  // wrong
  CHECK(sum == 4);  // at wrong
}
TEST_CASE("may fail" * doctest::may_fail()) {  // at excused
  CHECK(1 == 2);  // excused
}
TEST_CASE("is off" * doctest::skip()) {  // at disabled
  CHECK(true);  // disabled
}
TEST_CASE_TEMPLATE("holds", T, char, int) {
  T large = 100;  // typed
  REQUIRE(large == 100);
}
TEST_CASE("has parts") {
  SUBCASE("first") { CHECK(true); }
  SUBCASE("second") {
    CHECK(true);  // section
  }
}
"""
# Each framework's tests, its package, its target and the arguments of its CTest test.
FRAMEWORKS = {
    "googletest": (GOOGLETEST, "GTest", "GTest::gtest_main", "--gtest_filter=-Slow.*"),
    "catch2": (CATCH2, "Catch2", "Catch2::Catch2WithMain", ""),
    "doctest": (DOCTEST, "doctest", "doctest::doctest", ""),
}
LISTS = """
cmake_minimum_required(VERSION 3.20)
project(sums CXX)
enable_testing()
find_package({1} CONFIG REQUIRED)
add_executable(sums sums.cpp)
target_link_libraries(sums {2})
add_test(NAME sums COMMAND sums {3})
"""


class Suite(Project):
    def line(self, comment):
        lines = (self.root / "sums.cpp").read_text().split("\n")
        return next(n for n, line in enumerate(lines, 1) if line.endswith(f"// {comment}"))

    def showing(self, *comments):
        lines = ",".join(str(self.line(comment)) for comment in comments)
        include = f".. literalinclude:: ../sums.cpp\n   :lines: {lines}\n"
        self.write("docs/guide.rst", f"Guide\n=====\n\n{include}")
        result = self.doxproof("check")
        if "provided by" in result.output and "CMake cannot configure" in result.output:
            pytest.skip("needs the test framework's development package")
        return result


@pytest.fixture(scope="module")
def suites(tmp_path_factory):
    suites = {}
    for name, framework in FRAMEWORKS.items():
        suite = suites[name] = Suite(tmp_path_factory.mktemp(name))
        suite.write("sums.cpp", framework[0])
        suite.write("CMakeLists.txt", LISTS.format(*framework))
        suite.configure(doxproof_cmake={"source": ".."})
    return suites


@pytest.mark.parametrize(
    ("framework", "shown"),
    [
        ("googletest", ["plain", "lambda", "typed", "helper"]),
        ("catch2", ["plain", "typed", "throws", "section"]),
        ("doctest", ["plain", "typed", "section"]),
    ],
)
def test_shown_tests_pass_beside_others_that_would_not(suites, framework, shown):
    suite = suites[framework]
    assert suite.showing(shown[0]).statuses == {"sums.cpp": "host"}
    # The first receipt says nothing of the tests that are shown now.
    result = suite.showing(*shown)
    assert (result.findings, result.statuses) == ([], {"sums.cpp": "host"})
    assert not result.report["examples"][0]["reused"]

    # A reader's command leaves the others out too.
    command = json.loads((suite.root / "docs/receipts/sums.cpp.json").read_text())["commands"][-1]
    (suite.root / "build").symlink_to(next((suite.root / "docs/_build/cmake").glob("*/")))
    assert subprocess.run(command, shell=True, cwd=suite.root).returncode == 0
    (suite.root / "build").unlink()


@pytest.mark.parametrize(
    ("framework", "shown", "message"),
    [
        ("googletest", "wrong", "the test Sums.IsWrong failed: Expected equality"),
        ("googletest", "skipped", "the test Sums.Skips was skipped: no device 3"),
        ("googletest", "disabled", "the test Sums.DISABLED_Later is disabled"),
        ("googletest", "filtered", "the test Slow.IsLeftOut is hidden or filtered out"),
        ("googletest", "values", "the test Few/Each.IsSmall/2 failed"),
        ("catch2", "wrong", 'the test "is wrong" failed: CHECK(sum == 4) with 3 == 4'),
        ("catch2", "excused", 'the test "may fail" is allowed to fail'),
        ("catch2", "disabled", 'the test "is hidden" is hidden or filtered out'),
        ("catch2", "values", 'the test "is small" failed: REQUIRE(value < 3) with 3 < 3'),
        ("doctest", "wrong", 'the test "is wrong" failed: CHECK(sum == 4) with 3 == 4'),
        ("doctest", "excused", 'the test "may fail" is allowed to fail'),
        ("doctest", "disabled", 'the test "is off" is disabled'),
    ],
)
def test_a_shown_test_that_does_not_pass_is_named_at_its_line(suites, framework, shown, message):
    suite = suites[framework]
    result = suite.showing(shown)
    assert result.findings == [("example", "sums.cpp", suite.line(f"at {shown}"))]
    assert message in result.output


def test_a_crash_names_its_test(suites):
    result = suites["googletest"].showing("crashes")
    assert result.findings == [("example", "sums.cpp", suites["googletest"].line("crashes"))]
    assert "Sums.NeedsEightGpus" in result.report["findings"][0]["message"]


def test_a_skipped_section_of_catch2_3_fails_only_where_it_is_shown(suites):
    suite = suites["catch2"]
    assert suite.showing("section").statuses == {"sums.cpp": "host"}
    cache = next((suite.root / "docs/_build/cmake").glob("*/CMakeCache.txt")).read_text()
    package = Path(re.search("Catch2_DIR:PATH=(.*)", cache)[1])
    if 'VERSION "2.' in (package / "Catch2ConfigVersion.cmake").read_text():
        pytest.skip("needs Catch2 3")
    result = suite.showing("skipped")
    assert result.findings == [("example", "sums.cpp", suite.line("at skipped"))]
    assert 'the test "has parts" was skipped: no device' in result.output


def test_without_cmake_a_skipped_test_fails_and_a_plain_program_passes(project, show, verdicts):
    if not Path("/usr/include/gtest").is_dir():
        pytest.skip("needs GoogleTest's development package")
    show("skips.cpp", "#include <gtest/gtest.h>\nTEST(A, B) {\n  GTEST_SKIP();\n}\n")
    show("plain.cpp", "#include <gtest/gtest.h>\nstruct A {};\nint main() { EXPECT_EQ(1, 1); }\n")
    project.configure(doxproof_flags={"c++": ["-lgtest_main", "-lgtest"]})
    assert verdicts(project.doxproof("check")) == {
        "skips.cpp": ("failed", 3, "the test A.B was skipped"),
        "plain.cpp": ("host",),
    }


def test_a_program_without_tests_is_told_from_one_that_drops_its_arguments(project, show, verdicts):
    if not Path("/usr/include/gtest").is_dir():
        pytest.skip("needs GoogleTest's development package")
    include, test = "#include <gtest/gtest.h>\n", "TEST(A, B) {\n  EXPECT_EQ(1, 1);\n}\n"
    main = "int main() {\n  testing::InitGoogleTest();\n  return RUN_ALL_TESTS();\n}\n"
    show("left_out.cpp", f"{include}#if WITH_TENSORS\n{test}#endif\n", lines="4")
    show("deaf.cpp", f"{include}{test}{main}")
    project.configure(doxproof_flags={"c++": ["-lgtest_main", "-lgtest"]})
    found = verdicts(project.doxproof("check"))
    assert found["left_out.cpp"][:2] == ("failed", 4)
    assert "the program has none from this file" in found["left_out.cpp"][2]
    assert "must pass on their arguments" in found["deaf.cpp"][2]
