"""The bundled puzzles. Each reads what the command of the same name does, and can be given further rules."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any

from . import _engine
from ._grid import Cell, Grid
from ._lists import VariableList
from ._model import ClueSymmetry, Difficulty, Model
from ._picture import Picture


class Puzzle(Model):
    """A bundled model, with its picture and its clues. Its Booleans and its named values are plain integers."""

    def __init__(self, kind: str, text: str) -> None:
        title, native, picture, clues, rows, remark = _engine.read_bundled(kind, text)
        if remark:
            warnings.warn(remark, stacklevel=3)
        super().__init__(title)
        self._native = native
        self.picture = picture and Picture._of(picture)
        self._adopt()
        self.clues = {self._variables[position]: value for position, value in clues}
        self.grid: Grid[Any] = Grid(rows).map(self._variables.__getitem__)
        """The variables that make up an answer: a grid of them, or else a single row."""
        self.variables: list[Any] = VariableList(self.grid)


def queens(n: int, placed: Iterable[Cell] = ()) -> Puzzle:
    """The variables are the column of each row's queen."""
    return Puzzle("queens", " ".join([str(n), *(f"{row},{column}" for row, column in placed)]))


def sudoku(puzzle: str | Iterable[Iterable[int]]) -> Puzzle:
    """From text in any common layout, or from rows with 0 for a blank."""
    return Puzzle("sudoku", puzzle if isinstance(puzzle, str) else "\n".join(" ".join(map(str, row)) for row in puzzle))


def sudoku_variant(text: str) -> Puzzle:
    """From the text format, or a link of the Interactive Sudoku Solver, f-puzzles or SudokuPad."""
    return Puzzle("sudoku-variant", text)


def needless_clues(text: str) -> list[str]:
    """The givens and the rules of a Sudoku or a variant of which any one can go. It must have one solution."""
    return _engine.needless_clues(text)


def nonogram(text: str) -> Puzzle:
    return Puzzle("nonogram", text)


def colouring(text: str) -> Puzzle:
    """The fewest colours for a list of named edges, or a DIMACS graph."""
    return Puzzle("colour", text)


def cryptarithm(equation: str) -> Puzzle:
    return Puzzle("cryptarithm", equation)


def csp(text: str) -> Puzzle:
    """A typed problem."""
    return Puzzle("csp", text)


def zebra() -> Puzzle:
    return Puzzle("zebra", "")


def golomb(marks: int) -> Puzzle:
    return Puzzle("golomb", str(marks))


def langford(n: int) -> Puzzle:
    return Puzzle("langford", str(n))


def magic_square(n: int) -> Puzzle:
    return Puzzle("magic-square", str(n))


def knights_tour(n: int) -> Puzzle:
    return Puzzle("knights-tour", str(n))


def pentominoes(board: str) -> Puzzle:
    """The board has `#` for each cell and `.` for each hole."""
    return Puzzle("tiling", board)


def pencil(genre: str, text: str) -> Puzzle:
    """A pencil puzzle, such as a `"slitherlink"`, from its text or its puzz.link address."""
    return Puzzle(genre, text)


def generate_pencil(
    genre: str,
    size: Cell = (10, 10),
    seed: int = 0,
    difficulty: Difficulty | None = None,
    clue_symmetry: ClueSymmetry = "none",
) -> str:
    """The text of a new pencil puzzle with one solution."""
    return _engine.generate_pencil(genre, size, seed, difficulty, clue_symmetry)
