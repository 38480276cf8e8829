"""Asks `import ferz` about the loops around N x N cells. Usage: loops_ferz.py N count|tally|sample THREADS"""

import sys
import time

import ferz

if __name__ == "__main__":
    n, question, threads = int(sys.argv[1]), sys.argv[2], int(sys.argv[3])
    start = time.perf_counter()
    model = ferz.Model()
    model.require(model.fences("fence", n, n).single_loop())
    if question == "count":
        print(model.count(threads=threads))
    elif question == "tally":
        print(model.tally(threads=threads))
    else:
        print(model.sample(1, threads=threads))
    print(f"seconds: {time.perf_counter() - start}", file=sys.stderr)
