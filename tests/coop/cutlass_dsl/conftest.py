import importlib.util
import textwrap

import numpy as np
import pytest

KERNEL = """\
import cutlass
import numpy as np
from cuda import coop
from cuda.coop import cutlass as cutlass_coop
from cutlass import cute

@cute.jit
def launch(ints, floats, matrix, n: cutlass.Constexpr, options: cutlass.Constexpr):
    kernel(ints, floats, matrix, n).launch(grid=1, **options)

@cute.kernel
def kernel(ints, floats, matrix, items_per_thread: cutlass.Constexpr):
    block, warp = coop.this_block(), coop.this_warp()
    items, reals = coop.ThreadData(items_per_thread), coop.ThreadData(items_per_thread)
    coop.load(block, ints, items)
    coop.load(block, floats, reals)
{}
"""


class Workbench:
    """Writes lines into a kernel in a file, and compiles that for an H100."""

    def __init__(self, folder):
        self.path = folder / "my kernel, é.py"
        self.first_line = len(KERNEL.splitlines())

    def load(self, text):
        self.path.write_text(text, encoding="utf-8")
        spec = importlib.util.spec_from_loader("my_kernel", None)
        module = importlib.util.module_from_spec(spec)
        exec(compile(text, str(self.path), "exec"), vars(module))
        return module

    def link(self, lines, *, architecture="sm_90a", options="", pyir=False, **launch):
        from cutlass.cute.runtime import from_dlpack
        from cutlass_offline import linked

        module = self.load(KERNEL.format(textwrap.indent(textwrap.dedent(lines), "    ")))
        vectors = [from_dlpack(np.zeros(4, kind)).mark_layout_dynamic() for kind in ("i4", "f4")]
        arguments = [*vectors, from_dlpack(np.zeros((2, 2), "i4")), 4, {"block": 64, **launch}]
        return linked(
            module.launch, *arguments, architecture=architecture, options=options, pyir=pyir
        )


@pytest.fixture
def bench(tmp_path):
    pytest.importorskip("cutlass")
    return Workbench(tmp_path)


class _LinkedError(BaseException):
    """Ends a test whose kernel is linked, and which has no results to check."""


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call():
    try:
        return (yield)
    except _LinkedError:
        return True


@pytest.fixture(params=[pytest.param("runs", marks=pytest.mark.gpu), "links"])
def run(request):
    """Calls a launcher with tensors of some arrays, and a stream. Arrays are updated in place."""
    pytest.importorskip("cutlass")
    from coop_cases.dsls import cutlass_dsl

    def link(launcher, *arrays):
        cutlass_dsl.link_launcher(launcher, *arrays)
        raise _LinkedError

    return link if request.param == "links" else cutlass_dsl.call_launcher
