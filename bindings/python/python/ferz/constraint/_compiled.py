"""A problem as a model of the engine's."""

from __future__ import annotations

import contextlib
import copy
import itertools
import math
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from numbers import Integral, Rational
from typing import Any

from .. import _engine, _functions, _globals
from .._engine import Constraint as Rule
from .._engine import expression
from .._expressions import Condition
from .._model import Model
from .._variables import IntVar
from ._arithmetic import MAX_EXACT, Inexact, Translation
from ._ranges import Themselves
from .constraints import (
    DECIMALS,
    AllDifferentConstraint,
    AllEqualConstraint,
    Applied,
    Assignments,
    Constraint,
    Domains,
    FunctionConstraint,
    Variables,
    _Membership,
    _Rule,
    _Total,
)
from .parser import Formula

FIRST_CODE = 2**40
"""A smaller integer stands for itself in the engine. Other values are numbered from here."""
BATCH = 4096
MAX_EAGER = 200_000
"""If the functions have more combinations of values than this in all, one solution is first sought without tables."""
_WHOLE: Any = (int, Integral)
"""NumPy's integers are `Integral`, which is slow to test for."""
_PRECISE: Any = (float, Rational, Decimal)
"""The numbers whose arithmetic is at least as precise as a float's."""


class Unsuited(Exception):
    """The problem is better searched in Python, where its constraints can judge partial assignments."""


class Overdrawn(BaseException):
    """A search without tables has called the functions so often that tables are the better buy."""


class Column:
    """A variable: the engine's own, and the value that each of its codes stands for."""

    def __init__(self, model: Model, position: int, values: Sequence[Any], codes: dict[Hashable, int]) -> None:
        self.meanings: Mapping[int, Any]
        if isinstance(values, range):
            self.meanings = Themselves(values)
            self.is_comparable = max(abs(values[0]), abs(values[-1])) < FIRST_CODE
            self.is_integer = True
            self.variable: IntVar = model.int_var(str(position), values)
            return
        self.meanings = {code: value for value in values if (code := _code(value, codes)) is not None}
        self.is_comparable = len(self.meanings) == len(values)
        """Whether equal codes, here and in any other such column, mean equal values."""
        self.is_integer = self.is_comparable and all(
            isinstance(value, _WHOLE) and code == value for code, value in self.meanings.items()
        )
        if not self.is_comparable:
            self.meanings = dict(enumerate(values))
        self.variable = model.int_var(str(position), self.meanings)

    def extremes(self) -> Iterable[Any]:
        """Values among which are its least and its greatest."""
        return self.variable._bounds if self.is_integer else self.meanings.values()


def _code(value: Any, codes: dict[Hashable, int]) -> int | None:
    try:
        # Python hashes a number as the integer that it equals, but for -1.
        whole = -1 if value == -1 else hash(value)
        if abs(whole) < FIRST_CODE and value == whole:
            return whole
        return codes.setdefault(value, FIRST_CODE + len(codes))
    except (TypeError, ValueError):
        return None


def _roughly(constraint: _Rule, columns: list[Column]) -> Rule | None:
    """Bounds in integers that a sum of fractions obeys however it is rounded, for the engine to prune by."""
    if not isinstance(constraint, _Total) or constraint._is_product:
        return None
    weights = constraint._weights(len(columns))
    numbers = [constraint._limit or 0, *weights, *(value for column in columns for value in column.extremes())]
    if not all(isinstance(number, _PRECISE) and abs(number) < 2**40 for number in numbers):
        return None
    limit = float(numbers[0])
    weights = list(map(float, weights))
    sizes = [float(max(map(abs, column.extremes()))) for column in columns]
    scale = 2**40 / (1 + abs(limit) + sum(abs(weight) * max(size, 1) for weight, size in zip(weights, sizes)))
    total = expression(-round(limit * scale))
    slack = 2 + len(columns) + math.ceil(scale / 10**DECIMALS)
    for column, weight, size in zip(columns, weights, sizes):
        if column.is_integer:
            total += round(weight * scale) * column.variable
            slack += int(size)
        else:
            total += sum(
                round(weight * float(value) * scale) * (column.variable == code)
                for code, value in column.meanings.items()
            )
    return _functions.all(
        [constraint._compare is operator.ge or total <= slack, constraint._compare is operator.le or total >= -slack]
    )


