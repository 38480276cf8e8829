"""A problem: its variables, its constraints and its solver."""

from __future__ import annotations

import copy
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

from ._ranges import as_list, is_wide, needing_lists
from .constraints import Applied, Assignments, Constraint, Domains, FunctionConstraint, _Rule
from .domain import Domain
from .parser import compile_to_constraints
from .solvers import ByVariable, OptimizedBacktrackingSolver, Solver


class Problem:
    """Variables with their domains, and constraints on them."""

    def __init__(self, solver: Solver | None = None) -> None:
        self._solver = solver or OptimizedBacktrackingSolver()
        self._variables: dict[Any, Domain | range] = {}
        self._constraints: list[tuple[Constraint, Any]] = []
        self._str_constraints: list[str] = []

    def reset(self) -> None:
        """Drops every variable and constraint."""
        self._variables, self._constraints, self._str_constraints = {}, [], []

    def setSolver(self, solver: Solver) -> None:
        self._solver = solver

    def getSolver(self) -> Solver:
        return self._solver

    def addVariable(self, variable: Hashable, domain: Iterable[Any]) -> None:
        """Any hashable object is a variable, and its values are of any type."""
        if variable in self._variables:
            raise ValueError(f"Tried to insert duplicated variable {variable!r}")
        values = domain if is_wide(domain) else copy.deepcopy(domain) if isinstance(domain, Domain) else Domain(domain)
        if not values:
            raise ValueError("Domain is empty")
        self._variables[variable] = values

    def addVariables(self, variables: Iterable[Hashable], domain: Iterable[Any]) -> None:
        values = domain if isinstance(domain, (Domain, range)) else list(domain)
        for variable in variables:
            self.addVariable(variable, values)

    def addConstraint(
        self,
        constraint: Constraint | Callable[..., object] | str | list[str],
        variables: Iterable[Hashable] | None = None,
    ) -> None:
        """Adds a constraint or a function, on `variables` or else on all; or strings, which name their own."""
        texts = [constraint] if isinstance(constraint, str) else constraint
        if isinstance(texts, (list, tuple)) and all(isinstance(text, str) for text in texts):
            self._str_constraints += texts
        elif callable(constraint):
            wrapped = constraint if isinstance(constraint, Constraint) else FunctionConstraint(constraint)
            self._constraints.append((wrapped, variables))
        else:
            raise ValueError("Constraints must be instances of subclasses of the Constraint class")

    def getSolution(self) -> Assignments | None:
        """One solution, or `None`."""
        arguments = self._getArgs(self._solver.requires_pickling)
        return self._solver.getSolution(*arguments) if arguments[0] else None

    def getSolutions(self) -> list[Assignments]:
        arguments = self._getArgs(self._solver.requires_pickling)
        return self._solver.getSolutions(*arguments) if arguments[0] else []

    def getSolutionIter(self) -> Iterator[Assignments]:
        arguments = self._getArgs(self._solver.requires_pickling)
        return self._solver.getSolutionIter(*arguments) if arguments[0] else iter(())

    def getSolutionsOrderedList(self, order: list[Any] | None = None) -> list[tuple[Any, ...]]:
        """Each solution as a tuple of the values of `order`, or else of the variables as they were added."""
        keys = order or list(self._variables)
        return [tuple(map(solution.__getitem__, keys)) for solution in self.getSolutions()]

    def getSolutionsAsListDict(
        self, order: list[Any] | None = None, validate: bool = True
    ) -> tuple[list[tuple[Any, ...]], dict[tuple[Any, ...], int], int]:
        """Those tuples, each one's position, and their number. With `validate`, a repeated one is an error."""
        rows = self.getSolutionsOrderedList(order)
        positions = dict(zip(rows, range(len(rows))))
        if validate and len(positions) < len(rows):
            raise ValueError(
                f"{len(rows) - len(positions)} of the {len(rows)} solutions are duplicates; does a domain repeat a value?"
            )
        return rows, positions, len(rows)

    def _own_domains(self, constraints: Applied) -> Domains:
        """Each search gets its own, so that it leaves the problem as it was. A wide range is listed only if it must be."""
        domains: dict[Any, Any] = dict(self._variables)
        if any(isinstance(domain, range) for domain in domains.values()):
            is_own = type(self._solver).__module__ == Solver.__module__
            for name in needing_lists(domains, constraints) if is_own else self._variables:
                domains[name] = as_list(name, domains[name])
        for name, domain in domains.items():
            if isinstance(domain, Domain):
                domains[name] = domain = copy.copy(domain)
                domain._hidden, domain._states = list(domain._hidden), []
                domain.resetState()
        return domains

    def _getArgs(self, picklable: bool = False) -> tuple[Domains, Applied, ByVariable]:
        """What a solver is given, or no domains if one is left empty."""
        if picklable and any(isinstance(constraint, FunctionConstraint) for constraint, _ in self._constraints):
            raise AssertionError("ParallelSolver(process_mode=True) takes string constraints, and no functions")
        self._constraints = [
            (constraint, list(variables) if isinstance(variables, Iterator) else variables)
            for constraint, variables in self._constraints
        ]
        constraints: Applied = [(constraint, list(variables or self._variables)) for constraint, variables in self._constraints]
        constraints += [(made, scope) for made, scope, _ in compile_to_constraints(self._str_constraints, self._variables)]
        domains = self._own_domains(constraints)
        vconstraints: ByVariable = {variable: [] for variable in domains}
        for constraint, variables in constraints:
            if not variables and not constraint(variables, domains, {}):
                return {}, [], {}
            own = constraint._scope(variables) if isinstance(constraint, _Rule) else ()
            for variable in dict.fromkeys([*variables, *own]):
                vconstraints[variable].append((constraint, variables))
        for constraint, variables in list(constraints):
            if not any(isinstance(domains[variable], range) for variable in variables):
                constraint.preProcess(variables, domains, constraints, vconstraints)
        for domain in domains.values():
            if isinstance(domain, Domain):
                domain.resetState()
        return (domains, constraints, vconstraints) if all(domains.values()) else ({}, [], {})
