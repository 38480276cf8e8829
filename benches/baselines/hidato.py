"""Solves Hidatos as a user states them, with each number next to its successor. Usage: hidato.py ferz|cp-sat"""

import random
import sys
import time
from typing import Any

Cell = tuple[int, int]


def neighbours(cell: Cell, side: int) -> list[Cell]:
    near = ((cell[0] + down, cell[1] + across) for down in (-1, 0, 1) for across in (-1, 0, 1))
    return [other for other in near if other != cell and min(other) >= 0 and max(other) < side]


def puzzle(side: int, seed: int) -> dict[Cell, int]:
    """Three in ten of the numbers along a path, which is a snake that has been shuffled by reversing its ends."""
    draw = random.Random(seed)
    path = [(row, column if row % 2 else side - 1 - column) for row in range(side) for column in range(side)]
    for _ in range(200 * len(path)):
        cut = path.index(draw.choice(neighbours(path[0], side)))
        path[:cut] = reversed(path[:cut])
        if draw.random() < 0.5:
            path.reverse()
    return {cell: number for number, cell in enumerate(path, 1) if number in (1, len(path)) or draw.random() < 0.3}


def by_ferz(side: int, clues: dict[Cell, int]) -> dict[Cell, int]:
    model = library.Model()
    grid = model.int_grid("cell", side, side, range(1, side * side + 1))
    cells = [(row, column) for row in range(side) for column in range(side)]
    model.require(library.all_different(grid))
    model.require(grid[cell] == number for cell, number in clues.items())
    for cell in cells:
        goes_on = library.any(grid[other] == grid[cell] + 1 for other in neighbours(cell, side))
        model.require((grid[cell] == side * side) | goes_on)
    solution = model.solve(threads=1)
    return {cell: solution[grid[cell]] for cell in cells}


def by_cp_sat(side: int, clues: dict[Cell, int]) -> dict[Cell, int]:
    model = library.CpModel()
    grid = {(row, column): model.new_int_var(1, side * side, "") for row in range(side) for column in range(side)}
    model.add_all_different(grid.values())
    for cell, number in clues.items():
        model.add(grid[cell] == number)
    for cell, own in grid.items():
        options = [own == side * side, *(grid[other] == own + 1 for other in neighbours(cell, side))]
        flags = [model.new_bool_var("") for _ in options]
        for option, flag in zip(options, flags):
            model.add(option).only_enforce_if(flag)
        model.add_bool_or(flags)
    solver = library.CpSolver()
    solver.parameters.num_workers = 1
    solver.solve(model)
    return {cell: solver.value(own) for cell, own in grid.items()}


is_ours = sys.argv[1] == "ferz"
library: Any = __import__("ferz" if is_ours else "ortools.sat.python.cp_model", fromlist=["*"])
puzzles = [(side, puzzle(side, seed)) for side in (8, 10) for seed in range(100, 104)]
start = time.process_time()
answers = [(by_ferz if is_ours else by_cp_sat)(side, clues) for side, clues in puzzles]
print(f"seconds: {time.process_time() - start:.6f}", file=sys.stderr)
for (side, clues), answer in zip(puzzles, answers):
    path = sorted(answer, key=answer.__getitem__)
    print(clues.items() <= answer.items() and all(b in neighbours(a, side) for a, b in zip(path, path[1:])))
