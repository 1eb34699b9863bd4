"""What examples that run side by side do to spare the machine."""

import json

import pytest

TELLS = """
import os, sys
def tell(event, arguments):
    if event == "compile" and str(arguments[1]).endswith("kit.py"):
        print("compiled")
sys.addaudithook(tell)
import kit
print(kit.VALUE, os.environ["OPENBLAS_THREAD_TIMEOUT"], os.environ["OMP_WAIT_POLICY"])
"""


def receipt(project, name):
    return json.loads((project.root / f"docs/receipts/examples/{name}.json").read_text())


def test_a_module_is_compiled_once_and_is_in_every_receipt(project, show, monkeypatch):
    monkeypatch.delenv("OPENBLAS_THREAD_TIMEOUT", raising=False)
    monkeypatch.setenv("OMP_WAIT_POLICY", "active")
    project.write("examples/kit.py", "VALUE = 1")
    show("a.py", TELLS)
    show("b.py", TELLS)
    project.doxproof("check", "-j", "1")
    first, second = receipt(project, "a.py"), receipt(project, "b.py")
    assert (first["output"], second["output"]) == (["compiled", "1 4 active"], ["1 4 active"])
    assert list(first["files"]) == list(second["files"]) == ["examples/kit.py"]


def test_a_module_that_is_rewritten_in_a_run_is_compiled_again(project, show):
    text = """
        import importlib, pathlib, sys, tempfile
        sys.dont_write_bytecode = True
        with tempfile.TemporaryDirectory() as folder:
            sys.path.insert(0, folder)
            pathlib.Path(folder, "made.py").write_text("print(1)")
            import made
            pathlib.Path(folder, "made.py").write_text("print(2)")
            importlib.reload(made)
        """
    show("a.py", text)
    project.doxproof("check")
    assert receipt(project, "a.py")["output"] == ["1", "2"]


def test_an_example_that_was_timed_starts_first(project, show, reporter, tmp_path):
    starts = tmp_path / "starts"
    for name in ("a", "b"):
        text = f"import os, reporter\nopen(os.environ['STARTS'], 'a').write('{name}')\n"
        show(f"{name}.py", text + f"reporter.report('t', 1, timed={name == 'b'})")
    project.configure(doxproof_examples={"../examples/*": {"env": {"STARTS": str(starts)}}})
    project.doxproof("check", "-j", "1")
    assert starts.read_text() == "abb"
    project.doxproof("check", "-j", "1", "--rerun")
    assert starts.read_text() == "abb" + "bab"


def test_the_simulator_waits_for_its_threads_without_spinning(project, show):
    pytest.importorskip("numba_cuda")
    text = """
        import resource, time
        from numba import config, cuda

        def pauses():
            return resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw

        if config.ENABLE_CUDASIM:
            before = pauses()
            cuda.jit(lambda: time.sleep(1))[1, 1]()
            assert pauses() - before > 30
        """
    show("sleeps.py", text)
    result = project.doxproof("check")
    assert result.status == 0 and ", simulated" in result.output, result.output
