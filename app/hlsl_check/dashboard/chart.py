"""The geometry of the bars and of the charts of progress. Lengths are percentages."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count, pairwise
from math import ceil
from typing import NamedTuple

from hlsl_check.history.status import Status
from hlsl_check.history.timeline import Point
from hlsl_check.model import Shape

# More dots than this would run together.
_MAX_DOTS = 60
_MAX_TIME_LABELS = 5
_COUNT_STEP = 50
_SHORTEST_SPAN = timedelta(minutes=10)


class Segment(NamedTuple):
    status: Status
    start: float
    width: float


class Tick(NamedTuple):
    position: float
    label: str
    # Which part of the label stands at the position, as SVG's `text-anchor`.
    anchor: str = "middle"


class Dot(NamedTuple):
    x: float
    y: float
    point: Point


@dataclass(frozen=True)
class Chart:
    # SVG paths in a box of 100 by 100. Each runs from edge to edge.
    complete: str
    started: str
    dots: Sequence[Dot]
    count_ticks: Sequence[Tick]
    time_ticks: Sequence[Tick]


@dataclass(frozen=True)
class ShapeChart:
    """How many functions declare each shape in full."""

    # SVG paths as in `Chart`. They break off where shapes were not measured.
    lines: Mapping[Shape, str]
    # Where each such time starts and ends.
    gaps: Sequence[tuple[float, float]]
    dots: Sequence[tuple[Shape, Dot]]
    count_ticks: Sequence[Tick]
    time_ticks: Sequence[Tick]


class _Axes:
    def __init__(self, points: Sequence[Point], until: datetime, top: int) -> None:
        self._start = points[0].at
        self._end = max(until, points[-1].at, self._start + _SHORTEST_SPAN)
        self._top = top
        # Of the points that share a place, the last counts. So a path's size has a bound.
        self.places = {self.x(point.at): point for point in points}

    def x(self, moment: datetime) -> float:
        return round(100 * ((moment - self._start) / (self._end - self._start)), 1)

    def y(self, functions: int) -> float:
        return round(100 - 100 * functions / self._top, 1)

    def stairs(self, value: Callable[[Point], int | None]) -> str:
        path: list[str] = []
        level = None
        for x, point in self.places.items():
            functions = value(point)
            if functions is None and level is not None:
                path.append(f"H{x:g}")
            elif functions is not None and functions != level:
                y = self.y(functions)
                path.append(f"M{x:g} {y:g}" if level is None else f"H{x:g}V{y:g}")
            level = functions
        return "".join(path) + ("" if level is None else "H100")

    def count_ticks(self) -> list[Tick]:
        step = _COUNT_STEP * ceil(self._top / 150)
        return [Tick(self.y(number), str(number)) for number in range(0, self._top + 1, step)]

    def time_ticks(self) -> list[Tick]:
        start, span = self._start.astimezone(UTC), self._end - self._start
        if span >= timedelta(days=2):
            return [Tick(self.x(at), label) for at, label in _day_labels(start, self._end)]
        ticks = []
        for anchor, share in (("start", 0), ("middle", 0.5), ("end", 1)):
            moment = start + span * share
            ticks.append(Tick(100 * share, f"{moment.day} {moment:%b, %H:%M}", anchor))
        return ticks


def segments(counts: Counter[Status]) -> Iterator[Segment]:
    """The filled parts of a bar."""
    start = 0.0
    for status in (Status.COMPLETE, Status.IN_REVIEW, Status.WRONG, Status.PARTIAL):
        if counts[status]:
            width = 100 * counts[status] / counts.total()
            yield Segment(status, round(start, 1), round(width, 1))
            start += width


def draw_chart(points: Sequence[Point], until: datetime) -> Chart:
    axes = _Axes(points, until, max(point.total for point in points))
    dotted = points if len(points) <= _MAX_DOTS else points[-1:]
    return Chart(
        complete=axes.stairs(lambda point: point.complete),
        started=axes.stairs(lambda point: point.started),
        dots=[Dot(axes.x(point.at), axes.y(point.complete), point) for point in dotted],
        count_ticks=axes.count_ticks(),
        time_ticks=axes.time_ticks(),
    )


def draw_shapes(points: Sequence[Point], until: datetime) -> ShapeChart | None:
    """None if shapes were never measured."""
    measured = [point for point in points if point.shapes is not None]
    if not measured:
        return None
    most = max(point.declaring(shape) or 0 for point in measured for shape in Shape)
    axes = _Axes(points, until, _COUNT_STEP * (most // _COUNT_STEP + 1))
    gaps: list[tuple[float, float]] = []
    for start, end in pairwise([*axes.places, 100]):
        if axes.places[start].shapes is None:
            is_joined = gaps and gaps[-1][1] == start
            gaps.append((gaps.pop()[0] if is_joined else start, end))
    last = measured[-1]
    return ShapeChart(
        lines={shape: axes.stairs(partial(Point.declaring, shape=shape)) for shape in Shape},
        gaps=gaps,
        # A line that has just begun has no length.
        dots=[(s, Dot(axes.x(last.at), axes.y(last.declaring(s) or 0), last)) for s in Shape],
        count_ticks=axes.count_ticks(),
        time_ticks=axes.time_ticks(),
    )


def _day_labels(start: datetime, end: datetime) -> list[tuple[datetime, str]]:
    """Midnights or firsts of a month, as close together as leaves room for the labels."""
    midnight = start.replace(hour=0, minute=0, second=0, microsecond=0)
    days = [midnight + timedelta(day) for day in range(1, (end - midnight).days + 1)]
    firsts = [day for day in days if day.day == 1]
    if len(firsts) < 3:
        spacing = ceil(len(days) / _MAX_TIME_LABELS)
        return [(day, f"{day.day} {day:%b}") for day in days[::spacing]]
    choices = (
        [day for day in firsts if (day.year * 12 + day.month - 1) % months == 0]
        for months in count(1)
        if 12 % months == 0 or months % 12 == 0
    )
    chosen = next(each for each in choices if len(each) <= _MAX_TIME_LABELS + 1)
    return [(day, f"{day:%b %Y}") for day in chosen]
