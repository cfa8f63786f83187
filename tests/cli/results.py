"""Reads what the program writes, and gives the exact results to compare it with."""

import io
import json

import numpy as np
from PIL import Image


def picture(path):
    """Height x width x RGBA, as integers."""
    with Image.open(path) as image:
        return np.array(image.convert("RGBA")).astype(int)


def dumped(metaballs, *arguments, **options):
    """The rows of `dump`, with its columns' names."""
    text = metaballs("dump", *arguments, **options).stdout
    return np.atleast_1d(np.genfromtxt(io.StringIO(text), delimiter=",", names=True))


def columns(rows, *names):
    return np.column_stack([rows[name] for name in names])


def table(header, rows):
    """CSV text."""
    return header + "\n" + "".join(",".join(repr(float(v)) for v in row) + "\n" for row in rows)


def scene_file(metaballs, balls, **options):
    """Writes scene.json, and returns its name."""
    return metaballs.write("scene.json", json.dumps({"version": 1, **options, "balls": balls}))


def sextic_field(centres, radii, points, reach=2.5):
    """F at `points`, whose last axis holds the coordinates."""
    squared = ((points[..., None, :] - centres) ** 2).sum(axis=-1) / (radii * reach) ** 2
    return (np.maximum(1 - squared, 0) ** 3).sum(axis=-1) / (1 - reach**-2) ** 3


def pixel_centres(view, width, height):
    """The x and y that each pixel samples, top row first."""
    left, bottom, right, top = view
    return np.meshgrid(
        left + (np.arange(width) + 0.5) * (right - left) / width,
        top - (np.arange(height) + 0.5) * (top - bottom) / height,
    )


def assert_accurate(values, exact):
    assert exact.max() > 1
    assert (np.abs(values - exact) <= 0.001 * np.maximum(1, exact)).all()


def block(side, dims=3, seed=1):
    """A jittered lattice with a spacing of 0.01."""
    places = np.indices([side] * dims).reshape(dims, -1).T
    return 0.01 * (places + np.random.default_rng(seed).uniform(-0.1, 0.1, places.shape))
