"""Trains the network with Adam on the CPU, and writes mnist.weights."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import digits
import weights
from network import forward, random_layers

WIDTHS, SIDE = (784, 256, 128, 10), 28
EPOCHS, BATCH, RATE, SHIFT = 60, 100, 2e-3, 2


def shifted(images, random):
    """Move each image by a few pixels, which makes up for having so few."""
    padded = np.pad(images.reshape(-1, SIDE, SIDE), [(0, 0), (SHIFT, SHIFT), (SHIFT, SHIFT)])
    windows = sliding_window_view(padded, (SIDE, SIDE), axis=(1, 2))
    down, across = random.integers(2 * SHIFT + 1, size=(2, len(images)))
    return windows[np.arange(len(images)), down, across].reshape(images.shape)


def gradients(layers, images, labels):
    """Return the gradient of the mean cross-entropy for each layer's weights, then its bias."""
    inputs, error = forward(layers, images)
    error[np.arange(len(labels)), labels] -= 1
    error /= len(labels)
    found = []
    for layer, x in zip(layers[::-1], inputs[::-1], strict=True):
        found = [x.T @ error, error.sum(axis=0), *found]
        error = error @ layer.weights.T * (x > 0)
    return found


def train(images, labels, epochs=EPOCHS):
    random = np.random.default_rng(0)
    layers = random_layers(WIDTHS, random)
    state = [(x, np.zeros_like(x), np.zeros_like(x)) for layer in layers for x in layer]
    order = np.concatenate([random.permutation(len(images)) for _ in range(epochs)])
    batches = np.array_split(order, len(order) // BATCH)
    for step, batch in enumerate(batches, 1):
        rate = RATE * (1 - step / len(batches)) * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        found = gradients(layers, shifted(images[batch], random), labels[batch])
        for (values, mean, square), gradient in zip(state, found, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            values -= rate * mean / (np.sqrt(square) + 1e-8)
    return layers


if __name__ == "__main__":
    weights.write(weights.MNIST, train(*digits.load(held_out=False)))
