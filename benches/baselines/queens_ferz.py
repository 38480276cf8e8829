"""Counts N-Queens through `import ferz`, on one thread and with no symmetry. Usage: queens_ferz.py N"""

import sys
import time

import ferz

if __name__ == "__main__":
    n, start = int(sys.argv[1]), time.perf_counter()
    model = ferz.Model()
    queens = model.int_vars("queen", n, range(n))
    for slope in (0, 1, -1):
        model.require(ferz.all_different(queen + slope * row for row, queen in enumerate(queens)))
    print(model.count(threads=1))
    print(f"seconds: {time.perf_counter() - start}", file=sys.stderr)
