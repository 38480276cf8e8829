"""Rectangles of variables, or of anything else."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar, overload

from . import _engine
from ._engine import Constraint, Expr
from ._expressions import Condition
from ._globals import connected, regions
from ._lists import VariableList, no_comparison
from ._variables import Variable

T = TypeVar("T", covariant=True)
U = TypeVar("U")
Cell = tuple[int, int]

SIDES = [(-1, 0), (0, -1), (0, 1), (1, 0)]
SIDES_AND_CORNERS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]


class Grid(Generic[T]):
    """Indexed as `grid[row, column]`. One slice gives a list, and two a grid. Iterating gives the cells, row by row."""

    def __init__(self, rows: Iterable[Iterable[T]]) -> None:
        self._rows = [list(row) for row in rows]
        self.height = len(self._rows)
        self.width = len(self._rows[0]) if self._rows else 0
        for number, row in enumerate(self._rows):
            if len(row) != self.width:
                raise ValueError(f"row {number} has {len(row)} cells, and row 0 has {self.width}")
        self._has_variables = any(isinstance(cell, (Expr, Variable, VariableList)) for cell in self)

    def _list(self, items: Iterable[U]) -> list[U]:
        return VariableList(items) if self._has_variables else list(items)

    @overload
    def __getitem__(self, key: Cell) -> T: ...
    @overload
    def __getitem__(self, key: int | tuple[int, slice] | tuple[slice, int]) -> list[T]: ...
    @overload
    def __getitem__(self, key: slice | tuple[slice, slice]) -> Grid[T]: ...
    def __getitem__(self, key: int | slice | tuple[int | slice, int | slice]) -> T | list[T] | Grid[T]:
        rows, columns = key if isinstance(key, tuple) else (key, slice(None))
        if not isinstance(rows, slice):
            return self._list(self._rows[rows][columns]) if isinstance(columns, slice) else self._rows[rows][columns]
        if isinstance(columns, slice):
            return Grid(row[columns] for row in self._rows[rows])
        return self._list(row[columns] for row in self._rows[rows])

    def __iter__(self) -> Iterator[T]:
        return (cell for row in self._rows for cell in row)

    def __len__(self) -> int:
        return self.height * self.width

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Grid) and (other.height, other.width) == (self.height, self.width):
            return self._rows == other._rows
        if self._has_variables:
            no_comparison(other)
        return NotImplemented

    def __repr__(self) -> str:
        return f"Grid({self._rows!r})"

    def __str__(self) -> str:
        words = self.map(str).map(_engine.printable)
        width = max(map(len, words), default=0)
        return "\n".join(" ".join(word.rjust(width) for word in row) for row in words._rows)

    def rows(self) -> list[list[T]]:
        return self._list(map(self._list, self._rows))

    def columns(self) -> list[list[T]]:
        return self._list(self[:, column] for column in range(self.width))

    def main_diagonals(self) -> list[list[T]]:
        """From the top left, and from the top right."""
        steps = range(min(self.height, self.width))
        left = self._list(self[step, step] for step in steps)
        right = self._list(self[step, -1 - step] for step in steps)
        return self._list([left, right])

    def blocks(self, height: int, width: int) -> list[Grid[T]]:
        """The grid cut into blocks, as Sudoku's boxes."""
        return self._list(
            self[top : top + height, left : left + width]
            for top in range(0, self.height, height)
            for left in range(0, self.width, width)
        )

    def windows(self, height: int, width: int) -> list[Grid[T]]:
        """Every block of this size, overlapping."""
        return self._list(
            self[top : top + height, left : left + width]
            for top in range(self.height - height + 1)
            for left in range(self.width - width + 1)
        )

    def positions(self) -> list[Cell]:
        return [(row, column) for row in range(self.height) for column in range(self.width)]

    def items(self) -> list[tuple[Cell, T]]:
        return list(zip(self.positions(), self))

    def map(self, change: Callable[[T], U]) -> Grid[U]:
        return Grid(map(change, row) for row in self._rows)

    def at_offsets(self, cell: Cell, offsets: Iterable[Cell]) -> list[T]:
        """The cells at each `(down, right)` from `cell`, leaving out those off the grid."""
        places = ((cell[0] + down, cell[1] + right) for down, right in offsets)
        return self._list(
            self[row, column] for row, column in places if 0 <= row < self.height and 0 <= column < self.width
        )

    def sight(self, cell: Cell, direction: Cell) -> list[T]:
        """The cells from `cell` to the edge, by steps of `(down, right)`, without `cell` itself."""
        down, right = direction
        reach = max(self.height, self.width) if down or right else 0
        return self.at_offsets(cell, ((step * down, step * right) for step in range(1, reach + 1)))

    def neighbours(self, cell: Cell, diagonal: bool = False) -> list[T]:
        """The cells that share a side with `cell`, or if `diagonal` a corner too."""
        return self.at_offsets(cell, SIDES_AND_CORNERS if diagonal else SIDES)

    def adjacent_pairs(self) -> list[tuple[Cell, Cell]]:
        """The positions of each two cells that share a side."""
        cells = self.positions()
        pairs = (((row, column), other) for row, column in cells for other in ((row, column + 1), (row + 1, column)))
        return [(cell, other) for cell, other in pairs if other[0] < self.height and other[1] < self.width]

    def groups(self, joined: Callable[[Cell, Cell], object]) -> Grid[int]:
        """For each cell the number of its group, from 0 in reading order.

        Two cells that share a side are in one group if `joined` is true of their positions, the earlier one first.
        """
        return Grid(_engine.groups(self.height, self.width, {pair for pair in self.adjacent_pairs() if joined(*pair)}))

    def _edge(self, pair: tuple[Cell, Cell]) -> tuple[int, int]:
        return pair[0][0] * self.width + pair[0][1], pair[1][0] * self.width + pair[1][1]

    def connected(self: Grid[Any], joined: Callable[[Cell, Cell], Condition] | None = None) -> Constraint:
        """The cells that hold are connected by their sides, or there are none. `joined` tells which sides count."""
        if joined is None:
            return connected(self, map(self._edge, self.adjacent_pairs()))
        return connected(self, [(*self._edge(pair), joined(*pair)) for pair in self.adjacent_pairs()])

    def region_sizes(self: Grid[Any], joined: Callable[[Cell, Cell], Condition]) -> Constraint:
        """Each cell is the size of its region, where neighbours are in one region exactly when `joined` holds."""
        return regions(self, [(*self._edge(pair), joined(*pair)) for pair in self.adjacent_pairs()])

    def placements(self, shape: Iterable[Cell], turn: bool = True, flip: bool = True) -> list[list[Cell]]:
        """Every way to lay `shape` on the cells of this grid of plain values that are true."""
        return _engine.placements(list(shape), self.map(bool).rows(), turn, flip)
