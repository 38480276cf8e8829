"""What questions answer with."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar, overload

from . import _engine
from ._engine import Constraint, Expr, ModelError
from ._grid import Grid
from ._statement import Statement
from ._values import Uncopied
from ._variables import Choice, IntVar, Variable

T = TypeVar("T")


class Stats(NamedTuple):
    """The work of a search. Only the textbook strategies count `checks`; no solution beats `bound`."""

    engine: str
    solutions: int
    nodes: int
    failures: int
    checks: int | None
    bound: int | None
    seconds: float


class Stopped(Exception):
    """A limit has ended a search. `partial` is what it had found, such as the best solution or the count so far."""

    def __init__(self, reason: str, partial: Any = None, stats: Stats | None = None) -> None:
        super().__init__(reason)
        self.partial = partial
        self.stats = stats


class Hint(NamedTuple):
    """One step. `places` and `removes` are pairs of a variable and a value, and `deductions` say the same in words."""

    deductions: list[str]
    rules: list[str]
    text: str
    technique: str
    reason: str
    cost: int
    places: list[tuple[Variable, Any]]
    removes: list[tuple[Variable, Any]]

    def __str__(self) -> str:
        return self.text.rstrip()


class Grade(NamedTuple):
    """How hard a puzzle is: `easy`, `medium`, `hard` or `fiendish`, and a number that tells finer."""

    difficulty: str
    score: float


class Diagnosis(NamedTuple):
    """Why a model has no solution, and what would give it one. It prints as a short report."""

    text: str
    families: dict[str, list[str]]
    """The conflict's rules by the patterns of their names, which have `*` where the names differ."""
    conflict: list[str]
    to_drop: list[str]
    """Rules without which there is a solution."""
    is_fewest: bool
    """Whether it is proved that no fewer would do."""

    def __str__(self) -> str:
        return self.text


def drawn(model: Statement) -> _engine.Picture:
    return model.picture._native if model.picture else _engine.Picture.constraint_graph(model._native)


class Solution(Uncopied, Mapping[str, Any]):
    """Each variable's value by its name. A variable, an expression, or a list, grid or dict of them is a key too."""

    def __init__(
        self, model: Statement, native: _engine.Solution, clues: Sequence[tuple[_engine.Term, int]], size: int
    ) -> None:
        self._model = model
        self._native = native
        self._clues = clues
        self._size = size

    def __reduce__(self) -> tuple[Any, ...]:
        """It is pickled as a plain dict, as its variables belong to this process."""
        return dict, (dict(self),)

    @overload
    def __getitem__(self, key: str | Choice[Any]) -> Any: ...
    @overload
    def __getitem__(self, key: Expr) -> int: ...
    @overload
    def __getitem__(self, key: Grid[Any]) -> Grid[Any]: ...
    @overload
    def __getitem__(self, key: dict[T, Any]) -> dict[T, Any]: ...
    @overload
    def __getitem__(self, key: Iterable[Any]) -> Any: ...
    def __getitem__(self, key: object) -> Any:
        if isinstance(key, list) and (plain := self._native.values_of_each(key, IntVar)) is not None:
            return plain
        if isinstance(key, str):
            key = self._model._by_name()[key]
        if isinstance(key, Variable):
            return key._decode(self._native.values([key._handle])[0])
        if isinstance(key, Expr):
            [value] = self._native.values([key._term])
            return bool(value) if isinstance(key, Constraint) else value
        if isinstance(key, Grid):
            return Grid(map(self.__getitem__, key.rows()))
        if isinstance(key, dict):
            return {name: self[part] for name, part in key.items()}
        if isinstance(key, Iterable):
            return [self[part] for part in key]
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        return (variable.name for variable in self._model._variables[: self._size])

    def __len__(self) -> int:
        return self._size

    def differences(self, other: Solution) -> dict[str, tuple[Any, Any]]:
        """The name of each variable that has another value in `other`, with its value here and there."""
        return {name: (value, other[name]) for name, value in self.items() if value != other[name]}

    def __repr__(self) -> str:
        return f"Solution({dict(self)!r})"

    def __str__(self) -> str:
        """Its picture in box-drawing characters, or else `name = value` lines."""
        if self._model.picture is None:
            return "\n".join(_engine.printable(f"{name} = {value}") for name, value in self.items())
        return self._model.picture._native.draw(self._native, self._clues, False).rstrip("\n")

    def svg(self) -> str:
        """Its picture, or else its constraint graph."""
        return drawn(self._model).draw(self._native, self._clues, True)

    def _repr_svg_(self) -> str | None:
        try:
            return self.svg()
        except ModelError:
            # It is too large to draw, so a notebook shows its text.
            return None


class Uniqueness(NamedTuple):
    """A solution and another one, as far as there are any. It is true if there is exactly one."""

    first: Solution | None = None
    second: Solution | None = None

    def __bool__(self) -> bool:
        return self.first is not None and self.second is None


class HeatMap:
    """A picture whose parts are as strong as the share of the solutions that show them. It prints as text."""

    def __init__(self, svg: str, text: str) -> None:
        self._svg = svg
        self._text = text

    def svg(self) -> str:
        return self._svg

    _repr_svg_ = svg

    def __str__(self) -> str:
        return self._text.rstrip("\n")


class Page:
    """The explorer's page for one problem. A notebook plays it inline."""

    def __init__(self, html: str) -> None:
        self.html = html

    def save(self, path: str | os.PathLike[str]) -> None:
        with open(path, "w", encoding="utf-8") as file:
            file.write(self.html)

    def _repr_html_(self) -> str:
        import html

        return f'<iframe title="Ferz search explorer" sandbox="allow-scripts" style="width: 100%; height: 820px; border: 0" srcdoc="{html.escape(self.html)}"></iframe>'
