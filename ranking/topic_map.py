"""The layout of a song's topic map: topics on a ring, and each sentence drawn towards its topics."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from ranking.models import Run, Tip

WIDTH, HEIGHT = 520, 270
RING = (160, 92)
MARKER = 21  # the least distance between two tips' markers
GOLDEN_ANGLE = 2.39996


@dataclass(frozen=True)
class Island:
    x: int
    y: int
    radius: int
    words: list[str]
    label_x: int
    label_y: int
    anchor: str


@dataclass(frozen=True)
class Marker:
    x: int
    y: int
    tip: Tip
    place: int


@dataclass(frozen=True)
class TopicMap:
    islands: list[Island]
    dots: str  # an SVG path
    markers: list[Marker]
    width: int = WIDTH
    height: int = HEIGHT


def topic_map(run: Run, tips: Sequence[Tip]) -> TopicMap | None:
    """None for a song too small to have topics."""
    if not any(topic["words"] for topic in run.topics):
        return None
    islands = [_island(topic, 2 * math.pi * number / len(run.topics)) for number, topic in enumerate(run.topics)]
    centres = np.array([(island.x, island.y) for island in islands])
    spots = {entry["fingerprint"]: np.array(entry["candidate"]["topics"]) @ centres for entry in run.pool}
    dots = [_along_spiral(spot, number % 40, 3) for number, spot in enumerate(spots.values())]
    markers: list[Marker] = []
    for place, tip in enumerate(tips, 1):
        if tip.fingerprint in spots:
            nearby = (_along_spiral(spots[tip.fingerprint], step, 8) for step in count())
            x, y = next(spot for spot in nearby if all(math.dist(spot, (m.x, m.y)) >= MARKER for m in markers))
            markers.append(Marker(x, y, tip, place))
    return TopicMap(islands, "".join(f"M{x} {y}h0" for x, y in dots), markers)


def _island(topic: Mapping, angle: float) -> Island:
    across, down = math.sin(angle), -math.cos(angle)
    x, y = round(WIDTH / 2 + RING[0] * across), round(HEIGHT / 2 + RING[1] * down)
    radius = round(min(70 * math.sqrt(topic["share"]), 30))
    if abs(across) < 0.3:
        return Island(x, y, radius, topic["words"], x, round(y + (radius + 8) * down + 4), "middle")
    side = 1 if across > 0 else -1
    return Island(x, y, radius, topic["words"][:2], x + side * (radius + 5), y + 4, "start" if side > 0 else "end")


def _along_spiral(centre: np.ndarray, step: int, spacing: float) -> tuple[int, int]:
    """Points that spread evenly outwards from `centre`, as a sunflower's seeds do."""
    distance, angle = spacing * math.sqrt(step), step * GOLDEN_ANGLE
    return round(centre[0] + distance * math.cos(angle)), round(centre[1] + distance * math.sin(angle))
