"""Times the stating of a model, with no search. Usage: stating.py ferz|cp-sat constraints|sum"""

import sys
import time
from typing import Any

VARIABLES, CONSTRAINTS = 20_000, 200_000
library, work = sys.argv[1:]
model: Any
if library == "ferz":
    import ferz

    model = ferz.Model()
    x, require = model.int_vars("x", VARIABLES, range(100)), model.require
else:
    cp_model: Any = __import__("ortools.sat.python.cp_model", fromlist=["CpModel"])
    model = cp_model.CpModel()
    x, require = [model.new_int_var(0, 99, f"x{index}") for index in range(VARIABLES)], model.add

start = time.process_time()
if work == "sum":
    require(sum(x) <= 1000)
    require(sum((index % 7 + 1) * term for index, term in enumerate(x)) >= 100)
else:
    for index in range(CONSTRAINTS // 2):
        a, b, c = x[index % VARIABLES], x[(7 * index + 1) % VARIABLES], x[(13 * index + 2) % VARIABLES]
        require(a + 2 * b <= c + 150)
        require(a != b + index % 5)
print(f"seconds: {time.process_time() - start:.6f}", file=sys.stderr)
