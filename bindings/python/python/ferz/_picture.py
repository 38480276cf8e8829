"""What to draw of a model."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Iterable, Mapping
from typing import Literal

from . import _engine
from ._engine import expression, truth
from ._expressions import Condition, Operand
from ._grid import Cell, Grid

Spot = tuple[Operand, Operand]
Mark = Literal["wall", "shade", "white circle", "black circle", "dot", "lamp", "star", "queen"]


def _spot(spot: Spot) -> tuple[_engine.Term | int, _engine.Term | int]:
    row, column = spot
    return expression(row)._term, expression(column)._term


def _when(when: Condition | None) -> _engine.Term | int | None:
    return None if when is None else truth(when)._term


class Picture:
    """A board for `Model.picture`. A row or a column may be an expression, and `when` shows a thing only where it holds."""

    def __init__(
        self, height: int, width: int, ruling: Literal["lines", "chequered", "dots", "none"] = "lines"
    ) -> None:
        self._native = _engine.Picture(height, width, ruling)

    def __copy__(self) -> Picture:
        return copy.deepcopy(self)

    @classmethod
    def _of(cls, native: _engine.Picture) -> Picture:
        picture = cls(0, 0)
        picture._native = native
        return picture

    @classmethod
    def graph(cls, colours: Mapping[Hashable, Operand], edges: Iterable[tuple[Hashable, Hashable]]) -> Picture:
        """A graph whose nodes are coloured by numbers."""
        positions = {node: position for position, node in enumerate(colours)}
        nodes = [(str(node), expression(colour)._term) for node, colour in colours.items()]
        return cls._of(_engine.Picture.graph(nodes, [(positions[one], positions[other]) for one, other in edges]))

    def mark(self, spot: Spot, mark: Mark, when: Condition | None = None) -> None:
        self._native.mark(_spot(spot), mark, _when(when))

    def text(self, spot: Spot, text: object, when: Condition | None = None) -> None:
        self._native.text(_spot(spot), str(text), _when(when))

    def number(self, spot: Spot, value: Operand, when: Condition | None = None) -> None:
        self._native.number(_spot(spot), expression(value)._term, _when(when))

    def tint(self, spot: Spot, value: Operand, when: Condition | None = None) -> None:
        """Colours a cell. Equal values give equal colours."""
        self._native.tint(_spot(spot), expression(value)._term, _when(when))

    def line(
        self,
        start: Spot,
        end: Spot,
        stroke: Literal["path", "guide", "tube", "fence", "border"] = "path",
        when: Condition | None = None,
    ) -> None:
        """A fence or a border joins the top left corners of two cells, and the other strokes their middles."""
        self._native.line(_spot(start), _spot(end), stroke, _when(when))

    def regions(self, labels: Grid[Operand]) -> None:
        """A border between each two cells whose labels differ."""
        for cell, (row, column) in labels.adjacent_pairs():
            end = (row + 1, column) if cell[0] == row else (row, column + 1)
            self.line((row, column), end, "border", expression(labels[cell]) != labels[row, column])

    def cage(self, cells: Iterable[Cell]) -> None:
        """A dashed outline."""
        self._native.cage(list(cells))
