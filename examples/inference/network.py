"""The network in NumPy. It is what training differentiates, and the GPU's reference."""

from itertools import pairwise

import numpy as np

from weights import Layer

TOLERANCE = {"rtol": 1e-4, "atol": 1e-7}


def random_layers(widths, random):
    return [
        Layer(
            np.float32(random.normal(0, (2 / k) ** 0.5, (k, n))),
            np.float32(random.normal(0, 0.1, n)),
        )
        for k, n in pairwise(widths)
    ]


def softmax(logits):
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def forward(layers, images):
    """Return each layer's input, and the probabilities, in the precision of the images."""
    inputs = [images]
    for weights, bias in layers[:-1]:
        inputs.append(np.maximum(inputs[-1] @ weights + bias, 0))
    return inputs, softmax(inputs[-1] @ layers[-1].weights + layers[-1].bias)


def check(layers, images, labels, probabilities):
    """Raise unless the results are those of float64. Return the probabilities' largest error."""
    _, expected = forward(layers, images.astype(np.float64))
    np.testing.assert_allclose(probabilities, expected, **TOLERANCE)
    # Rounding may decide between two classes that are all but tied.
    chosen = expected[np.arange(len(labels)), labels]
    np.testing.assert_allclose(chosen, expected.max(axis=1), **TOLERANCE)
    return abs(probabilities - expected).max(initial=0)
