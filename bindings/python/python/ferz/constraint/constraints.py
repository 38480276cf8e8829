"""The constraints. The engine takes the built-in ones whole; calling one is for searches that run in Python."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Container, Hashable, Sequence
from typing import Any

from .domain import Domain, Unassigned

Variables = Sequence[Hashable]
Domains = dict[Any, Domain]
Assignments = dict[Any, Any]
Applied = list[tuple["Constraint", Variables]]
"""Constraints, each with its variables."""

DECIMALS = 10


class Constraint:
    """The base of all constraints. A subclass overrides `__call__`."""

    def __call__(
        self, variables: Variables, domains: Domains, assignments: Assignments, forwardcheck: bool = False
    ) -> bool:
        """Whether the assignments so far leave the constraint unbroken. With `forwardcheck` it may hide values."""
        return True

    def preProcess(
        self, variables: Variables, domains: Domains, constraints: Applied, vconstraints: dict[Any, Applied]
    ) -> None:
        """Runs before the search. A constraint on one variable shrinks its domain, and drops out."""
        if len(variables) != 1:
            return
        [variable] = variables
        kept = []
        has_raised = False
        for value in list(domains[variable]):
            try:
                if not self(variables, domains, {variable: value}):
                    continue
            except Exception:
                # Another constraint may rule the value out, so the search decides.
                has_raised = True
            kept.append(value)
        domains[variable][:] = kept
        if not has_raised:
            self._drop_out(variables, constraints, vconstraints)

    def _drop_out(self, variables: Variables, constraints: Applied, vconstraints: dict[Any, Applied]) -> None:
        constraints.remove((self, variables))
        for variable in set(variables):
            vconstraints[variable].remove((self, variables))

    def forwardCheck(
        self, variables: Variables, domains: Domains, assignments: Assignments, _unassigned: object = Unassigned
    ) -> bool:
        """If just one variable is unassigned, hides its values that break the constraint. Tells whether any is left."""
        unassigned = {variable for variable in variables if variable not in assignments}
        return len(unassigned) != 1 or self._filter(unassigned.pop(), variables, domains, assignments)

    def _filter(self, variable: Hashable, variables: Variables, domains: Domains, assignments: Assignments) -> bool:
        for value in list(domains[variable]):
            assignments[variable] = value
            if not self(variables, domains, assignments):
                domains[variable].hideValue(value)
        assignments.pop(variable, None)
        return bool(domains[variable])


class FunctionConstraint(Constraint):
    """A function of the variables' values. Unless `assigned`, it may also be given `Unassigned`."""

    def __init__(self, func: Callable[..., object], assigned: bool = True) -> None:
        self._func = func
        self._assigned = assigned

    def __call__(
        self,
        variables: Variables,
        domains: Domains,
        assignments: Assignments,
        forwardcheck: bool = False,
        _unassigned: object = Unassigned,
    ) -> bool:
        values = [assignments.get(variable, _unassigned) for variable in variables]
        if all(variable in assignments for variable in variables):
            return bool(self._func(*values))
        return (self._assigned or bool(self._func(*values))) and (
            not forwardcheck or self.forwardCheck(variables, domains, assignments)
        )


class _Rule(Constraint):
    """A built-in constraint, which can tell from some of its values that it is broken."""

    _max_filtered = math.inf
    """With more unassigned variables than this, a forward check costs more than it saves."""

    def _scope(self, variables: Variables) -> Variables:
        return variables

    def preProcess(
        self, variables: Variables, domains: Domains, constraints: Applied, vconstraints: dict[Any, Applied]
    ) -> None:
        if set(self._scope(variables)) == set(variables):
            super().preProcess(variables, domains, constraints, vconstraints)

    def _may_hold(self, known: list[Any], domains: list[Domain]) -> bool:
        """`known` has `Unassigned` where a variable is. With none such, this is whether it holds."""
        raise NotImplementedError

    def __call__(
        self, variables: Variables, domains: Domains, assignments: Assignments, forwardcheck: bool = False
    ) -> bool:
        scope = self._scope(variables)
        known = [assignments.get(variable, Unassigned) for variable in scope]
        if not self._may_hold(known, [domains.get(variable, Domain(())) for variable in scope]):
            return False
        unassigned = [variable for variable in scope if variable not in assignments]
        if not forwardcheck or len(unassigned) > self._max_filtered:
            return True
        return all(self._filter(variable, variables, domains, assignments) for variable in unassigned)


