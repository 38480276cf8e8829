"""Expressions that no operator makes. The operators are the engine's, for speed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Union

from . import _engine
from ._engine import Constraint, Expr, expression

Operand = Union[Expr, int]
Condition = Union[Constraint, bool]


def applied(operator: str, operands: Sequence[Expr], bounds: tuple[int, int]) -> Expr:
    return Expr(_engine.apply(operator, [operand._term for operand in operands]), bounds)


def condition(operator: str, operands: Sequence[Expr]) -> Constraint:
    return Constraint(_engine.apply(operator, [operand._term for operand in operands]))


def element(values: Iterable[Operand], index: Operand) -> Expr:
    """`values[index]`, where the index is a variable. One outside 0 to `len(values) - 1` makes its comparison false."""
    entries = [expression(value) for value in values]
    bounds = [bound for entry in entries for bound in entry._bounds] or [0]
    return applied("element", [*entries, expression(index)], (min(bounds), max(bounds)))
