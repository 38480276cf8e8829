"""Plain values: integers, and sets of them as inclusive ranges, which may be far too large to list."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence

from ._engine import ModelError

MAX_VALUE = 2**62 - 1
MAX_LISTED = 10_000_000

Ranges = Sequence[tuple[int, int]]


class Uncopied:
    """Copying gives the object itself, as it does for a number."""

    __slots__ = ()

    def __copy__(self) -> object:
        return self

    def __deepcopy__(self, memo: object) -> object:
        return self


def is_bool(value: object) -> bool:
    """Whether it is Python's bool or NumPy's."""
    return isinstance(value, bool) or (getattr(value, "shape", None) == () and getattr(value, "dtype", None) == "bool")


def integer(value: object) -> int:
    if type(value) is int and -MAX_VALUE <= value <= MAX_VALUE:
        return value
    if is_bool(value):
        return 1 if value else 0
    if not hasattr(value, "__index__"):
        advice = "; scale fractions to whole numbers" if isinstance(value, float) else ""
        raise TypeError(f"expected an integer or an expression, found {type(value).__name__} {value!r:.60}{advice}")
    number = operator.index(value)
    if abs(number) > MAX_VALUE:
        raise ModelError(f"a number of {number.bit_length()} bits is past the limit of 62")
    return number


def limited(values: Iterable[object]) -> Iterator[object]:
    """The values, unless there is no end to them."""
    for count, value in enumerate(values):
        if count == MAX_LISTED:
            raise ModelError(f"at most {MAX_LISTED} values can be listed; a range with a step of 1 may have more")
        yield value


def ranges_of(values: Iterable[object]) -> Ranges:
    if isinstance(values, range) and abs(values.step) == 1:
        return [(integer(min(values[0], values[-1])), integer(max(values[0], values[-1])))] if values else []
    ranges: list[tuple[int, int]] = []
    for value in sorted(set(map(integer, limited(values)))):
        ranges.append((ranges.pop()[0] if ranges and ranges[-1][1] == value - 1 else value, value))
    return ranges


def size_of(ranges: Ranges) -> int:
    return sum(high - low + 1 for low, high in ranges)


def listed(ranges: Ranges) -> Sequence[int]:
    if len(ranges) == 1:
        return range(ranges[0][0], ranges[0][1] + 1)
    if size_of(ranges) > MAX_LISTED:
        raise ModelError(f"at most {MAX_LISTED} values can be listed")
    return [value for low, high in ranges for value in range(low, high + 1)]
