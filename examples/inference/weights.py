"""Reads and writes the weights of a multilayer perceptron."""

import struct
import tempfile
import zlib
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import numpy as np

MNIST = Path(__file__).with_name("mnist.weights")
MAGIC, VERSION = b"\x89MLP\r\n\x1a\n", 1
HEADER, SHAPE, CHECKSUM = struct.Struct("<8sII"), struct.Struct("<II"), struct.Struct("<I")
MAX_LAYERS, MAX_WIDTH, MAX_BYTES = 64, 2**16, 2**28


class Layer(NamedTuple):
    weights: np.ndarray  # (inputs, outputs)
    bias: np.ndarray  # (outputs,)


class WeightsError(ValueError):
    """A file that cannot be used. The message names it and the cause."""


def write(path, layers):
    parts = [HEADER.pack(MAGIC, VERSION, len(layers))]
    parts += [SHAPE.pack(*weights.shape) for weights, _ in layers]
    parts += [array.astype("<f4").tobytes() for layer in layers for array in layer]
    data = b"".join(parts)
    Path(path).write_bytes(data + CHECKSUM.pack(zlib.crc32(data)))


# example-begin read
def read(path):
    """Return the layers. No more than the header is read until it agrees with the file's size."""
    try:
        with Path(path).open("rb") as file:
            shapes = read_shapes(file)
            start = file.tell()
            size = start + sum(4 * (inputs + 1) * outputs for inputs, outputs in shapes)
            check_size(Path(path).stat().st_size, size + CHECKSUM.size)
            file.seek(0)
            data = file.read(size)
            if take(file, CHECKSUM) != (zlib.crc32(data),):
                raise ValueError("is damaged: its checksum does not match")
        return list(split(np.frombuffer(data, "<f4", offset=start), shapes))
    except (OSError, ValueError) as error:
        raise WeightsError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    # example-end read


def take(file, layout):
    data = file.read(layout.size)
    if len(data) < layout.size:
        raise ValueError(f"is too short: it ends after {file.tell()} bytes")
    return layout.unpack(data)


def read_shapes(file):
    magic, version, count = take(file, HEADER)
    if magic != MAGIC:
        raise ValueError(f"is no weight file: it starts with {magic!r}, not {MAGIC!r}")
    if version != VERSION:
        raise ValueError(f"has format version {version}, and this reader knows only {VERSION}")
    if not 1 <= count <= MAX_LAYERS:
        raise ValueError(f"declares {count} layers, and must have 1 to {MAX_LAYERS}")
    shapes = [take(file, SHAPE) for _ in range(count)]
    width = shapes[0][0]
    for number, (inputs, outputs) in enumerate(shapes, 1):
        if not (1 <= inputs <= MAX_WIDTH and 1 <= outputs <= MAX_WIDTH):
            raise ValueError(f"layer {number} is {inputs} x {outputs}; a side is 1 to {MAX_WIDTH}")
        if inputs != width:
            raise ValueError(f"layer {number} takes {inputs} inputs, but is given {width}")
        width = outputs
    return shapes


def check_size(found, declared):
    if declared > MAX_BYTES:
        raise ValueError(f"is too large: it declares {declared} bytes; the limit is {MAX_BYTES}")
    if found != declared:
        fault = "short" if found < declared else "long"
        raise ValueError(f"is too {fault}: it has {found} bytes, but declares {declared}")


def split(values, shapes):
    for number, (inputs, outputs) in enumerate(shapes, 1):
        own, values = np.split(values, [(inputs + 1) * outputs])
        if not np.isfinite(own).all():
            raise ValueError(f"layer {number} holds a value that is not finite")
        rows = own.reshape(inputs + 1, outputs)
        yield Layer(rows[:-1], rows[-1])


if __name__ == "__main__":
    layers, good = read(MNIST), MNIST.read_bytes()
    faulty = {
        "archive": b"PK\x03\x04" + bytes(100),
        "newer": HEADER.pack(MAGIC, 2, 3) + good[HEADER.size :],
        "cut": good[:500_000],
        "padded": good + bytes(4),
        "huge": HEADER.pack(MAGIC, VERSION, 1) + SHAPE.pack(60_000, 60_000),
        "flipped": good[:999] + bytes([good[999] ^ 1]) + good[1000:],
    }
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write("copy", layers)
        np.testing.assert_equal(Path("copy").read_bytes(), good)
        write("unchained.weights", [layers[0], layers[2]])
        write("nan.weights", [layers[0], layers[1]._replace(bias=np.full(128, np.nan))])
        for name, content in faulty.items():
            Path(f"{name}.weights").write_bytes(content)
        for name in (*faulty, "unchained", "nan"):
            with np.testing.assert_raises(WeightsError) as refusal:
                read(f"{name}.weights")
            print(refusal.exception)
