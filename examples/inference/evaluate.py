"""Classifies the held-out digits on the GPU. Takes a weight file, or uses mnist.weights."""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1]))
import digits
import network
import weights
from engine import Engine
from measuring import report

path = sys.argv[1] if sys.argv[1:] else weights.MNIST
try:
    # example-begin evaluate
    with closing(Engine(path, features=784)) as engine:
        images, truth = digits.load(held_out=True)
        labels, probabilities = engine.classify(images, batch=300)
    accuracy = np.mean(labels == truth)
    # example-end evaluate
except weights.WeightsError as refusal:
    sys.exit(str(refusal))

error = network.check(weights.read(path), images, labels, probabilities)
figure = partial(report, shape=f"{len(images)} held-out digits", dtype="float32", timed=False)
figure("accuracy", 100 * accuracy, "%", aggregation="share whose label is right")
figure("error", error, "", aggregation="largest difference of a probability from float64")
