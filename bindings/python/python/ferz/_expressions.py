"""Expressions and conditions, with Python's operators and Python's meaning."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, NoReturn, Union

from . import _engine
from ._engine import ModelError, Term
from ._values import MAX_VALUE, Uncopied, integer, is_bool, ranges_of

Operand = Union["Expr", int]
Addends = tuple[int, "Made", int, "Made"]
"""Two parts of a sum, each after its weight."""
Made = Union[Term, int, Addends]


def no_truth() -> NoReturn:
    raise TypeError(
        "a variable or a constraint has no truth value until the model is solved. Pass a constraint to "
        "model.require(), or read solution[x]. Write &, | and ~ for and, or and not; (a < b) & (b < c) for a < b < c; "
        "x.is_in(values) for x in values; and ferz.all, ferz.any, ferz.min and ferz.max for the built-in functions. "
        "Compare lists and grids cell by cell"
    )


class Expr(Uncopied):
    """An integer that depends on a model's variables. Where a divisor is 0, the comparison around it is false."""

    __slots__ = ("_bounds", "_made")
    # NumPy then leaves `numpy_integer * expression` to the expression.
    __array_ufunc__ = None

    def __init__(self, made: Made, bounds: tuple[int, int]) -> None:
        self._made = made
        self._bounds = bounds

    @property
    def _term(self) -> Term | int:
        """A sum reaches the engine only when it is used, so that `sum()` takes linear time."""
        made = self._made
        if isinstance(made, tuple):
            made = self._made = _engine.added_up(made)
        return made

    # These three are most of the time that a large model takes to state, so they make no call that they can spare.
    def __add__(self, other: Operand) -> Expr:
        low, high = self._bounds
        if isinstance(other, Expr):
            least, most = other._bounds
            return Expr((1, self._made, 1, other._made), (low + least, high + most))
        number = integer(other)
        return Expr((1, self._made, 1, number), (low + number, high + number))

    def __sub__(self, other: Operand) -> Expr:
        other = expression(other)
        (low, high), (least, most) = self._bounds, other._bounds
        return Expr((1, self._made, -1, other._made), (low - most, high - least))

    def __mul__(self, other: Operand) -> Expr:
        if isinstance(other, Expr):
            corners = [a * b for a in self._bounds for b in other._bounds]
            return applied("*", [self, other], (min(corners), max(corners)))
        weight = integer(other)
        low, high = self._bounds if weight > 0 else self._bounds[::-1]
        return Expr((weight, self._made, 0, 0), (weight * low, weight * high))

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: Operand) -> Expr:
        return expression(other) - self

    def __neg__(self) -> Expr:
        return self * -1

    def __pos__(self) -> Expr:
        return self

    def __abs__(self) -> Expr:
        low, high = self._bounds
        return applied("abs", [self], (max(low, -high, 0), max(-low, high)))

    def __mod__(self, other: Operand) -> Expr:
        divisor = expression(other)
        low, high = divisor._bounds
        reach = max(-low, high)
        if self._bounds[0] >= 0 and low >= 0:
            return applied("remainder", [self, divisor], (0, max(0, high - 1)))
        # The engine's remainder has the dividend's sign, and Python's the divisor's.
        shifted = applied("remainder", [self, divisor], (-reach, reach)) + divisor
        return applied("remainder", [shifted, divisor], (min(0, low + 1), max(0, high - 1)))

    def __floordiv__(self, other: Operand) -> Expr:
        divisor = expression(other)
        reach = max(map(abs, self._bounds))
        if self._bounds[0] >= 0 and divisor._bounds[0] >= 0:
            return applied("quotient", [self, divisor], (0, reach))
        return applied("quotient", [self - self % divisor, divisor], (-reach, reach))

    def __pow__(self, other: Operand) -> Expr:
        exponent = expression(other)
        base = max(1, *map(abs, self._bounds))
        if exponent._bounds[0] < 0:
            raise ModelError("an exponent cannot be negative, as the result would be no integer")
        reach = min(base ** min(exponent._bounds[1], 64), 2 * MAX_VALUE)
        return applied("**", [self, exponent], (0 if self._bounds[0] >= 0 else -reach, reach))

    def __rmod__(self, other: Operand) -> Expr:
        return expression(other) % self

    def __rfloordiv__(self, other: Operand) -> Expr:
        return expression(other) // self

    def __rpow__(self, other: Operand) -> Expr:
        return expression(other) ** self

    def __truediv__(self, other: Operand) -> NoReturn:
        raise TypeError("/ gives fractions, and variables are integers; use //, or multiply both sides")

    __rtruediv__ = __truediv__

    def __eq__(self, other: Operand) -> Constraint:  # type: ignore[override]
        return Constraint(_engine.apply("==", (self._term, term_of(other))))

    def __ne__(self, other: Operand) -> Constraint:  # type: ignore[override]
        return Constraint(_engine.apply("!=", (self._term, term_of(other))))

    def __lt__(self, other: Operand) -> Constraint:
        return Constraint(_engine.apply("<", (self._term, term_of(other))))

    def __le__(self, other: Operand) -> Constraint:
        return Constraint(_engine.apply("<=", (self._term, term_of(other))))

    def __gt__(self, other: Operand) -> Constraint:
        return Constraint(_engine.apply("<", (term_of(other), self._term)))

    def __ge__(self, other: Operand) -> Constraint:
        return Constraint(_engine.apply("<=", (term_of(other), self._term)))

    def __and__(self, other: Condition) -> Constraint:
        """Only a constraint has it, and this says so."""
        return truth(self)

    __or__ = __xor__ = __rand__ = __ror__ = __rxor__ = __and__

    def is_in(self, values: Iterable[int]) -> Constraint:
        """It is one of `values`."""
        return Constraint(_engine.added_up((1, self._term, 0, 0)).is_in(ranges_of(values)))

    __hash__ = object.__hash__

    def __bool__(self) -> NoReturn:
        no_truth()

    def __repr__(self) -> str:
        return f"<ferz.{type(self).__name__} from {self._bounds[0]} to {self._bounds[1]}>"


