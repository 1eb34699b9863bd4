"""The disk cache."""

import hashlib
import multiprocessing
import os
import shutil
from unittest import mock

import numpy as np
import pytest
from cuda import coop
from cuda.coop._cpp import build, nvrtc
from cuda.coop._cpp.cache import DiskCache


@pytest.fixture
def compilations(launches, tmp_path, monkeypatch, jit):
    """Return a function that compiles a new kernel, and says how many units NVRTC was given."""
    monkeypatch.setenv("CUDA_COOP_CACHE_DIR", str(tmp_path / "cache"))

    def total(array):
        array[0] = coop.sum(coop.this_block(), array[1])

    def count(block=64, dtype="i4"):
        with mock.patch.object(nvrtc, "compile_source", wraps=nvrtc.compile_source) as spy:
            jit(total)[1, block](np.zeros(2, dtype))
        return sum("cuda_coop_call" in call.args[0].text for call in spy.call_args_list)

    return count


def test_only_new_code_is_compiled(compilations):
    counts = [compilations(), compilations(), compilations(block=32), compilations(dtype="f4")]
    assert counts == [1, 0, 1, 1]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data[:-9] + b"different"],
    ids=["emptied", "cut short", "changed"],
)
def test_damaged_entry_is_replaced(damage, compilations, tmp_path):
    compilations()
    for entry in (tmp_path / "cache").iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert [compilations(), compilations()] == [1, 0]


@pytest.mark.parametrize(("edited", "misses"), [("operands", 1), ("topk", 0)])
def test_edited_header_is_a_miss_if_it_is_included(
    edited, misses, compilations, tmp_path, monkeypatch, request
):
    compilations()
    headers = shutil.copytree(build.HEADERS, tmp_path / "headers")
    with (headers / f"coop/{edited}.cuh").open("a") as header:
        header.write("static_assert(true);\n")
    monkeypatch.setattr(build, "HEADERS", headers)
    build._digests.cache_clear()  # As in a new process.
    request.addfinalizer(build._digests.cache_clear)
    assert compilations() == misses


def test_unusable_folder_costs_only_time(compilations, tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert [compilations(), compilations()] == [1, 1]


def test_size_zero_turns_it_off(compilations, tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_COOP_CACHE_SIZE", "0")
    assert [compilations(), compilations()] == [1, 1]
    assert not (tmp_path / "cache").exists()


def test_bad_size_is_explained(compilations, monkeypatch):
    monkeypatch.setenv("CUDA_COOP_CACHE_SIZE", "1GB")
    with pytest.raises(ValueError, match="CUDA_COOP_CACHE_SIZE must be a number of bytes"):
        compilations()


def key(number):
    return hashlib.sha256(bytes([number])).hexdigest()


def test_least_recently_used_go_first_and_other_files_stay(tmp_path):
    (tmp_path / "notes.coop").write_bytes(bytes(9000))
    cache = DiskCache(tmp_path, limit=3500)
    for number in range(3):
        cache.put(key(number), bytes(1000))
        os.utime(tmp_path / f"{key(number)}.coop", (number, number))
    cache.get(key(0))
    cache.put(key(3), bytes(1000))
    assert [cache.get(key(number)) is not None for number in range(4)] == [True, False, True, True]
    assert (tmp_path / "notes.coop").exists()


def churn(folder):
    cache, hits = DiskCache(folder, limit=300_000), 0
    for turn in range(300):
        number = turn % 8
        cache.put(key(number), bytes([number]) * 50_000)
        found = cache.get(key((number - 1) % 8))
        assert found in (None, bytes([(number - 1) % 8]) * 50_000)
        hits += found is not None
    assert hits


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_processes_share_it(tmp_path):
    context = multiprocessing.get_context("fork")
    processes = [context.Process(target=churn, args=(tmp_path,)) for _ in range(4)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0] * 4
    assert sum(entry.stat().st_size for entry in tmp_path.iterdir()) <= 300_000
