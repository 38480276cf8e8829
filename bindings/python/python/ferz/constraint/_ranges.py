"""Domains that stay a `range`, as listing them would take long or could not be done."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from typing import Any, TypeGuard

from .._engine import MAX_LISTED, ModelError
from .constraints import Applied, FunctionConstraint, _Membership, _Rule
from .domain import Domain
from .parser import Formula

MAX_NARROW = 100_000


def is_wide(domain: object) -> TypeGuard[range]:
    # `len` overflows on a vast range.
    return isinstance(domain, range) and abs(domain.step) == 1 and bool(domain[MAX_NARROW:])


def as_list(name: Hashable, domain: Domain | range) -> Domain:
    if not isinstance(domain, range):
        return domain
    if domain[MAX_LISTED:]:
        raise ModelError(f"the values of {name!r:.60} would have to be listed, and the limit is {MAX_LISTED}")
    return Domain(domain)


def needing_lists(domains: Mapping[Any, Domain | range], constraints: Applied) -> Iterator[Hashable]:
    """The variables of the constraints that go through their values. A function can do without, if more slowly."""
    for constraint, variables in constraints:
        call = type(constraint).__call__
        if isinstance(constraint, Formula) or (call is _Rule.__call__ and not isinstance(constraint, _Membership)):
            continue
        for name in variables:
            if call is not FunctionConstraint.__call__ or not domains[name][MAX_LISTED:]:
                yield name


class Themselves(Mapping[int, Any]):
    """What the codes of a wide range stand for."""

    def __init__(self, values: range) -> None:
        self.range = values

    def __getitem__(self, code: int) -> int:
        if code not in self.range:
            raise KeyError(code)
        return code

    def __iter__(self) -> Iterator[int]:
        return iter(self.range)

    def __len__(self) -> int:
        return len(self.range)