class Compiled:
    """With an `allowance` of calls, the search calls the functions for the values that it meets, and nothing is tabulated."""

    def __init__(self, domains: Domains, constraints: Applied, allowance: int | None = None) -> None:
        self.model = Model()
        self.allowance = allowance
        codes: dict[Hashable, int] = {}
        self.columns = {
            name: Column(self.model, position, values, codes) for position, (name, values) in enumerate(domains.items())
        }
        self.suspects: dict[int, tuple[Callable[..., object], Variables]] = {}
        """The functions that have raised an exception for some values."""
        blank = copy.copy(self.model._native)
        try:
            self.state(constraints, translates=True)
        except _engine.ModelError:
            # The engine bounds some formulas less tightly, and refuses one that might overflow by its own reckoning.
            self.model._native = blank
            self.state(constraints, translates=False)

    def state(self, constraints: Applied, translates: bool) -> None:
        self.model.require(self.rule(constraint, variables, translates) for constraint, variables in constraints)
        # A plan checks the model, and searches nothing yet.
        self.model.plan("one")

    def rule(self, constraint: Constraint, variables: Variables, translates: bool) -> Condition:
        if type(constraint).__call__ is FunctionConstraint.__call__ and isinstance(constraint, FunctionConstraint):
            if translates and isinstance(constraint, Formula):
                columns = dict(zip(constraint.names, (self.columns[variable] for variable in variables)))
                integers = {name: column.variable for name, column in columns.items() if column.is_integer}
                translation = Translation(integers, columns, lambda name: 0 not in columns[name].meanings)
                with contextlib.suppress(Inexact, RecursionError):
                    return translation.condition(constraint.tree)
            return self.function(constraint._func, variables, needs_table=not constraint._assigned)
        if type(constraint).__call__ is not _Rule.__call__ or not isinstance(constraint, _Rule):
            raise Unsuited
        scope = constraint._scope(variables)
        operands = [self.columns[variable] for variable in scope]
        try:
            return self.built_in(constraint, operands)
        except (Inexact, TypeError):
            bounds = _roughly(constraint, operands)
            exactly = self.function(lambda *values: constraint._may_hold(list(values), []), scope, bounds is None)
            return exactly if bounds is None else bounds & exactly

    def built_in(self, constraint: _Rule, columns: list[Column]) -> Condition:
        terms = [column.variable for column in columns]
        if isinstance(constraint, _Membership):
            tests = [
                column.variable.is_in(code for code, value in column.meanings.items() if constraint._counts(value))
                for column in columns
            ]
            found = expression(sum(tests))
            needed = len(tests) if constraint._n is None else constraint._n
            return found == needed if constraint._exact else found >= needed
        are_integers = all(column.is_integer for column in columns)
        are_comparable = are_integers or all(column.is_comparable for column in columns)
        if isinstance(constraint, AllDifferentConstraint) and are_comparable:
            return _globals.all_different(terms)
        if isinstance(constraint, AllEqualConstraint) and are_comparable:
            return _functions.all(one == other for one, other in zip(terms, terms[1:]))
        if isinstance(constraint, _Total) and are_integers:
            given: list[Any] = [constraint._limit or 0, *(constraint._multipliers or ())]
            if not all(isinstance(number, _WHOLE) for number in given):
                raise Inexact
            numbers = list(map(int, given))
            sizes = [max(1, *map(abs, term._bounds)) for term in terms]
            reach = (math.prod if constraint._is_product else sum)(sizes) * max(1, *map(abs, numbers[1:] or [1]))
            if reach + abs(numbers[0]) < MAX_EXACT:
                result: Condition = constraint._holds(terms)
                return result
        raise Inexact

    def function(self, function: Callable[..., object], variables: Variables, needs_table: bool) -> Condition:
        """Values that raise an exception pass for now: other constraints may rule them out, as guards do."""
        distinct = list(dict.fromkeys(variables))
        columns = [self.columns[variable] for variable in distinct]
        places = [distinct.index(variable) for variable in variables]
        test = (
            function
            if len(distinct) == len(variables)
            else lambda *values: function(*(values[place] for place in places))
        )
        handles = [column.variable._handle for column in columns]
        meanings = [column.meanings for column in columns]

        def passes(*values: object) -> bool:
            try:
                return bool(test(*values))
            except Exception:
                self.suspects[id(passes)] = test, distinct
                return True

        def passes_codes(codes: list[int]) -> bool:
            if self.allowance is not None:
                self.allowance -= 1
                if self.allowance < 0:
                    raise Overdrawn
            return passes(*map(operator.getitem, meanings, codes))

        if not columns:
            return passes()
        is_large = math.prod(map(len, meanings)) > _functions.MAX_TABULATED
        if is_large and needs_table:
            raise Unsuited
        if is_large or self.allowance is not None:
            return Rule(_engine.call_back(handles, passes_codes))
        verdicts = itertools.starmap(passes, itertools.product(*(column.meanings.values() for column in columns)))
        allowed = list(itertools.compress(itertools.product(*(column.meanings for column in columns)), verdicts))
        return Rule(_engine.constrain("table", [handles], allowed))

    def checked(self, solution: Assignments) -> Assignments:
        """Raises what a function raises for a solution that no other constraint rules out."""
        for function, variables in self.suspects.values():
            function(*(solution[variable] for variable in variables))
        return solution

    def first(self, seed: int, node_limit: int | None) -> Assignments | None:
        settings: dict[str, object] = {"seed": seed, "node_limit": node_limit}
        if self.allowance is not None:
            # The other engines would tabulate the functions themselves.
            settings |= {"engine": "general", "node_limit": min(self.allowance // 8, node_limit or self.allowance)}
        found, (stop, _) = _engine.Question(self.model._native, [], settings).solve()
        if found is None and stop is not None and self.allowance is not None:
            raise Overdrawn
        if found is None:
            return None
        codes = found.values([column.variable._handle for column in self.columns.values()])
        return self.checked({name: column.meanings[code] for (name, column), code in zip(self.columns.items(), codes)})

    def batches(self, is_lazy: bool) -> Iterator[list[Assignments]]:
        stream = _engine.Question(self.model._native, [], {}).stream("any", True)
        stream.set_columns(
            [
                (name, column.variable._handle, None if isinstance(column.meanings, Themselves) else column.meanings)
                for name, column in self.columns.items()
            ]
        )
        while batch := stream.next_dictionaries(1 if is_lazy else BATCH):
            yield list(map(self.checked, batch)) if self.suspects else batch
        reason, _ = stream.report() or (None, None)
        if reason is not None:
            raise _engine.ModelError(reason)


def first_without_tables(
    domains: Domains, constraints: Applied, seed: int = 0, node_limit: int | None = None
) -> Assignments | None:
    """One solution, for at most a quarter of the calls that the tables would take. Otherwise it raises `Overdrawn`."""
    sizes = (
        math.prod(len(domains[name][: _functions.MAX_TABULATED + 1]) for name in set(variables))
        for constraint, variables in constraints
        if isinstance(constraint, FunctionConstraint)
    )
    calls = sum(size for size in sizes if size <= _functions.MAX_TABULATED)
    if calls <= MAX_EAGER:
        raise Overdrawn
    return Compiled(domains, constraints, calls // 4).first(seed, node_limit)


def first(domains: Domains, constraints: Applied, seed: int = 0, node_limit: int | None = None) -> Assignments | None:
    with contextlib.suppress(Overdrawn):
        return first_without_tables(domains, constraints, seed, node_limit)
    return Compiled(domains, constraints).first(seed, node_limit)
