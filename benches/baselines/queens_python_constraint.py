"""Counts N-Queens with python-constraint: a rule for each pair of rows. Usage: queens_python_constraint.py N"""

import sys
from collections.abc import Callable
from itertools import combinations

from constraint import Problem  # type: ignore[import-not-found, import-untyped, unused-ignore]


def safe_at(distance: int) -> Callable[[int, int], bool]:
    return lambda one, other: one != other and abs(one - other) != distance


def count(n: int) -> int:
    problem = Problem()
    problem.addVariables(range(n), range(n))
    for upper, lower in combinations(range(n), 2):
        problem.addConstraint(safe_at(lower - upper), (upper, lower))
    return sum(1 for _ in problem.getSolutionIter())


if __name__ == "__main__":
    print(count(int(sys.argv[1])))