def _assigned(known: list[Any]) -> list[Any]:
    return [value for value in known if value is not Unassigned]


class AllDifferentConstraint(_Rule):
    """No two values are equal."""

    def _may_hold(self, known: list[Any], domains: list[Domain]) -> bool:
        values = _assigned(known)
        return len(set(values)) == len(values)


class AllEqualConstraint(_Rule):
    """All the values are equal."""

    def _may_hold(self, known: list[Any], domains: list[Domain]) -> bool:
        values = _assigned(known)
        return all(value == values[0] for value in values[1:])


class _Membership(_Rule):
    """At least `n` values, or exactly so many, are in the set or else out of it. With no `n`, all are."""

    _wanted = True

    def __init__(self, set: Container[Any], n: int | None, exact: bool) -> None:
        self._set, self._n, self._exact = set, n, exact

    def preProcess(
        self, variables: Variables, domains: Domains, constraints: Applied, vconstraints: dict[Any, Applied]
    ) -> None:
        if self._n is None:
            for variable in variables:
                domains[variable][:] = filter(self._counts, domains[variable])
            self._drop_out(variables, constraints, vconstraints)
        else:
            super().preProcess(variables, domains, constraints, vconstraints)

    def _counts(self, value: object) -> bool:
        return (value in self._set) == self._wanted

    def _may_hold(self, known: list[Any], domains: list[Domain]) -> bool:
        values = _assigned(known)
        needed = len(known) if self._n is None else self._n
        found = sum(map(self._counts, values))
        return found + len(known) - len(values) >= needed and not (self._exact and found > needed)


class InSetConstraint(_Membership):
    """Every value is in the set."""

    def __init__(self, set: Container[Any]) -> None:
        super().__init__(set, None, False)


class NotInSetConstraint(_Membership):
    """No value is in the set."""

    _wanted = False

    def __init__(self, set: Container[Any]) -> None:
        super().__init__(set, None, False)


class SomeInSetConstraint(_Membership):
    """At least `n` values are in the set, or if `exact` just so many."""

    def __init__(self, set: Container[Any], n: int = 1, exact: bool = False) -> None:
        super().__init__(set, n, exact)


class SomeNotInSetConstraint(_Membership):
    """At least `n` values are not in the set, or if `exact` just so many."""

    _wanted = False

    def __init__(self, set: Container[Any], n: int = 1, exact: bool = False) -> None:
        super().__init__(set, n, exact)


class _Total(_Rule):
    """A sum or a product, compared with a number or with another variable."""

    _compare: Callable[[Any, Any], Any]
    _max_filtered = 8
    _is_product = False
    _rounds = True
    """Whether a total that is a float is rounded to `DECIMALS` places before it is compared."""
    _multipliers: Sequence[Any] | None = None
    _limit: Any = None
    _own: Variables | None = None
    """The variables that it names itself, with its target last."""

    def _scope(self, variables: Variables) -> Variables:
        return variables if self._own is None else self._own

    def _weights(self, count: int) -> list[Any]:
        """Those of a sum's variables, when its target has been moved to the same side."""
        weights = [*(self._multipliers or [1] * count)][:count]
        return weights if self._own is None else [*weights[:-1], -1]

    def _holds(self, values: Sequence[Any]) -> Any:
        """The values may be expressions, and then so is the result."""
        terms, limit = (values, self._limit) if self._own is None else (values[:-1], values[-1])
        if self._multipliers:
            terms = [term * multiplier for term, multiplier in zip(terms, self._multipliers)]
        # `sum` compensates for rounding in some versions of Python and not in others.
        total = 1 if self._is_product else 0
        for term in terms:
            total = total * term if self._is_product else total + term
        if self._rounds and isinstance(total, float):
            total = round(total, DECIMALS)
        return self._compare(total, limit)

    def _may_hold(self, known: list[Any], domains: list[Domain]) -> bool:
        if all(value is not Unassigned for value in known):
            return bool(self._holds(known))
        if not all(domains):
            return True
        ends = [
            (float(min(domain)), float(max(domain))) if value is Unassigned else (float(value),) * 2
            for value, domain in zip(known, domains)
        ]
        least, most = (float(self._limit),) * 2 if self._own is None else ends.pop()
        combine = operator.mul if self._is_product else operator.add
        low = high = float(self._is_product)
        magnitude = max(abs(least), abs(most))
        for weight, own in zip(map(float, self._weights(len(known))), ends):
            corners = [combine(total, weight * end) for total in (low, high) for end in own]
            low, high = min(corners), max(corners)
            magnitude += 0 if self._is_product else abs(weight) * max(map(abs, own))
        # These bounds are worked out in floats, and the total itself may be rounded.
        slack = 1e-6 * magnitude + 10**-DECIMALS
        is_too_high = self._compare is not operator.ge and low > most + slack
        is_too_low = self._compare is not operator.le and high < least - slack
        return not (is_too_high or is_too_low)


