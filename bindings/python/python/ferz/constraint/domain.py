"""Variables and their values."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .._engine import printable


class Variable:
    """An optional wrapper for a name, since any hashable object may be a variable."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return printable(self.name)


Unassigned = Variable("Unassigned")
"""Stands for the value of a variable that has none yet."""


class Domain(list[Any]):
    """A list of values, some of which a search may hide for a while."""

    def __init__(self, set: Iterable[Any]) -> None:
        super().__init__(set)
        self._hidden: list[Any] = []
        self._states: list[int] = []

    def hideValue(self, value: Any) -> None:
        """Takes a value out until the latest saved state is popped."""
        self.remove(value)
        self._hidden.append(value)

    def pushState(self) -> None:
        self._states.append(len(self._hidden))

    def popState(self) -> None:
        """Brings back the values that were hidden since the matching `pushState`."""
        self._reveal(self._states.pop())

    def resetState(self) -> None:
        """Brings back every hidden value."""
        self._reveal(0)
        self._states.clear()

    def _reveal(self, kept: int) -> None:
        self.extend(self._hidden[kept:])
        del self._hidden[kept:]
