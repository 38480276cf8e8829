"""The unknowns of puzzles on a grid: lines between cells, and islands."""

from __future__ import annotations

from typing import TypeVar

from . import _engine, _functions
from ._engine import Constraint
from ._grid import Cell
from ._lists import VariableList
from ._values import Uncopied
from ._variables import BoolVar, Owner, booleans, integers

K = TypeVar("K")


def _flags(owner: Owner, handles: dict[K, _engine.Term]) -> dict[K, BoolVar]:
    return dict(zip(handles, booleans(owner, list(handles.values()))))


class Links(Uncopied):
    """A line's flags, from `Model.links` or `Model.fences`. Its points are cells, or for fences their top left corners."""

    def __init__(self, owner: Owner, native: _engine.Links) -> None:
        self._native = native
        self.steps = _flags(owner, {(start, end): flag for start, end, flag in native.steps()})
        """The flag that joins each two neighbouring points, the earlier point first."""

    def step(self, start: Cell, end: Cell) -> BoolVar | None:
        """The flag between two points, if they are neighbours."""
        return self.steps.get((min(start, end), max(start, end)))

    def _flags(self, *pairs: tuple[Cell, Cell]) -> list[BoolVar]:
        return VariableList(flag for pair in pairs if (flag := self.step(*pair)) is not None)

    def at(self, point: Cell) -> list[BoolVar]:
        """The flags of the up to four steps from a point."""
        row, column = point
        neighbours = (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
        return self._flags(*((point, neighbour) for neighbour in neighbours))

    def around(self, cell: Cell) -> list[BoolVar]:
        """For fences, the flags of a cell's four sides."""
        right, below, beyond = (cell[0], cell[1] + 1), (cell[0] + 1, cell[1]), (cell[0] + 1, cell[1] + 1)
        return self._flags((cell, right), (below, beyond), (cell, below), (right, beyond))

    def visits(self, point: Cell) -> Constraint:
        return _functions.any(self.at(point))

    def runs(self, start: Cell, direction: Cell, length: int) -> Constraint:
        """From a point the line runs at least `length` steps of `(down, right)`."""
        points = [
            (start[0] + step * direction[0], start[1] + step * direction[1])
            for step in range(min(length, len(self.steps)) + 1)
        ]
        flags = self._flags(*zip(points, points[1:]))
        return _functions.all([*flags, len(flags) >= length])

    def single_loop(self) -> Constraint:
        """The steps that are taken form exactly one loop."""
        return Constraint(self._native.single_loop())

    def single_path(self, start: Cell, end: Cell) -> Constraint:
        """The steps that are taken form exactly one path, between two different points."""
        return Constraint(self._native.single_path(start, end))


class Islands(Uncopied):
    """A region around each seed, from `Model.islands`. Require the rules that your puzzle has."""

    def __init__(self, owner: Owner, native: _engine.Islands, seeds: list[Cell], area: int) -> None:
        self._native = native
        islands = [native.island(number) for number in range(len(seeds))]
        self.sizes = dict(zip(seeds, integers(owner, [size for size, _ in islands], [(1, area)])))
        self.cells = {seed: _flags(owner, dict(cells)) for seed, (_, cells) in zip(seeds, islands)}
        """For each seed, a flag for each cell within its island's reach."""

    def are_whole(self) -> Constraint:
        """Each island is connected, and has its size."""
        return _functions.all(Constraint(self._native.is_whole(number)) for number in range(len(self.sizes)))

    def cover_the_land(self) -> Constraint:
        """A cell is land exactly when it is on an island."""
        return Constraint(self._native.cover_the_land())

    def lie_apart(self) -> Constraint:
        """No two islands share a side."""
        return Constraint(self._native.lie_apart())
