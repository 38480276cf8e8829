"""The counterparts of Python's built-in functions, and Python's own functions as constraints."""

from __future__ import annotations

import builtins
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from . import _engine
from ._engine import Constraint, Expr, ModelError, expression, truth
from ._expressions import Condition, Operand, applied, condition
from ._values import listed, size_of
from ._variables import Choice, Variable

MAX_TABULATED = 20_000
"""A function is tried on every combination of its variables' values if there are at most this many."""


def all(conditions: Iterable[Condition]) -> Constraint:
    """Every one of `conditions` holds."""
    return condition("all", [truth(part) for part in conditions])


def any(conditions: Iterable[Condition]) -> Constraint:
    """At least one of `conditions` holds."""
    return condition("any", [truth(part) for part in conditions])


def _extremum(
    name: str, pick: Callable[[Iterable[int]], int], arguments: Sequence[Operand | Iterable[Operand]]
) -> Expr:
    given = arguments[0] if len(arguments) == 1 and isinstance(arguments[0], Iterable) else arguments
    terms = [expression(term) for term in given]
    if not terms:
        raise ModelError(f"{name} needs at least one term")
    return applied(name, terms, (pick(term._bounds[0] for term in terms), pick(term._bounds[1] for term in terms)))


def min(*terms: Operand | Iterable[Operand]) -> Expr:
    """The least of several terms, or of one iterable of them."""
    return _extremum("min", builtins.min, terms)


def max(*terms: Operand | Iterable[Operand]) -> Expr:
    """The greatest of several terms, or of one iterable of them."""
    return _extremum("max", builtins.max, terms)


def predicate(test: Callable[..., object], *terms: Expr | Choice[Any]) -> Constraint:
    """`test` is true of the values of `terms`, which it is given as its arguments.

    Over variables with at most 20,000 combinations of values it is called now, once for each, and is then as fast as a
    built-in constraint. Otherwise the search calls it, on one thread, whenever all but one of the terms are known.
    It must always give the same answer for the same values.
    """
    variables = list({id(term): term for term in terms if isinstance(term, Variable)}.values())
    is_plain = len(variables) == len(terms) > 0
    if is_plain and math.prod(size_of(variable._ranges) for variable in variables) <= MAX_TABULATED:
        codes = [listed(variable._ranges) for variable in variables]
        values = [list(map(variable._decode, own)) for variable, own in zip(variables, codes)]
        allowed = itertools.compress(itertools.product(*codes), itertools.starmap(test, itertools.product(*values)))
        made = _engine.constrain("table", [[variable._handle for variable in variables]], list(allowed))
    else:
        decoders = [term._decode if isinstance(term, Variable) else int for term in terms]
        handles = [term._handle if isinstance(term, Variable) else expression(term)._term for term in terms]
        made = _engine.call_back(handles, lambda codes: test(*(decode(code) for decode, code in zip(decoders, codes))))
    name = getattr(test, "__name__", "<lambda>").replace("<lambda>", "predicate")
    return Constraint(made).named(f"{name}({', '.join(variable.name for variable in variables)})")
