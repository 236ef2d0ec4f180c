"""Seeded 2-D shapes on which a σ rule can be seen to work or fail."""

import numpy as np

type Shape = tuple[np.ndarray, np.ndarray]  # points and their classes


def _joined(*parts: np.ndarray) -> Shape:
    return np.vstack(parts), np.repeat(range(len(parts)), [len(part) for part in parts])


def make_shapes() -> dict[str, Shape]:
    random = np.random.default_rng(0)

    def blob(count: int, centre: tuple[float, float], spread: float) -> np.ndarray:
        return random.normal(centre, spread, (count, 2))

    def arc(count: int, radius: float, turns: float = 1, crowding: float = 1) -> np.ndarray:
        angle = 2 * np.pi * turns * np.linspace(0, 1, count, endpoint=False) ** crowding
        return radius * np.c_[np.cos(angle), np.sin(angle)] + blob(count, (0, 0), 0.03)

    corners = ((-0.6, -0.4), (0.6, -0.4), (0, 0.6))
    return {
        "three blobs": _joined(*(blob(40, c, 0.1) for c in corners)),
        "rings": _joined(arc(100, 0.45), arc(200, 1)),
        "moons": _joined(arc(150, 0.7, 0.5) - (0.35, 0.15), (0.35, 0.15) - arc(150, 0.7, 0.5)),
        # Density differs between these clusters, and in the rings within each as well.
        "dense core": _joined(blob(200, (0, 0), 0.03), arc(100, 0.65) + blob(100, (0, 0), 0.16)),
        "uneven rings": _joined(arc(200, 0.65, crowding=5), arc(200, 1, crowding=5)),
        "uneven blobs": _joined(
            blob(120, (-0.8, 0.1), 0.02), blob(120, (-0.8, -0.1), 0.02), blob(60, (0.4, 0), 0.3)
        ),
    }
