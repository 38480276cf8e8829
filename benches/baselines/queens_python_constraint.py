"""Lists N-Queens with a rule for each pair of rows. Usage: queens_python_constraint.py N [MODULE]

MODULE is `constraint`, which is python-constraint 2, or `ferz.constraint`.
"""

import sys
import time
from collections.abc import Callable
from importlib import import_module
from itertools import combinations


def safe_at(distance: int) -> Callable[[int, int], bool]:
    return lambda one, other: one != other and abs(one - other) != distance


if __name__ == "__main__":
    n, module = int(sys.argv[1]), import_module(sys.argv[2] if sys.argv[2:] else "constraint")
    start = time.perf_counter()
    problem = module.Problem()
    problem.addVariables(range(n), range(n))
    for upper, lower in combinations(range(n), 2):
        problem.addConstraint(safe_at(lower - upper), (upper, lower))
    print(len(problem.getSolutions()))
    print(f"seconds: {time.perf_counter() - start}", file=sys.stderr)
