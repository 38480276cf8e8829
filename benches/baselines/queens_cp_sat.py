"""Counts N-Queens with OR-Tools CP-SAT: three offset all-different constraints. Usage: queens_cp_sat.py N"""

import sys

# The type check runs with or without OR-Tools installed.
from ortools.sat.python import cp_model  # type: ignore[import-not-found, unused-ignore]


class Counter(cp_model.CpSolverSolutionCallback):  # type: ignore[misc, unused-ignore]
    total = 0

    def on_solution_callback(self) -> None:
        self.total += 1


def count(n: int) -> int:
    model = cp_model.CpModel()
    queens = [model.new_int_var(0, n - 1, f"row{row}") for row in range(n)]
    for slope in (0, 1, -1):
        model.add_all_different([queen + slope * row for row, queen in enumerate(queens)])
    solver, counter = cp_model.CpSolver(), Counter()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    solver.solve(model, counter)
    return counter.total


if __name__ == "__main__":
    print(count(int(sys.argv[1])))