class ExactSumConstraint(_Total):
    """The values, each times its multiplier if there are any, add up to `exactsum`."""

    def __init__(self, exactsum: float, multipliers: Sequence[float] | None = None) -> None:
        self._compare, self._limit, self._multipliers = operator.eq, exactsum, multipliers


class MinSumConstraint(_Total):
    """The values, each times its multiplier if there are any, add up to at least `minsum`."""

    def __init__(self, minsum: float, multipliers: Sequence[float] | None = None) -> None:
        self._compare, self._limit, self._multipliers = operator.ge, minsum, multipliers


class MaxSumConstraint(_Total):
    """The values, each times its multiplier if there are any, add up to at most `maxsum`."""

    def __init__(self, maxsum: float, multipliers: Sequence[float] | None = None) -> None:
        self._compare, self._limit, self._multipliers = operator.le, maxsum, multipliers


class ExactProdConstraint(_Total):
    """The product of the values is `exactprod`."""

    def __init__(self, exactprod: float) -> None:
        self._compare, self._limit, self._is_product = operator.eq, exactprod, True


class MinProdConstraint(_Total):
    """The product of the values is at least `minprod`."""

    def __init__(self, minprod: float) -> None:
        self._compare, self._limit, self._is_product = operator.ge, minprod, True


class MaxProdConstraint(_Total):
    """The product of the values is at most `maxprod`."""

    def __init__(self, maxprod: float) -> None:
        self._compare, self._limit, self._is_product = operator.le, maxprod, True


class _VariableSum(_Total):
    def __init__(self, target_var: Hashable, sum_vars: Variables, multipliers: Sequence[float] | None = None) -> None:
        if multipliers and (len(multipliers) != len(sum_vars) + 1 or multipliers[-1] != 1):
            raise AssertionError("there is a multiplier for each of sum_vars, and then a 1 for the target")
        self.target_var, self.sum_vars = target_var, sum_vars
        self._own, self._multipliers = [*sum_vars, target_var], multipliers


class VariableExactSumConstraint(_VariableSum):
    """`sum_vars` add up to `target_var`."""

    _compare = staticmethod(operator.eq)


class VariableMinSumConstraint(_VariableSum):
    """`sum_vars` add up to at least `target_var`."""

    _compare = staticmethod(operator.ge)


class VariableMaxSumConstraint(_VariableSum):
    """`sum_vars` add up to at most `target_var`."""

    _compare = staticmethod(operator.le)


class _VariableProduct(_Total):
    def __init__(self, target_var: Hashable, product_vars: Variables) -> None:
        self.target_var, self.product_vars = target_var, product_vars
        self._own, self._is_product = [*product_vars, target_var], True


class VariableExactProdConstraint(_VariableProduct):
    """The product of `product_vars` is `target_var`."""

    _compare = staticmethod(operator.eq)


class VariableMinProdConstraint(_VariableProduct):
    """The product of `product_vars` is at least `target_var`."""

    _compare = staticmethod(operator.ge)
    _rounds = False


class VariableMaxProdConstraint(_VariableProduct):
    """The product of `product_vars` is at most `target_var`."""

    _compare = staticmethod(operator.le)
    _rounds = False
