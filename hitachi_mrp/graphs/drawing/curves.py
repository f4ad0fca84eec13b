"""Curves across a tree, for the edges that are not its branches."""

from itertools import product

import numpy as np

from hitachi_mrp.graphs.drawing.canvas import Point, towards

STOREY = 50
RADIUS = 4.5  # of a unit
CLEARANCE = 17
BEND_COST = 12  # of each step down the list of curves, against the squared lack of clearance
OBSTACLES = 50  # only the nearest count, which bounds the time

# Where a curve is sampled. The middle comes first, so a label goes there if it can.
_T = np.array(sorted(np.linspace(0.1, 0.9, 25), key=lambda t: abs(t - 0.5)))
BERNSTEIN = np.array([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])


class Router:
    """Bends each curve, and slides its label along it, to keep clear of nodes and of other labels."""

    def __init__(self, obstacles: list[Point]) -> None:
        self.obstacles = np.array([complex(*point) for point in obstacles])

    def route(self, source: Point, target: Point) -> tuple[list[Point], Point]:
        curves = _curves(source, target)
        samples = np.array([[complex(*point) for point in curve] for curve in curves]) @ BERNSTEIN
        nearest = np.argsort(abs(self.obstacles[:, None] - samples[0]).min(axis=1), kind="stable")[:OBSTACLES]
        room = np.minimum(abs(samples[..., None] - self.obstacles[nearest]).min(axis=-1), CLEARANCE)
        best = (((CLEARANCE - room) ** 2).sum(axis=1) + BEND_COST * np.arange(len(curves))).argmin()
        spot = samples[best, room[best].argmax()]
        self.obstacles = np.append(self.obstacles, spot)
        return curves[best], (spot.real, spot.imag)


def _curves(source: Point, target: Point) -> list[list[Point]]:
    """Cubic curves, the plainest first, that leave and arrive aslant so as not to run along a branch."""
    (x0, y0), (x1, y1) = source, target
    if source == target:
        return [
            [source, (x0 + STOREY, y0 + STOREY / 2), (x0 + STOREY / 3, y0 + STOREY), (x0 + 2, y0 + RADIUS)]
        ]
    side = 1 if x1 > x0 else -1
    reach = side * max(abs(x1 - x0) / 3, STOREY / 3)
    leaving = [-0.5, -0.25, -1, 0.5, 1] if y0 > y1 else [0.5, 1, 1.5]
    arriving = [-0.5, -1, 0.5] if y0 < y1 else [0.5, 0.8, 1.2, 1.6]
    curves = []
    for rise, fall in product(leaving, arriving):
        first = (x0 + reach, y0 + rise * STOREY)
        second = (x1 - side * min(abs(reach), STOREY / 2), y1 + fall * STOREY)
        tip = towards(target, second, RADIUS) if y1 else (x1 - side * 9, 0)
        curves.append([source, first, second, tip])
    return curves
