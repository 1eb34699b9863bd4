"""Blocks share a compiler's run, and none gains or loses by its neighbours."""

import shutil

import pytest

HEADERS = {
    "geo/shape.hpp": """
        #pragma once
        #define GEO_SIDES 3
        #define GEO_CUBE GEO_CORNERS
        int origin;
        struct Point {};
        namespace other { int paint(); }
        namespace geo {
        namespace art {}
        struct Shape { int sides; };
        struct Mesh;
        template <class T> struct Traits;
        template <class T> struct Byte { static_assert(sizeof(T) == 1, "too wide"); T value; };
        template <class T> int call(T thing) { return thing(); }
        template <class T> int id_of(T) { return Traits<T>::id; }
        template <class T> void save(T thing) { store(thing); }
        int scale(long);
        }
    """,
    "geo/mesh.hpp": """
        #pragma once
        #include "shape.hpp"
        #define GEO_FACES 6
        #define GEO_FLAT
        namespace geo {
        struct Mesh { int faces; };
        template <> struct Traits<Shape> { static const int id = 1; };
        int refine();
        int scale(short);
        }
    """,
    "geo/names.hpp": """
        #pragma once
        #define GEO_CORNERS 8
        #undef GEO_SIDES
        namespace geo {
          using other::paint;
          namespace art { using namespace other; }
        }
    """,
    "geo/careless.hpp": "#pragma once\nnamespace other {}\nusing namespace other;\n",
    "geo/solid.hpp": """
        #pragma once
        #ifdef GEO_FLAT
        int area();
        #else
        int volume();
        #endif
    """,
    "geo/faces.hpp": "#pragma once\nconst int faces = GEO_FACES;\n",
    "geo/broken.hpp": "#pragma once\nunknown_type thing;\n",
    "geo/needy.hpp": "#pragma once\ninline int sides(geo::Shape s) { return s.sides; }\n",
    "geo/kernels.h": """
        #pragma once
        int on_host();
        inline __device__ int on_device() { return 1; }
        template <class F> __global__ void apply(F f) { f(); }
    """,
}
SHAPE, MESH = "#include <geo/shape.hpp>\n", "#include <geo/mesh.hpp>\n"
SOLID, NEEDY = "#include <geo/solid.hpp>\n", "#include <geo/needy.hpp>  // wrong\n"
KERNELS = "#include <geo/kernels.h>\n"
CASES = {
    "a lender": f"{MESH}geo::Mesh mesh; geo::refine(); geo::id_of(geo::Shape{{}});",
    "a lender of names": f"{SHAPE}#include <geo/names.hpp>\ngeo::paint(); geo::art::paint();",
    "a borrowed function": f"{SHAPE}geo::refine();  // wrong",
    "a borrowed definition": f"{SHAPE}geo::Mesh mesh;  // wrong",
    "a borrowed macro": f"{SHAPE}int n = GEO_FACES;  // wrong",
    "a borrowed using-declaration": f"{SHAPE}geo::paint();  // wrong",
    "a borrowed using-directive": f"{SHAPE}geo::art::paint();  // wrong",
    "a borrowed global using-directive": f"{SHAPE}paint();  // wrong",
    "a macro that a neighbour takes away": f"{SHAPE}int n = GEO_SIDES;",
    "a macro that borrows a macro": f"{SHAPE}int n = GEO_CUBE;  // wrong",
    "a branch that a neighbour turns on": f"{SOLID}area();  // wrong",
    "a branch that a neighbour turns off": f"{SOLID}volume();",
    "a macro that comes too late for a branch": f"{SOLID}{MESH}area();  // wrong",
    "a hook for a header's template": f"{SHAPE}void store(Point) {{}}\ngeo::save(Point{{}});",
    "a borrowed specialisation": f"{SHAPE}geo::id_of(geo::Shape{{}});  // wrong",
    "an overload that only a neighbour sees": f"{SHAPE}geo::scale(1);",
    "a macro's owner": f"{SHAPE}#define SIDES 4\nint n = SIDES;",
    "a neighbour's macro": f"{SHAPE}int n = SIDES;  // wrong",
    "a type's owner": f"{SHAPE}struct Ring {{ int r; }};\nRing{{}}.r;",
    "the same type again": f"{SHAPE}struct Ring {{ int radius; }};\nRing{{}}.radius;",
    "a neighbour's type": f"{SHAPE}Ring ring;  // wrong",
    "a name that a header has": f"{SHAPE}void origin() {{}}  // wrong",
    "an instantiation": f"{SHAPE}geo::call(1);  // wrong",
    "the same instantiation": f"{SHAPE}\ngeo::call(2);  // wrong",
    "a class": f"{SHAPE}geo::Byte<int> a;  // wrong",
    "the same class": f"{SHAPE}geo::Byte<int> b;  // wrong",
    "a parenthesis left open": f"{SHAPE}geo::scale(1L;  // wrong",
    "a bracket left open": f"{SHAPE}int cells[2;  // wrong",
    "a brace too many": f"{SHAPE}void f() {{}} }}  // wrong",
    "a sound block at the end": f"{SHAPE}geo::Byte<char> c;",
    "a header that does not compile": "#include <geo/broken.hpp>  // wrong\nint n;",
    "a header that needs another": f"{NEEDY}int n;",
    "a header that needs a later one": f"{NEEDY}{SHAPE}int n;",
    "a header that needs a macro": "#include <geo/faces.hpp>  // wrong\nint n;",
    "a careless lender": f"{SHAPE}#include <geo/careless.hpp>\npaint();\npaint(1);  // wrong",
    "a misspelt header": f"{SHAPE}#include <geo/mseh.hpp>  // wrong\nint n;",
}
CUDA_CASES = {
    "a kernel": f"{KERNELS}__global__ void k(int* out, ...) {{\n int n = ...\n *out = n;",
    "a kernel's statements": f"{KERNELS}__shared__ int tile[8];\ntile[threadIdx.x] = on_device();",
    "statements that only a kernel can have": f"{KERNELS}int n = on_device();",
    "a lambda": f"{KERNELS}on_host();\napply<<<...>>>([] __device__ () {{ threadIdx.x; }});",
    "a stricter block": f"{KERNELS}#pragma nv_diag_error 177\nvoid f() {{}}",
    "its neighbour": f"{KERNELS}namespace ns = std;\nvoid f() {{ int unused; ns::size_t n = 0; }}",
    "a launch's size": f"{KERNELS}dim3 blockDim(on_host());\nblockDim.x = 2;",
    "a host call in a kernel": f"{KERNELS}__global__ void k() {{\n  on_host();  // wrong\n}}",
    "a device call in main": f"{KERNELS}int main() {{\n  on_device();  // wrong\n}}",
    "a functor for the host": (
        f"{KERNELS}struct Work {{ void operator()() {{}} }};\napply<<<1, 1>>>(Work{{}});  // wrong"
    ),
}
# nvcc starts anew for each of these, and the host's compiler has shown that they work.
_SLOW = ("a header that does not compile", "a brace too many", "a parenthesis left open")
SHARED_BY_NVCC = {name: code for name, code in CASES.items() if name not in _SLOW}


@pytest.fixture(scope="module")
def on_host(checked):
    return checked(CASES, HEADERS)


@pytest.fixture(scope="module")
def with_nvcc(checked):
    if not shutil.which("nvcc"):
        pytest.skip("needs nvcc")
    return checked(SHARED_BY_NVCC | CUDA_CASES, HEADERS, fence="cuda")


@pytest.mark.parametrize("name", CASES)
def test_the_host_compiler_gives_the_verdict_of_the_block_alone(on_host, name):
    on_host.assert_as_marked(name)


@pytest.mark.parametrize("name", SHARED_BY_NVCC | CUDA_CASES)
def test_nvcc_gives_the_verdict_of_the_block_alone(with_nvcc, name):
    with_nvcc.assert_as_marked(name)


def test_a_message_has_nothing_of_the_shared_file(on_host, with_nvcc):
    for cases in (on_host, with_nvcc):
        for finding in cases.result.report["findings"]:
            assert "doxproof" not in finding["message"]
            assert str(cases.project.root) not in finding["message"]


def test_a_repeated_error_has_the_same_message(on_host):
    (first,), (second,) = on_host.findings("a class"), on_host.findings("the same class")
    assert "too wide" in first["message"]
    assert second["message"] == first["message"]
