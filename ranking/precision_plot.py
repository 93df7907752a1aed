"""The layout of a plot of precision against the number of tips."""

from collections.abc import Sequence
from typing import Any

LEFT, RIGHT, TOP, BOTTOM = 44, 470, 12, 182


def precision_plot(curves: dict[str, Sequence[float | None]]) -> dict[str, Any]:
    """`curves` holds precision in percent at 1, 2, ... for each named line."""
    depth = max(map(len, curves.values()))
    lowest = min((value for curve in curves.values() for value in curve if value is not None), default=0)
    floor = 50 if lowest >= 50 else 0

    def x(k: int) -> int:
        return round(LEFT + (RIGHT - LEFT) * (k - 1) / (depth - 1))

    def y(value: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (value - floor) / (100 - floor))

    return {
        "left": LEFT,
        "right": RIGHT,
        "columns": [(k, x(k)) for k in range(1, depth + 1)],
        "levels": [(value, y(value)) for value in range(floor, 101, (100 - floor) // 5)],
        "lines": [
            (name, [(x(k), y(value)) for k, value in enumerate(curve, 1) if value is not None])
            for name, curve in curves.items()
        ],
    }
