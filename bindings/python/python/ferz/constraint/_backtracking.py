"""The search for problems with constraint classes of the user's, which expect to be called as it goes."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

from ._ranges import as_list
from .constraints import Applied, Assignments, Constraint, Domains, Variables


def backtrack(domains: Domains, vconstraints: dict[Any, Applied], forwardcheck: bool) -> Iterator[Assignments]:
    domains = {name: as_list(name, domain) for name, domain in domains.items()}
    assignments: Assignments = {}
    suspects: dict[tuple[int, int], tuple[Constraint, Variables]] = {}

    def passes(constraint: Constraint, variables: Variables) -> bool:
        """One that raises an exception passes for now: other constraints may rule the values out, as guards do."""
        depth = len(assignments)
        try:
            return constraint(variables, domains, assignments, forwardcheck)
        except Exception:
            suspects[id(constraint), id(variables)] = constraint, variables
            # Its forward check may have been trying a value.
            while len(assignments) > depth:
                assignments.popitem()
            return True

    def survivors(variable: Hashable) -> Iterator[bool]:
        """Gives the variable each value that its constraints accept, with the other domains filtered meanwhile."""
        future = [
            domains[other] for other in domains if forwardcheck and other not in assignments and other != variable
        ]
        for value in list(domains[variable]):
            assignments[variable] = value
            for domain in future:
                domain.pushState()
            if all(passes(constraint, variables) for constraint, variables in vconstraints[variable]):
                yield True
            for domain in future:
                domain.popState()
        assignments.pop(variable, None)

    path: list[Iterator[bool]] = []
    while True:
        unassigned = [variable for variable in domains if variable not in assignments]
        if unassigned:
            path.append(survivors(min(unassigned, key=lambda own: (len(domains[own]), -len(vconstraints[own])))))
        elif all(suspect(scope, domains, assignments, forwardcheck) for suspect, scope in suspects.values()):
            yield dict(assignments)
        while path and not any(path[-1]):
            path.pop()
        if not path:
            return
