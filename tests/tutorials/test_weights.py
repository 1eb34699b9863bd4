"""A weight file is read exactly, or refused with its name and the cause."""

import re
import struct
import subprocess
import sys
import tracemalloc
import zlib
from itertools import pairwise

import numpy as np
import pytest
import weights
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
MAGIC = b"\x89MLP\r\n\x1a\n"


@st.composite
def networks(draw):
    finite = st.floats(width=32, allow_nan=False, allow_infinity=False)
    widths = draw(st.lists(st.integers(1, 5), min_size=2, max_size=5))
    return [
        tuple(draw(arrays(np.float32, shape, elements=finite)) for shape in ((k, n), n))
        for k, n in pairwise(widths)
    ]


def header(shapes, version=1):
    words = [version, len(shapes), *(side for shape in shapes for side in shape)]
    return MAGIC + struct.pack(f"<{len(words)}I", *words)


def encoded(layers):
    """The format as the tutorial states it, written without the module."""
    values = [value for layer in layers for array in layer for value in array.flat]
    data = header([matrix.shape for matrix, _ in layers]) + struct.pack(f"<{len(values)}f", *values)
    return data + struct.pack("<I", zlib.crc32(data))


def ones(*shapes):
    return [(np.ones(shape), np.ones(shape[1])) for shape in shapes]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("weights") / "modèle 1.weights"


def refused(path, data=None, cause=""):
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(weights.WeightsError, match=f"^{re.escape(str(path))}: .*{cause}"):
        weights.read(path)


@seeded
@given(networks())
def test_layers_come_back_as_they_were_written(path, layers):
    weights.write(path, layers)
    assert path.read_bytes() == encoded(layers)
    np.testing.assert_equal(weights.read(path), layers)


@seeded
@given(networks(), st.data())
def test_file_that_is_cut_anywhere_is_too_short(path, layers, data):
    whole = encoded(layers)
    refused(path, whole[: data.draw(st.integers(0, len(whole) - 1))], "too short")


@seeded
@given(networks(), st.binary(min_size=1))
def test_trailing_bytes_are_refused(path, layers, extra):
    refused(path, encoded(layers) + extra, "too long")


def test_no_bit_can_flip_unnoticed(path):
    whole = encoded(ones((2, 3), (3, 1)))
    for bit in range(8 * len(whole)):
        refused(path, (int.from_bytes(whole) ^ 1 << bit).to_bytes(len(whole)))


@seeded
@given(st.sampled_from([b"", MAGIC, header([(1, 1)])[:16], header([(1, 1)])]), st.binary())
def test_noise_is_refused_wherever_it_starts(path, start, noise):
    refused(path, start + noise)


@seeded
@given(networks(), st.sampled_from([np.nan, np.inf, -np.inf]), st.data())
def test_value_that_is_not_finite_names_its_layer(path, layers, value, data):
    index = data.draw(st.integers(0, len(layers) - 1))
    array = layers[index][data.draw(st.integers(0, 1))]
    array.flat[data.draw(st.integers(0, array.size - 1))] = value
    refused(path, encoded(layers), f"layer {index + 1} holds a value that is not finite")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x93NUMPY" + bytes(99), "no weight file"),
        (encoded(ones((2, 2))).replace(b"\r\n", b"\n"), "no weight file"),
        (header([(1, 1)], version=0), "format version 0"),
        (header([(1, 1)], version=2), "format version 2"),
        (header([]), "declares 0 layers"),
        (encoded(ones(*[(1, 1)] * 65)), "declares 65 layers"),
        (encoded(ones((2, 3), (3, 0))), "layer 2 is 3 x 0"),
        (header([(65537, 1)]), "layer 1 is 65537 x 1"),
        (encoded(ones((2, 3), (3, 4), (5, 1))), "layer 3 takes 5 inputs, but is given 4"),
        (header([(8192, 8192)]), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_header_fault_is_named(path, data, cause):
    refused(path, data, cause)


@pytest.mark.parametrize("shapes", [[(1, 1)] * 64, [(1, 65536), (65536, 1)]])
def test_network_at_a_limit_is_read(path, shapes):
    weights.write(path, ones(*shapes))
    assert [layer.weights.shape for layer in weights.read(path)] == shapes


@pytest.mark.parametrize(
    ("start", "size"),
    [
        (header([(8000, 8000)]), 100),
        (header([(2**32 - 1, 2**32 - 1)]), 100),
        (MAGIC + struct.pack("<II", 1, 2**32 - 1), 2**26),
        (header([(2, 2)]), 2**26),
    ],
    ids=["short", "wide", "deep", "long"],
)
def test_no_size_in_or_of_a_bad_file_is_allocated(path, start, size):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)
    tracemalloc.start()
    try:
        refused(path)
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


def test_missing_file_and_folder_are_named(tmp_path):
    refused(tmp_path / "absent", cause="No such file")
    refused(tmp_path, cause="directory")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (MAGIC, "is too short"),
        (encoded(ones((784, 257))), "has 257 classes"),
        (encoded(ones((64, 10))), "takes 64 inputs, not 784"),
    ],
    ids=["short", "classes", "inputs"],
)
def test_engine_refuses_in_one_line_before_it_needs_a_gpu(path, data, cause, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    path.write_bytes(data)
    command = [sys.executable, weights.MNIST.with_name("evaluate.py"), path]
    done = subprocess.run(command, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert line.startswith(f"{path}: {cause}")
