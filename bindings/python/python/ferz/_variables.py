"""Variables: integers, Booleans and choices."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, NoReturn, TypeVar

from . import _engine
from ._engine import Constraint, Expr, ModelError, Term, expression, integer, no_truth, printable
from ._expressions import Operand, element
from ._lists import VariableList
from ._values import Ranges, Uncopied, listed

T = TypeVar("T", bound=Hashable)
V = TypeVar("V", bound="Variable")


class Codebook(Uncopied):
    """The engine's number for each value of a model's choices. It only grows, and copies of the model share it."""

    def __init__(self) -> None:
        self.codes: dict[Hashable, int] = {}
        self.values: list[Any] = []
        """The value with the code 1 comes first."""

    def extend(self, new: Iterable[Hashable]) -> None:
        for value in new:
            self.values.append(value)
            self.codes[value] = len(self.values)


class Owner(NamedTuple):
    """What a variable knows of its model."""

    native: _engine.Model
    codebook: Codebook


def _bounds(ranges: Ranges) -> tuple[int, int]:
    return (ranges[0][0], ranges[-1][1]) if ranges else (0, 0)


class Variable(Uncopied):
    """What integer variables, Boolean variables and choices have in common."""

    # The slots are the subclasses' own, as a class can have only one base with slots.
    __slots__ = ()
    _handle: Term
    _owner: Owner
    _ranges: Ranges

    @property
    def name(self) -> str:
        return self._owner.native.name(self._handle)

    @property
    def domain(self) -> Sequence[Any]:
        return self._decoded(self._ranges)

    def _encode(self, value: Any) -> int:
        return integer(value)

    def _decode(self, code: int) -> Any:
        return code

    def _decoded(self, ranges: Ranges) -> Sequence[Any]:
        return [self._decode(code) for code in listed(ranges)]

    def __repr__(self) -> str:
        return printable(self.name)


class IntVar(Variable, Expr):
    """An integer variable."""

    __slots__ = ("_handle", "_owner", "_ranges")

    def _decoded(self, ranges: Ranges) -> Sequence[int]:
        return listed(ranges)


class BoolVar(Variable, Constraint):
    """A variable that is true or false."""

    __slots__ = ("_handle", "_owner", "_ranges")

    def _decode(self, code: int) -> bool:
        return bool(code)


class Choice(Variable, Generic[T]):
    """A variable over any hashable values. It has no arithmetic, but `map` gives a number for its value."""

    __slots__ = ("_handle", "_owner", "_ranges")

    def _encode(self, value: Any) -> int:
        codes = self._owner.codebook.codes
        if isinstance(value, Expr) or value not in codes:
            raise ModelError(f"{self!r} is compared with {value!r:.60}, which is no value of any choice of its model")
        return codes[value]

    def _decode(self, code: int) -> Any:
        return self._owner.codebook.values[code - 1]

    def __eq__(self, other: T | Choice[T]) -> Constraint:  # type: ignore[override]
        return Constraint(_engine.apply("==", [self._handle, self._operand(other)]))

    def __ne__(self, other: T | Choice[T]) -> Constraint:  # type: ignore[override]
        return Constraint(_engine.apply("!=", [self._handle, self._operand(other)]))

    def _operand(self, other: object) -> Term | int:
        return other._handle if isinstance(other, Choice) else self._encode(other)

    def is_in(self, values: Iterable[T]) -> Constraint:
        return Expr(self._handle, _bounds(self._ranges)).is_in(map(self._encode, values))

    def map(self, measure: Callable[[T], Operand]) -> Expr:
        """The number that `measure` gives for its value, such as a price or a weight."""
        numbers = {code: expression(measure(self._decode(code))) for code in listed(self._ranges)}
        codes = range(min(numbers, default=1), max(numbers, default=1) + 1)
        position = Expr(self._handle, (codes[0], codes[-1])) - codes[0]
        if len(codes) > 4 * len(numbers) + 64:
            # The values of many other choices lie between its own, and would each need an entry.
            places = (place * (position == code - codes[0]) for place, code in enumerate(numbers))
            return element(numbers.values(), sum(places))
        filler = numbers.get(codes[0], 0)
        return element([numbers.get(code, filler) for code in codes], position)

    def __index__(self) -> NoReturn:
        raise TypeError(f"{self!r} is a choice, not a number; {self!r}.map(function) gives a number for its value")

    __hash__ = object.__hash__

    def __bool__(self) -> NoReturn:
        no_truth()


def _owned(blanks: Iterable[V], owner: Owner, handles: Sequence[Term], ranges: Ranges) -> list[V]:
    """A model may have millions of variables, so none is filled in by a call of its own."""
    variables = VariableList(blanks)
    for variable, handle in zip(variables, handles):
        variable._owner, variable._handle, variable._ranges = owner, handle, ranges
    return variables


def integers(owner: Owner, handles: Sequence[Term], ranges: Ranges) -> list[IntVar]:
    return _owned(map(IntVar, handles, itertools.repeat(_bounds(ranges))), owner, handles, ranges)


def booleans(owner: Owner, handles: Sequence[Term]) -> list[BoolVar]:
    return _owned(map(BoolVar, handles), owner, handles, [(0, 1)])


def choices(owner: Owner, handles: Sequence[Term], ranges: Ranges) -> list[Choice[Any]]:
    return _owned((Choice() for _ in handles), owner, handles, ranges)
