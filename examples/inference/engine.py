"""Runs a multilayer perceptron in batches, on several streams that share one memory pool."""

import math
import sys
from contextlib import ExitStack, closing
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
from numba import cuda

sys.path.append(str(Path(__file__).parents[1] / "gemm"))
from vectorised import LARGE, SMALL, layer

import network
import weights
from cuda.core import Device, DeviceMemoryResource
from softmax import MAX_CLASSES, softmax


# example-begin scope
class Scope(ExitStack):
    """Lends arrays from a pool to the work in one stream, until the `with` block ends."""

    def __init__(self, pool, stream):
        super().__init__()
        self.pool, self.stream = pool, stream

    def empty(self, shape, dtype=np.float32):
        dtype = np.dtype(dtype)
        buffer = self.pool.allocate(math.prod(shape) * dtype.itemsize, stream=self.stream)
        self.callback(buffer.close, self.stream)
        layout = {"shape": shape, "typestr": dtype.str, "data": (int(buffer.handle), False)}
        return cuda.from_cuda_array_interface(layout | {"version": 3}, owner=buffer)

    def upload(self, array):
        copy = self.empty(array.shape, array.dtype)
        copy.copy_to_device(array, stream=self.stream)
        return copy
        # example-end scope


class Engine:
    # example-begin open
    def __init__(self, path, streams=2, features=None):
        layers = weights.read(path)
        self.features, self.classes = len(layers[0].weights), len(layers[-1].bias)
        if features not in (None, self.features):
            raise weights.WeightsError(f"{path}: takes {self.features} inputs, not {features}")
        if self.classes > MAX_CLASSES:
            raise weights.WeightsError(f"{path}: has {self.classes} classes, over {MAX_CLASSES}")

        device = Device(cuda.get_current_device().id)
        device.set_current()
        self.processors = device.properties.multiprocessor_count
        self.pool = DeviceMemoryResource(device)
        self.streams = [device.create_stream() for _ in range(streams)]
        self.resident = Scope(self.pool, self.streams[0])
        self.layers = [tuple(map(self.resident.upload, one)) for one in layers]
        self.streams[0].sync()  # The other streams read the weights too.
        # example-end open

    def close(self):
        self.resident.close()
        self.streams[0].sync()

    # example-begin plan
    def tile(self, rows, columns):
        fills_gpu = math.prod(LARGE.grid(rows, columns)) >= self.processors
        return LARGE if fills_gpu and columns >= LARGE.columns else SMALL

    def plan(self, scope, x):
        """Return the launches that take a batch through the network, and the arrays they fill."""
        launches, rows = [], x.shape[0]
        for number, (matrix, bias) in enumerate(self.layers, 1):
            y, hidden = scope.empty((rows, bias.size)), number < len(self.layers)
            options = {"relu": hidden, "stream": scope.stream, "tile": self.tile(*y.shape)}
            launches.append(partial(layer, x, matrix, bias, y, **options))
            x = y
        results = scope.empty((rows,), np.int32), scope.empty(x.shape)
        return [*launches, partial(softmax, x, *results, stream=scope.stream)], results
        # example-end plan

    def results(self, count):
        """Make room for labels and probabilities. A copy to pageable memory would block."""
        empty = cuda.pinned_array if count else np.empty
        return empty(count, np.int32), empty((count, self.classes), np.float32)

    # example-begin classify
    def classify(self, images, batch=4096, out=None):
        """Return the label and the probabilities of each row of a host array."""
        images = np.ascontiguousarray(images, np.float32)
        if images.shape[1:] != (self.features,) or batch < 1:
            raise ValueError(f"need rows of {self.features} values, and a batch of at least 1")
        out = out or self.results(len(images))
        for start, stream in zip(range(0, len(images), batch), cycle(self.streams)):
            rows = slice(start, start + batch)
            with Scope(self.pool, stream) as scope:
                launches, results = self.plan(scope, scope.upload(images[rows]))
                for launch in launches:
                    launch()
                for result, host in zip(results, out, strict=True):
                    result.copy_to_host(host[rows], stream=stream)
        for stream in self.streams:
            stream.sync()
        return out
        # example-end classify


if __name__ == "__main__":
    random, layers = np.random.default_rng(0), weights.read(weights.MNIST)
    for streams, count, batch in [(1, 1, 1), (1, 0, 8), (2, 300, 129), (3, 200, 37)]:
        with closing(Engine(weights.MNIST, streams)) as engine:
            images = random.random((count, 784), np.float32) ** 8
            before = engine.pool.attributes.used_mem_current
            network.check(layers, images, *engine.classify(images, batch))
            np.testing.assert_equal(engine.pool.attributes.used_mem_current, before)
    np.testing.assert_equal(engine.pool.attributes.used_mem_current, 0)
