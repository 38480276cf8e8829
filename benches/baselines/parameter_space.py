"""Lists the settings of a tiled matrix kernel, as an autotuner would. Usage: parameter_space.py MODULE

MODULE is `constraint`, which is python-constraint 2, or `ferz.constraint`.
"""

import sys
import time
from importlib import import_module

PARAMETERS = {
    "block_x": [8, 16, 24, 32, 48, 64, 96, 128],
    "block_y": [1, 2, 4, 8],
    "tile_x": list(range(1, 9)),
    "tile_y": list(range(1, 9)),
    "depth": [16, 32],
    "unroll": list(range(1, 9)),
    "vector": [1, 2, 4, 8],
    "stages": [1, 2, 3],
    "padding": [0, 1],
    "shared": [0, 1],
    "prefetch": [0, 1],
    "per_core": [2, 4],
}
RULES = [
    "32 <= block_x * block_y <= 1024",
    "block_x * block_y % 32 == 0",
    "tile_x * tile_y <= 16",
    "depth % unroll == 0",
    "tile_x % vector == 0",
    "(block_x * tile_x) % depth == 0",
    "block_x * block_y * per_core <= 1024",
    "shared * stages * depth * (block_x * tile_x + block_y * tile_y + padding) <= 6144",
    "shared == 1 or padding + stages == 1",
    "prefetch == 0 or unroll * vector <= 4",
]

if __name__ == "__main__":
    module = import_module(sys.argv[1])
    start = time.perf_counter()
    problem = module.Problem()
    for name, values in PARAMETERS.items():
        problem.addVariable(name, values)
    problem.addConstraint(RULES)
    print(len(problem.getSolutions()))
    print(f"seconds: {time.perf_counter() - start}", file=sys.stderr)
