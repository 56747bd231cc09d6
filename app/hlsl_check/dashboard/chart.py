"""The geometry of the bars and of the chart of progress. Lengths are percentages."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from math import ceil
from typing import NamedTuple

from hlsl_check.history.entries import Point
from hlsl_check.history.status import Status

# More dots than this would run together.
_MAX_DOTS = 60
_MAX_TIME_LABELS = 5
_SHORTEST_SPAN = timedelta(minutes=10)


class Segment(NamedTuple):
    status: Status
    start: float
    width: float


class Tick(NamedTuple):
    position: float
    label: str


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


def segments(counts: Counter[Status]) -> Iterator[Segment]:
    """The filled parts of a bar."""
    start = 0.0
    for status in (Status.COMPLETE, Status.IN_REVIEW, Status.WRONG, Status.PARTIAL):
        if counts[status]:
            width = 100 * counts[status] / counts.total()
            yield Segment(status, round(start, 1), round(width, 1))
            start += width


def draw_chart(points: Sequence[Point], until: datetime) -> Chart:
    start = points[0].at
    end = max(until, points[-1].at, start + _SHORTEST_SPAN)
    top = max(point.total for point in points)

    def x(moment: datetime) -> float:
        return round(100 * ((moment - start) / (end - start)), 1)

    def y(functions: int) -> float:
        return round(100 - 100 * functions / top, 1)

    # Of the points that share a place, the last counts. So a path's size has a bound.
    places = {x(point.at): point for point in points}
    dotted = points if len(points) <= _MAX_DOTS else points[-1:]
    step = 50 * ceil(top / 250)
    return Chart(
        complete=_stairs((at, y(point.complete)) for at, point in places.items()),
        started=_stairs((at, y(point.started)) for at, point in places.items()),
        dots=[Dot(x(point.at), y(point.complete), point) for point in dotted],
        count_ticks=[Tick(y(number), str(number)) for number in range(0, top + 1, step)],
        time_ticks=[Tick(x(moment), label) for moment, label in _time_labels(start, end)],
    )


def _stairs(corners: Iterable[tuple[float, float]]) -> str:
    path: list[str] = []
    level = None
    for x, y in corners:
        if y != level:
            path.append(f"H{x:g}V{y:g}" if path else f"M{x:g} {y:g}")
            level = y
    return "".join(path) + "H100"


def _time_labels(start: datetime, end: datetime) -> list[tuple[datetime, str]]:
    """Times, midnights or firsts of a month, as close together as leaves room for the labels."""
    start = start.astimezone(UTC)
    if end - start < timedelta(days=2):
        moments = (start + (end - start) * share for share in (0, 0.5, 1))
        return [(moment, f"{moment.day} {moment:%b, %H:%M}") for moment in moments]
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
