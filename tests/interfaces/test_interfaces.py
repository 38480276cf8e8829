"""The library, the command line and Python give the same answers by the same plans.

It needs the `ferz` package, and `ferz` and the example `ask` on the PATH.
"""

import itertools
import json
import random
import re
import subprocess
import textwrap
from pathlib import Path

import ferz
import pytest

PENCIL = Path(__file__).parents[1] / "fixtures/pencil"
QUESTIONS = ("one", "unique", "all", "count", "tally", "candidates", "sample", "best")


def typed_problem(seed):
    draw = random.Random(seed)
    names = list("ABCDEFG"[: draw.randint(3, 7)])
    lines = [f"{name} in 1..{draw.randint(2, 5)}" for name in names]
    for _ in range(draw.randint(1, 6)):
        a, b, c = draw.sample(names, 3)
        rules = [f"{a} != {b}", f"{a} < {b}", f"all_different({a}, {b}, {c})", f"{a} + {b} = {c} + {draw.randint(0, 3)}"]
        lines.append(draw.choice([*rules, f"{a} * {b} + {c} <= {draw.randint(3, 12)}", f"{a} = 1 or {b} > {c}"]))
    if seed % 4 == 0:
        lines.append(f"maximise {names[0]} + 2 * {names[1]} - {names[2]}")
    return "csp", "\n".join(lines)


PUZZLES = [
    *map(typed_problem, range(24)),
    ("sudoku", "1..4.4...1..4..1"),
    ("sudoku", "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"),
    *((genre, (PENCIL / f"{genre}.txt").read_text()) for genre in ("fillomino", "shikaku", "slitherlink")),
]


def from_library(kind, text):
    return json.loads(subprocess.run(["ask", kind], input=text, capture_output=True, text=True, check=True).stdout)


def from_python(kind, text):
    puzzle = ferz.models.Puzzle(kind, text)

    def values(solution):
        return solution and solution[puzzle.variables]

    def by_name(left):
        return left and {name: list(domain) for name, domain in left.items()}

    return {
        "tally": {name: {str(int(value)): n for value, n in counts.items()} for name, counts in puzzle.tally().items()},
        "candidates": by_name(puzzle.candidates()),
        "sample": list(map(values, puzzle.sample(4, seed=7))),
        "solve": values(puzzle.solve()),
        "unique": [values(solution) for solution in puzzle.unique() if solution],
        "all": list(map(values, puzzle.solutions())),
        "count": puzzle.count(),
        "count up to 3": puzzle.count(limit=3),
        "random": values(puzzle.random(seed=7)),
        "explain": puzzle.explain(),
        "hints": [hint.rules for hint in puzzle.hints()],
        "propagate": by_name(puzzle.propagate()),
        "plans": {question: puzzle.plan(question) for question in QUESTIONS},
    }


def from_command_line(kind, text):
    """The answers and the plans that it has a flag for. It prints a puzzle's solutions in the puzzle's own words."""

    def run(*flags):
        done = subprocess.run(["ferz", kind, "-", "-v", *flags], input=text, capture_output=True, text=True, check=True)
        first, rest = re.search(r"\] plan: (.*\n)((?:    .*\n)*)", done.stderr + "] plan: \n").groups()
        return done.stdout, (first + re.sub("(?m)^    ", "", rest)).rstrip(), done.stderr

    def solutions(out):
        return [list(map(int, line.split())) for line in out.splitlines()]

    answers, plans = {}, {}
    out, plan, err = run("--format", "line", "--explain")
    plans["unique" if kind != "csp" else "best" if "maximise" in text else "one"] = plan
    if kind == "csp":
        answers["solve"] = next(iter(solutions(out)), None)
        answers["explain"] = textwrap.dedent(err.partition("left out:\n")[2].partition("there is a")[0]).splitlines() or None
        answers["propagate"] = json.loads(run("--propagate-only", "--format", "json")[0])
    # With an objective, its other questions are about the optimal solutions.
    if "maximise" not in text:
        out, plans["count"], _ = run("--count")
        answers["count"] = int(out)
        answers["count up to 3"] = int(run("--count", "--limit", "3")[0])
        answers["hints"] = [step["rules"] for step in json.loads(run("--steps", "--format", "json")[0])["steps"]]
        out, plans["all"], _ = run("--all", "--format", "line")
        tally, plans["tally"], _ = run("--tally", "--format", "json")
        candidates, plans["candidates"], _ = run("--candidates", "--format", "json")
        sample, plans["sample"], _ = run("--sample", "4", "--seed", "7", "--format", "line")
        if kind == "csp":
            answers["all"] = solutions(out)
            answers["tally"] = json.loads(tally) or {}
            answers["candidates"] = json.loads(candidates)
            answers["sample"] = solutions(sample)
    return answers, plans


@pytest.mark.parametrize(("kind", "text"), PUZZLES, ids=map(str, itertools.count()))
def test_every_interface_gives_the_same_answers_by_the_same_plans(kind, text):
    expected = from_library(kind, text)
    assert from_python(kind, text) == expected
    answers, plans = from_command_line(kind, text)
    assert answers == {question: expected[question] for question in answers}
    assert plans == {question: expected["plans"][question] for question in plans}