class Constraint(Expr):
    """A rule for `Model.require`. It combines by `&`, `|`, `^` and `~`, and counts as 0 or 1 in arithmetic."""

    __slots__ = ()

    def __init__(self, term: Term | int) -> None:
        self._made = term
        self._bounds = (0, 1)

    def __and__(self, other: Condition) -> Constraint:
        return _Chain("all", self, truth(other))

    def __or__(self, other: Condition) -> Constraint:
        return _Chain("any", self, truth(other))

    def __xor__(self, other: Condition) -> Constraint:
        return ~self.iff(other)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def __invert__(self) -> Constraint:
        return condition("not", [self])

    def implies(self, other: Condition) -> Constraint:
        return condition("implies", [self, truth(other)])

    def iff(self, other: Condition) -> Constraint:
        return condition("iff", [self, truth(other)])

    def named(self, name: str) -> Constraint:
        """The same, with a name for explanations, hints and traces."""
        return Constraint(self._native().named(name))

    def strength(self, strength: Literal["value", "bounds", "domain"]) -> Constraint:
        """The same at a strength of propagation, where it has several."""
        return Constraint(self._native().with_strength(strength))

    def _native(self) -> Term:
        return self._term if isinstance(self._term, Term) else _engine.apply("all", [self._term])


class _Chain(Constraint):
    """`a & b` or `a | b`. Like a sum it reaches the engine when it is used, as one list however long it has grown."""

    __slots__ = ("_connective", "_parts")

    def __init__(self, connective: str, *parts: Constraint) -> None:
        self._bounds = (0, 1)
        self._connective = connective
        self._parts = parts

    def __getattr__(self, name: str) -> Term:
        """Python asks only while the slot is empty."""
        if name != "_made":
            raise AttributeError(f"a constraint has no attribute {name!r}")
        pending: list[Constraint] = [self]
        terms = []
        seen = set[int]()
        while pending:
            part = pending.pop()
            if id(part) in seen:
                continue
            seen.add(id(part))
            if isinstance(part, _Chain) and part._connective == self._connective:
                pending += part._parts[::-1]
            else:
                terms.append(part._term)
        self._made = made = _engine.apply(self._connective, terms)
        return made


Condition = Union[Constraint, bool]


def expression(value: object) -> Expr:
    if isinstance(value, Expr):
        return value
    number = integer(value)
    return Expr(number, (number, number))


def term_of(value: object) -> Term | int:
    return value._term if isinstance(value, Expr) else integer(value)


def truth(value: object) -> Constraint:
    if isinstance(value, Constraint):
        return value
    if not is_bool(value):
        raise TypeError(
            f"expected a constraint, found {value!r:.60}; & and | bind tighter than comparisons, so write (x < y) | (y < z)"
        )
    return Constraint(integer(value))


def applied(operator: str, operands: Sequence[Expr], bounds: tuple[int, int]) -> Expr:
    # Bounds past the engine's limit only need to stay past it.
    low, high = (max(-4 * MAX_VALUE, min(4 * MAX_VALUE, bound)) for bound in bounds)
    return Expr(_engine.apply(operator, [operand._term for operand in operands]), (low, high))


def condition(operator: str, operands: Sequence[Expr]) -> Constraint:
    return Constraint(_engine.apply(operator, [operand._term for operand in operands]))


def element(values: Iterable[Operand], index: Operand) -> Expr:
    """`values[index]`, where the index is a variable. One outside 0 to `len(values) - 1` makes its comparison false."""
    entries = [expression(value) for value in values]
    bounds = [bound for entry in entries for bound in entry._bounds] or [0]
    return applied("element", [*entries, expression(index)], (min(bounds), max(bounds)))
