"""Each question through each interface, on a small input and a large one."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import isqrt
from pathlib import Path
from shlex import quote

from cases import PYTHON
from measure import duration, in_turns, run

PLAYGROUND, FOLDER = "target/playground.html", "benches/questions"
INTERFACES = ("Rust", "Command line", "Python", "MiniZinc", "WebAssembly")
HEADER = f"| Question | {' | '.join(INTERFACES)} |\n|---|{'--:|' * len(INTERFACES)}"
SEED = 25
# As in the programs of `questions/`.
DRAWS, PUZZLES = 100, 10
FLAGS = {
    "one": "--format line",
    "unique": "--format line",
    "list": "--all --format line",
    "count": "--count",
    "tally": "--tally",
    "sample": f"--sample {DRAWS} --format line",
    "best": "--format line",
    "explain": "--explain",
    "hint": "--hint",
}


@dataclass
class Case:
    question: str
    kind: str
    # The queens, the marks of a ruler, or the side of a grid.
    size: int

    @property
    def name(self) -> str:
        return f"{self.question}, {self.kind} {self.size}"


CASES = [
    Case(question, kind, size)
    for question, kind, sizes in (
        ("one", "queens", (40, 100_000)),
        ("unique", "sudoku", (9, 20)),
        ("list", "queens", (9, 14)),
        ("count", "queens", (9, 17)),
        ("tally", "queens", (9, 14)),
        ("sample", "queens", (9, 15)),
        ("best", "golomb", (6, 10)),
        ("explain", "sudoku", (9, 12)),
        ("hint", "sudoku", (9, 20)),
        ("generate", "slitherlink", (5, 12)),
    )
    for size in sizes
]


def box(side: int) -> tuple[int, int]:
    """The height and the width of a Sudoku's boxes."""
    height = max(rows for rows in range(1, isqrt(side) + 1) if side % rows == 0)
    return height, side // height


def sudoku(ferz: str, case: Case, scratch: Path) -> list[int]:
    """A generated puzzle. To be explained, it gets a wrong clue that clashes with no other."""

    def cells(command: str) -> list[int]:
        line = run(f"{ferz} sudoku {command} --format line", timeout=None).out.strip()
        words = line.split() if " " in line else list(line)
        return [0 if word == "." else int(word, 10 if " " in line else 36) for word in words]

    clues = cells(f"--generate 1 --size {case.size} --seed {SEED}")
    if case.question == "explain":
        (scratch / "clues").write_text(as_grid(clues, case.size))
        solution, (height, width) = cells(str(scratch / "clues")), box(case.size)

        def units(at: int) -> set[tuple[int, ...]]:
            row, column = divmod(at, case.size)
            return {(0, row), (1, column), (2, row // height, column // width)}

        at, digit = next(
            (at, digit)
            for at in range(len(clues))
            for digit in range(1, case.size + 1)
            if not clues[at] and digit != solution[at]
            if not any(clue == digit and units(at) & units(other) for other, clue in enumerate(clues))
        )
        clues[at] = digit
    return clues


def as_grid(cells: list[int], side: int) -> str:
    return "".join(" ".join(map(str, cells[start : start + side])) + "\n" for start in range(0, len(cells), side))


def commands(programs: Path, case: Case, scratch: Path) -> dict[str, str]:
    """The command of each interface that has the question. The puzzle is left in `scratch`, as the file `text`."""
    ferz, (question, kind) = quote(str(programs / "ferz")), (case.question, case.kind)
    text, argument, data = str(case.size), str(case.size), f"n = {case.size};"
    if kind == "sudoku":
        clues = sudoku(ferz, case, scratch)
        text, argument, (height, width) = as_grid(clues, case.size), "-", box(case.size)
        data = f"clues = {clues}; height = {height}; width = {width};"
    (scratch / "text").write_text(text)
    found = {
        "Rust": f"{quote(str(programs / 'examples/timed'))} {question} {kind}",
        "Python": f"{PYTHON} -B {FOLDER}/timed.py {question} {kind}",
    }
    browser = f"node {FOLDER}/timed.mjs {PLAYGROUND} {question} {kind}"
    if question == "generate":
        found["Command line"] = f"{ferz} {kind} --generate {PUZZLES} --size {text}x{text} --threads 1"
        # The page makes a puzzle like the one that it has.
        (scratch / "blank").write_text(f"{text} {text}\n" + ("- " * case.size + "\n") * case.size)
        return found | {"WebAssembly": browser}
    found["Command line"] = f"{ferz} {kind} {argument} {FLAGS[question]} --threads 1"
    if question not in ("list", "sample"):
        found["WebAssembly"] = browser
    (scratch / "data.dzn").write_text(data)
    run(f"{ferz} register-minizinc --dir {scratch}")
    model = f"{FOLDER}/{kind}.mzn {scratch}/data.dzn --fzn {scratch}/flat.fzn --no-output-ozn"
    run(f"minizinc -c --solver {scratch}/ferz.msc {model}", timeout=None)
    if kind == "sudoku":
        count = run(f"{ferz} mzn {scratch}/flat.fzn --count --limit 2").out.split()[0]
        if count != ("0" if question == "explain" else "1"):
            raise ValueError(f"the MiniZinc model is another puzzle, with {count} solutions")
    flags = "--count --limit 2" if question == "unique" else FLAGS[question]
    return found | {"MiniZinc": f"{ferz} mzn {scratch}/flat.fzn {flags} --threads 1"}


def cell(command: str, source: Path, whole: bool) -> str:
    """The best time, which is the program's own report unless it makes none or `whole` is set, and the peak memory."""
    [runs] = in_turns(partial(run, f"/usr/bin/time -f 'kibibytes: %M' {command}", source))
    seconds = min(one.cpu if whole else float(one.stat("seconds") or one.cpu) for one in runs)
    return f"{duration(seconds)}, {int(runs[0].stat('kibibytes') or 0) / 1024:.0f} MiB"


def lines(programs: Path) -> Iterator[tuple[str, Callable[[], str]]]:
    def line(name: str, case: Case, whole: bool = False) -> str:
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            found = commands(programs, case, scratch)

            def measured(interface: str) -> str:
                is_blank = (interface, case.question) == ("WebAssembly", "generate")
                return cell(found[interface], scratch / ("blank" if is_blank else "text"), whole) if interface in found else "–"

            return f"| {name} | {' | '.join(map(measured, INTERFACES))} |"

    yield "start-up", partial(line, "start-up", Case("one", "queens", 1), whole=True)
    for case in CASES:
        yield case.name, partial(line, case.name, case)
