"""What `timed.rs` does, through `import ferz`. Usage: timed.py QUESTION KIND < PUZZLE"""

import sys
import time

import ferz

# The draws of a sample, and the puzzles that are generated, as in `table.py`.
DRAWS, PUZZLES = 100, 10


def answer(question: str, kind: str, text: str) -> int:
    if question == "generate":
        return len([ferz.models.generate_pencil(kind, (int(text), int(text)), seed) for seed in range(PUZZLES)])
    puzzle = ferz.models.Puzzle(kind, text)
    variables = puzzle.variables
    match question:
        case "one" | "best":
            solution = puzzle.solve(threads=1)
            return int(solution is not None and bool(solution[variables]))
        case "unique":
            return int(puzzle.is_unique(threads=1))
        case "list":
            return sum(bool(solution[variables]) for solution in puzzle.solutions())
        case "count":
            return puzzle.count(threads=1)
        case "tally":
            return sum(map(len, puzzle.tally(threads=1).values()))
        case "sample":
            return len([solution[variables] for solution in puzzle.sample(DRAWS, threads=1)])
        case "explain":
            diagnosis = puzzle.diagnose(threads=1)
            return len(diagnosis.conflict) if diagnosis else 0
        case "hint":
            return int(next(puzzle.hints(threads=1), None) is not None)
    raise SystemExit(f"{question} is no question")


if __name__ == "__main__":
    given, start = sys.stdin.read(), time.perf_counter()
    print(answer(sys.argv[1], sys.argv[2], given))
    print(f"seconds: {time.perf_counter() - start:.6f}", file=sys.stderr)
