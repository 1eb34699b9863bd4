"""The examples' conventions, and that the table, the functions and the docs agree."""

import ast
import inspect
import re
from pathlib import Path

import pytest
from cuda import coop
from cuda.coop._core.table import PRIMITIVES
from cuda.coop._simulation.primitives import MODELS

ROOT = Path(__file__).parents[2]
EXAMPLES = [path for path in sorted(ROOT.glob("examples/**/*.py")) if "coop." in path.read_text()]
FUNCTIONS = [name for name, row in PRIMITIVES.items() if not row.is_method]
IMPORT = re.compile(
    r"from cuda import coop|from cuda.coop import "
    r"(numba_mlir as (numba_)?coop|cutlass as (cutlass_)?coop)"
    r"|import cuda.coop.(numba_mlir as (numba_)?coop|cutlass as (cutlass_)?coop)"
)


def breaches(source):
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom) and "coop" in (text := ast.unparse(node)):
            if not IMPORT.fullmatch(text):
                yield text
        elif isinstance(node, ast.FunctionDef):
            parameters = {argument.arg for argument in node.args.args}
            yield from (text for text in payloads(node) if not is_conventional(text, parameters))


def payloads(function):
    calls = (node for node in ast.walk(function) if isinstance(node, ast.Call))
    return [ast.unparse(call) for call in calls if ast.unparse(call.func) == "coop.ThreadData"]


def is_conventional(call, parameters):
    if call == "coop.ThreadData(items_per_thread)":
        return "items_per_thread" in parameters
    return re.fullmatch(r"coop.ThreadData\(items_per_thread=(?!items_per_thread\)$)[^=]+\)", call)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_example_keeps_to_the_conventions(path):
    assert not list(breaches(path.read_text()))


@pytest.mark.parametrize(
    "source",
    [
        "import cuda.coop as coop",
        "from cuda.coop import load",
        "import cuda.coop.cutlass",
        "import cuda.coop.numba_mlir as cutlass_coop",
        "def k(): coop.ThreadData(4)",
        "def k(): coop.ThreadData(items_per_thread)",
        "def k(items_per_thread): coop.ThreadData(items_per_thread, np.int32)",
        "def k(items_per_thread): coop.ThreadData(items_per_thread=items_per_thread)",
        "def k(): coop.ThreadData(items_per_thread=1, dtype=np.int32)",
    ],
)
def test_breach_is_found(source):
    assert list(breaches(source))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_primitive_is_complete(name):
    function, row = getattr(coop, name), PRIMITIVES[name]
    parameters = list(inspect.signature(function).parameters)
    assert set(parameters) - set(row.roles) == {"group", "temp_storage"}
    assert re.findall(r":param (\w+):", function.__doc__) == parameters
    assert row.template in MODELS
    assert "cub" in function.__doc__
    (example,) = re.findall(r"literalinclude:: [./]*(\S+)", function.__doc__)
    assert f"coop.{name}(" in (ROOT / example).read_text()


def test_reference_lists_every_public_name():
    reference = (ROOT / "docs/coop/reference.md").read_text()
    assert sorted(re.findall(r":: cuda\.coop\.(\w+)", reference)) == sorted(coop.__all__)
