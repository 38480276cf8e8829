"""The solvers. All of them hand the problem to the engine, unless a constraint needs to be searched in Python."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ._backtracking import backtrack
from ._compiled import Compiled, Overdrawn, Unsuited, first, first_without_tables
from .constraints import Applied, Assignments, Domains

if TYPE_CHECKING:
    from random import Random

ByVariable = dict[Any, Applied]


class Solver:
    """The base of all solvers. `vconstraints` has, for each variable, the constraints that it is in."""

    requires_pickling = False

    def getSolution(self, domains: Domains, constraints: Applied, vconstraints: ByVariable) -> Assignments | None:
        raise NotImplementedError(f"{type(self).__name__} is an abstract class")

    def getSolutions(self, domains: Domains, constraints: Applied, vconstraints: ByVariable) -> list[Assignments]:
        raise NotImplementedError(f"{type(self).__name__} provides only a single solution")

    def getSolutionIter(
        self, domains: Domains, constraints: Applied, vconstraints: ByVariable
    ) -> Iterator[Assignments]:
        raise NotImplementedError(f"{type(self).__name__} doesn't provide iteration")


def _solutions(
    domains: Domains, constraints: Applied, vconstraints: ByVariable, forwardcheck: bool, is_lazy: bool
) -> Iterator[Assignments]:
    try:
        return itertools.chain.from_iterable(Compiled(domains, constraints).batches(is_lazy))
    except Unsuited:
        return backtrack(domains, vconstraints, forwardcheck)


def _is_same(one: object, other: object) -> bool:
    """Values come from the domains as they are, but for those of a range. Not all can be compared."""
    return one is other or (type(one) is type(other) is int and one == other)


class _CompleteSolver(Solver):
    def __init__(self, forwardcheck: bool = True) -> None:
        self._forwardcheck = forwardcheck

    def getSolution(self, domains: Domains, constraints: Applied, vconstraints: ByVariable) -> Assignments | None:
        try:
            return first(domains, constraints)
        except Unsuited:
            return next(backtrack(domains, vconstraints, self._forwardcheck), None)

    def getSolutions(self, domains: Domains, constraints: Applied, vconstraints: ByVariable) -> list[Assignments]:
        return list(_solutions(domains, constraints, vconstraints, self._forwardcheck, is_lazy=False))

    def getSolutionIter(
        self, domains: Domains, constraints: Applied, vconstraints: ByVariable
    ) -> Iterator[Assignments]:
        early = None
        with contextlib.suppress(Overdrawn, Unsuited):
            if (early := first_without_tables(domains, constraints)) is None:
                return
            yield dict(early)
        for solution in _solutions(domains, constraints, vconstraints, self._forwardcheck, is_lazy=True):
            if early is not None and all(_is_same(value, solution[name]) for name, value in early.items()):
                early = None
            else:
                yield solution


class BacktrackingSolver(_CompleteSolver):
    """Finds any or all solutions. `forwardcheck` is passed on to constraint classes of your own."""


class OptimizedBacktrackingSolver(_CompleteSolver):
    """The same as `BacktrackingSolver`, and the default."""


class RecursiveBacktrackingSolver(_CompleteSolver):
    """The same as `BacktrackingSolver`."""


class MinConflictsSolver(Solver):
    """Finds one solution, or gives up after about `steps` tries for each variable. `rand` makes it repeatable."""

    def __init__(self, steps: int = 1000, rand: Random | None = None) -> None:
        self._steps, self._rand = steps, rand

    def getSolution(self, domains: Domains, constraints: Applied, vconstraints: ByVariable) -> Assignments | None:
        import random

        try:
            seed = (self._rand or random).getrandbits(63)
            return first(domains, constraints, seed, (max(0, self._steps) + 1) * len(domains))
        except Unsuited:
            return next(backtrack(domains, vconstraints, True), None)


class ParallelSolver(Solver):
    """Finds all solutions. In `process_mode` it refuses functions, though it starts no process."""

    def __init__(self, process_mode: bool = False) -> None:
        self.requires_pickling = process_mode

    def getSolution(self, domains: Domains, constraints: Applied, vconstraints: ByVariable) -> Assignments | None:
        raise NotImplementedError(f"{type(self).__name__} only provides all solutions")

    def getSolutions(self, domains: Domains, constraints: Applied, vconstraints: ByVariable) -> list[Assignments]:
        return list(_solutions(domains, constraints, vconstraints, False, is_lazy=False))
