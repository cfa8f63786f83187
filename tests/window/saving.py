"""The balls of a viewer, as its W key writes them."""

import json

import numpy as np


def saved_balls(viewer, folder):
    """Positions, velocities and radii."""
    path = folder / "metaballs-001.json"
    viewer.keys("w")
    viewer.until(path.exists)
    balls = json.loads(path.read_text())["balls"]
    path.unlink()
    velocities = [ball.get("velocity", [0, 0]) for ball in balls]
    return (
        np.array([ball["position"] for ball in balls]),
        np.array(velocities),
        np.array([ball["radius"] for ball in balls]),
    )
