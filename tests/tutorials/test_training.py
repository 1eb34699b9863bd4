"""The script that made the committed weights."""

import network
import numpy as np
import train
import weights


def test_committed_weights_have_the_scripts_shape():
    shapes = [layer.weights.shape for layer in weights.read(weights.MNIST)]
    assert shapes == [(784, 256), (256, 128), (128, 10)]


def test_gradients_are_the_slopes_of_the_loss():
    random = np.random.default_rng(0)
    layers = network.random_layers((5, 4, 4, 3), random)
    layers = [weights.Layer(*map(np.float64, layer)) for layer in layers]
    images, labels = random.random((6, 5)), random.integers(3, size=6)

    def loss():
        return -np.log(network.forward(layers, images)[1][range(6), labels]).mean()

    parameters, before = [array for layer in layers for array in layer], loss()
    for array, gradient in zip(parameters, train.gradients(layers, images, labels), strict=True):
        for index in np.ndindex(array.shape):
            array[index] += 1e-7
            np.testing.assert_allclose((loss() - before) / 1e-7, gradient[index], atol=1e-5)
            array[index] -= 1e-7


def test_training_learns_and_repeats_itself():
    labels = np.arange(200) % 2
    images = np.float32(np.arange(784) // 392 == labels[:, None])
    first, second = (train.train(images, labels, epochs=5) for _ in range(2))
    np.testing.assert_equal(first, second)
    np.testing.assert_array_equal(network.forward(first, images)[1].argmax(axis=1), labels)
