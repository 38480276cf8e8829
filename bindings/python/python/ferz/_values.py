"""Plain values: sets of integers as inclusive ranges, which may be far too large to list."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from ._engine import MAX_LISTED, ModelError

U = TypeVar("U")
Ranges = Sequence[tuple[int, int]]


class Uncopied:
    """Copying gives the object itself, as it does for a number."""

    __slots__ = ()

    def __copy__(self: U) -> U:
        return self

    def __deepcopy__(self: U, memo: object) -> U:
        return self


def size_of(ranges: Ranges) -> int:
    return sum(high - low + 1 for low, high in ranges)


def listed(ranges: Ranges) -> Sequence[int]:
    if len(ranges) == 1:
        return range(ranges[0][0], ranges[0][1] + 1)
    if size_of(ranges) > MAX_LISTED:
        raise ModelError(f"at most {MAX_LISTED} values can be listed")
    return [value for low, high in ranges for value in range(low, high + 1)]
