"""What is measured: the rows of the table, by name."""

import csv
import os
import re
import runpy
import shlex
import statistics
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from shlex import quote

from measure import Fault, Result, cpu_times, peak_memory, race, run, start_to_exit, time_per_node, times

RIVALS = "target/baselines"
PYTHON = "target/bench-venv/bin/python"
ALONE = "--count --threads 1 --symmetry off"

Row = tuple[str, Callable[[], Result]]


def nodes_saved(ferz: str) -> Result:
    def nodes(n: int, symmetry: str) -> int:
        done = run(f"{ferz} queens {n} {'--estimate' if n > 18 else '--count --stats'} --symmetry {symmetry}")
        return int(re.findall(r"nodes: (\d+)", done.out + done.err)[0])

    return Result(", ".join(times(nodes(n, "off") / nodes(n, "auto")) for n in range(17, 23)) + "; estimated from 19 on")


def queens(ferz: str) -> Iterator[Row]:
    def count(n: int, rival: str, flags: str = ALONE, wall: bool = False) -> Callable[[], Result]:
        return partial(race, f"{ferz} queens {n} {flags}", rival, wall=wall)

    def find(arguments: str, rival: str) -> Callable[[], Result]:
        return partial(race, f"{ferz} queens {arguments}", f"{RIVALS}/{rival}", answer=None)

    bitboard, scripts = f"{RIVALS}/queens_bitboard", f"{PYTHON} -B benches/baselines"
    textbook = f"{PYTHON} -Bc \"from benches.baselines.textbook_counts import *; print(count(queens(10), 'none')['solutions'])\""
    yield "Count 15 queens, against the C bitboard", count(15, f"{bitboard} 15")
    for level, name in (("avx2", "AVX2"), ("128", "128-bit vectors"), ("portable", "no vector code")):
        yield f"Count 15 queens with {name}, against the C bitboard", count(15, f"{bitboard} 15", f"{ALONE} --simd {level}")
    symmetric = "--count --threads 1"
    for flags, name in (("", ""), (" --simd avx2", " and AVX2")):
        title = f"Count 17 queens with symmetry{name}, against a C bitboard with all eight"
        yield title, count(17, f"{RIVALS}/queens_symmetric 17", symmetric + flags)
    yield "Nodes that symmetry saves, 17 to 22 queens", partial(nodes_saved, ferz)
    yield (
        "Count 16 queens up to symmetry, against the count with symmetry",
        partial(race, f"{ferz} queens 16 {symmetric} --up-to-symmetry", f"{ferz} queens 16 {symmetric}", answer=None),
    )
    yield (
        "Count 16 queens, two threads against one, wall time",
        count(16, f"{ferz} queens 16 {ALONE}", "--count --threads 2 --symmetry off", True),
    )
    yield (
        "Count 13 queens, general engine, against Gecode",
        count(13, f"{RIVALS}/queens_gecode 13 count", f"{ALONE} --engine general"),
    )
    yield "Count 10 queens, against OR-Tools CP-SAT", count(10, f"{scripts}/queens_cp_sat.py 10")
    yield "Count 11 queens, against python-constraint", count(11, f"{scripts}/queens_python_constraint.py 11")
    yield "Count 10 queens by plain backtracking, against Python", count(10, textbook, "--count --propagation none")
    yield "Place 1,000 queens, general engine, against Gecode", find("1000 --engine general", "queens_gecode 1000 first")
    for n in (1_000_000, 10_000_000):
        yield f"Place {n:,} queens, against min-conflicts in C", find(str(n), f"queens_min_conflicts {n}")


def from_python() -> Iterator[Row]:
    def stand_in(script: str, whole: bool) -> Callable[[], Result]:
        command = f"{PYTHON} -B benches/baselines/{script}"
        return partial(race, f"{command} ferz.constraint", f"{command} constraint", reported=not whole)

    for name, script in (("11 queens", "queens_python_constraint.py 11"), ("a parameter space", "parameter_space.py")):
        yield f"List {name} from Python, against python-constraint", stand_in(script, whole=False)
        yield f"List {name} from Python, with the start and the import", stand_in(script, whole=True)
    for name, script, work in (
        ("State 200,000 small constraints", "stating.py", "constraints"),
        ("State two sums of 20,000 terms", "stating.py", "sum"),
        ("Solve Hidatos of 8x8 and 10x10", "hidato.py", ""),
    ):
        command = f"{PYTHON} -B benches/baselines/{script}"
        yield f"{name} from Python, against CP-SAT", partial(race, f"{command} ferz {work}", f"{command} cp-sat {work}", reported=True)


def puzzles(programs: Path, data: Path) -> Iterator[Row]:
    ferz, timed = (quote(str(programs / name)) for name in ("ferz", "examples/timed"))
    for name in ("17-clue", "hardest-11plus"):
        file = data / f"puzzles/sudoku/{name}.txt"
        ours = f"{ferz} sudoku {quote(str(file))} --format line --threads 1"
        yield f"Sudoku {name}, against Gecode", partial(race, ours, f"{RIVALS}/sudoku_gecode domain", source=file)
        alone = partial(race, f"{timed} each sudoku", f"{RIVALS}/sudoku_gecode domain", source=file, answer=None)
        yield f"Sudoku {name}, one at a time from Rust, against Gecode", alone
    for name, ours, twin in (
        ("Golomb ruler of 10", "golomb 10 --format line --threads 1", "golomb_gecode 10"),
        ("Count Langford 11", f"langford 11 {ALONE}", "langford_gecode 11"),
        ("Count magic squares of 4", f"magic-square 4 {ALONE}", "magic_gecode 4"),
    ):
        yield f"{name}, against Gecode", partial(race, f"{ferz} {ours} --stats", f"{RIVALS}/{twin}")


def tilings(ferz: str) -> Iterator[Row]:
    rival, classes = f"{RIVALS}/pentominoes 6 10", f"{ferz} tiling 6x10 --count --up-to-symmetry --threads 1"
    yield "Count 6x10 pentomino tilings, against a C bitmask backtracker", partial(race, f"{ferz} tiling 6x10 {ALONE}", rival)
    yield "The same up to symmetry, against that program with the X in one quarter", partial(race, classes, f"{rival} classes")


def sets(data: Path) -> Iterator[Row]:
    cases = data / "counting/cases.py"
    ratios: list[float] = []

    def count(name: str) -> Result:
        tool = shlex.join([PYTHON, str(data / "tools/check-counts"), str(cases), "--race", "--only", f"^{name}$"])
        verdict = run(tool, timeout=None).out.splitlines()[0].removeprefix(f"{name}: ")
        ours, *theirs = map(float, re.findall(r"([\d.]+) s", verdict))
        if not theirs:
            return Result(verdict.replace("gives None", "gives no count in a minute and 4 GB"))
        # The tool rounds to hundredths, and takes anything shorter than this for as long.
        ratios.append(theirs[0] / max(ours, 0.02))
        return Result(f"{ours:.2f} s against {theirs[0]:.2f} s", ratios[-1])

    for name, case in (runpy.run_path(str(cases))["CASES"] if cases.exists() else {}).items():
        rival = "" if not case.rival else ", against Ganak" if "ganak" in case.rival.__name__ else ", against Graphillion"
        yield f"Count {name} from Python{rival}", partial(count, name)
    yield "Those counts against their rivals, geometric mean", lambda: Result(f"{len(ratios)} counts", statistics.geometric_mean(ratios))
    loops = f"{PYTHON} -B benches/baselines/loops_ferz.py"
    for question in ("tally", "sample"):
        ours = f"{loops} 12 {question} 1"
        yield f"A {question} of the loops on 12x12 cells from Python, against their count", partial(race, ours, f"{loops} 12 count 1", reported=True, answer=None)
    yield "Count the loops on 14x14 cells from Python, two threads against one, wall time", partial(race, f"{loops} 14 count 2", f"{loops} 14 count 1", reported=True)


def variants(programs: Path, data: Path) -> Iterator[Row]:
    def check() -> Result:
        path = os.pathsep.join([str(programs), str(Path(RIVALS).resolve()), os.environ["PATH"]])
        tool = shlex.join(["env", f"PATH={path}", str(data / "tools/check-variants"), str(data / "puzzles/variants")])
        verdict = run(tool, timeout=None).out.splitlines()[-1]
        right, median, mean, raced, worst = re.findall(r"(.*) right, (\S+) s at the median; (\S+)x the rival on (\d+), and (\S+)x", verdict)[0]
        return Result(f"{raced} cases, {worst}× at worst; {right} right, {1000 * float(median):.0f} ms at the median", float(mean))

    yield "Variant Sudoku, against the Interactive Sudoku Solver, geometric mean", check


def pencil(programs: Path, data: Path) -> Iterator[Row]:
    ferz, folder = quote(str(programs / "ferz")), data / "puzzles/pencil"
    genres = sorted(path.stem for path in Path("tests/fixtures/pencil").glob("*.txt"))
    puzzles = sorted(folder.glob("*/*.txt"))

    def against_cp_sat() -> Result:
        path = quote(f"PATH={programs}{os.pathsep}{os.environ['PATH']}")
        tool = shlex.join([str(Path(PYTHON).absolute()), str(data / "tools/check-pencil"), str(folder), "--race"])
        *each, total = run(f"env {path} {tool}", timeout=None).out.splitlines()
        by_genre = ", ".join(line.split(",")[0].replace(":", "") for line in each)
        return Result(f"{total.split(';')[0]}; {by_genre}", float(total.split("; ")[1].split("x")[0]))

    def grades() -> Result:
        path = quote(f"PATH={programs}{os.pathsep}{os.environ['PATH']}")
        tool = shlex.join([str(data / "tools/check-grades"), str(data / "puzzles/graded/sudoku.tsv")])
        return Result(run(f"env {path} {tool}").out.splitlines()[-1])

    def hints() -> Result:
        with tempfile.TemporaryDirectory() as scratch:
            for genre in genres:
                Path(scratch, genre).write_text(run(f"{ferz} {genre} --generate").out)
            return cpu_times([f"{ferz} {genre} {scratch}/{genre} --hint" for genre in genres])

    yield "Pencil puzzles with uniqueness, against CP-SAT's one solution, geometric mean", against_cp_sat
    yield "Pencil puzzles, each with uniqueness", partial(cpu_times, [f"{ferz} {file.parent.name} {quote(str(file))} --format line --threads 1" for file in puzzles])
    yield "Generate a 10x10 pencil puzzle of each genre", partial(cpu_times, [f"{ferz} {genre} --generate" for genre in genres])
    yield "A hint on each of those pencil puzzles", hints
    yield "Sudoku grades against Sukaku Explainer's ratings, and the time for all the steps of one", grades
    books = [f"{ferz} sudoku --generate 100 --difficulty {grade} --format html --threads 1" for grade in ("easy", "medium", "hard", "fiendish")]
    yield "A book of 100 Sudokus: easy, medium, hard, fiendish", partial(cpu_times, books)


def costs(ferz: str) -> Iterator[Row]:
    yield "`ferz queens 8`, start to exit", partial(start_to_exit, f"{ferz} queens 8")
    for board in ("15", "15 --place 0,3 --block 5,5", "16", "17"):
        yield f"Time per node, `queens {board}`", partial(time_per_node, f"{ferz} queens {board} {ALONE}")
    for work in ("1000000", "10000000", "14 --all --format line"):
        yield f"Peak memory, `queens {work}`", partial(peak_memory, f"{ferz} queens {work}")


def flatzinc_outcome(output: str) -> tuple[int, str]:
    """The number of solutions, and the line that ends a finished search."""
    lines = output.splitlines()
    return lines.count("-" * 10), "".join(line for line in lines if line.startswith("====="))


def minizinc(ferz: str, fzn_ferz: str, data: Path, title: str, folder: Path, cases: list[dict[str, str]]) -> Iterator[Row]:
    ratios: list[float] = []

    def race_model(case: dict[str, str]) -> Result:
        files = " ".join(quote(str(folder / case[key])) for key in ("model", "data") if case[key] != "-")
        with tempfile.TemporaryDirectory() as scratch:
            gecode = runpy.run_path(str(data / "tools/check-minizinc"))["configure_gecode"](Path(scratch))
            run(f"{ferz} register-minizinc --dir {scratch}")
            for name, solver in (("ours", f"{scratch}/ferz.msc"), ("theirs", gecode)):
                run(f"minizinc -c --solver {solver} {files} --fzn {scratch}/{name}.fzn --no-output-ozn")
            counting = case["kind"] == "count"
            flags = "-p 1 -a" if counting else "-p 1"
            result = race(
                f"{fzn_ferz} {flags} {scratch}/ours.fzn",
                f"fzn-gecode {flags} {scratch}/theirs.fzn",
                answer=flatzinc_outcome,
                rounds=1,
            )
        ratios.append(result.ratio or 0)
        return result

    def mean() -> Result:
        if not ratios:
            raise Fault("no model was timed")
        text = f"{len(ratios)} of {len(cases)} models, from {times(min(ratios))} to {times(max(ratios))}"
        return Result(text, statistics.geometric_mean(ratios))

    for case in cases:
        yield f"{title} {case['name']}, against Gecode", partial(race_model, case)
    yield f"{title} geometric mean, against Gecode", mean


def minizinc_suites(ferz: str, fzn_ferz: str, data: Path) -> Iterator[Row]:
    manifest, own = data / "minizinc/speed/manifest.tsv", Path("benches/minizinc")
    cases = list(csv.DictReader(manifest.read_text().splitlines(), delimiter="\t")) if manifest.exists() else []
    yield from minizinc(ferz, fzn_ferz, data, "MiniZinc", manifest.parent, cases)
    cases = [
        {"name": file.stem, "model": file.name, "data": "-", "kind": "count" if "satisfy;" in file.read_text() else "optimum"}
        for file in sorted(own.glob("*.mzn"))
    ]
    yield from minizinc(ferz, fzn_ferz, data, "MiniZinc arithmetic:", own, cases)


def hard_puzzles(programs: Path, data: Path) -> Iterator[Row]:
    ferz, folder = quote(str(programs / "ferz")), data / "puzzles/hard"
    job_shop = quote(str(programs / "examples/job_shop"))
    yield "Job shop ft10, proved optimal", partial(cpu_times, [f"{job_shop} --threads 1"])
    for name, command, pattern in (
        ("Killer Sudoku tarek1 to tarek4, with uniqueness", "sudoku-variant", "killer/tarek?.txt"),
        ("Killer Sudoku tarek41, with uniqueness", "sudoku-variant", "killer/tarek41.txt"),
        ("Killer Sudoku wecoc1 and wecoc2, with uniqueness", "sudoku-variant", "killer/wecoc?.txt"),
        ("Four hard graphs, fewest colours proved", "colour --ignore-loops", "graphs/*"),
        ("Nonogram dom11, with uniqueness", "nonogram --count --limit 2", "nonograms/dom11.non"),
    ):
        files = sorted(folder.glob(pattern))
        yield name, partial(cpu_times, [f"{ferz} {command} {quote(str(file))} --threads 1" for file in files])


def contest(programs: Path, data: Path, folder: Path, flags: str) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        run(f"{quote(str(programs / 'ferz'))} register-minizinc --dir {scratch}")
        settings = shlex.join([f"PATH={programs}{os.pathsep}{os.environ['PATH']}", f"MZN_SOLVER_PATH={scratch}"])
        tool = shlex.join([str(Path(PYTHON).absolute()), str(data / "tools/contest"), str(folder)])
        return Result(run(f"env {settings} {tool} {flags}", timeout=None).out.splitlines()[-1])


def contests(programs: Path, data: Path) -> Iterator[Row]:
    public = partial(contest, programs, data, data / "minizinc/contest")
    yield "Contest against CP-SAT, one thread each", partial(public, "")
    yield "Contest against CP-SAT, 2 threads against 8", partial(public, "--threads 2 --rival-threads 8")
    for kind in ("tuned", "held-out"):
        own = partial(contest, programs, data, Path(__file__).resolve().parent / "optimising", f"--only {kind}")
        yield f"Everyday optimisation against CP-SAT, the {kind} half", own


def rows(programs: Path, data: Path) -> list[Row]:
    ferz, fzn_ferz = (quote(str(programs / name)) for name in ("ferz", "fzn-ferz"))
    return [
        *queens(ferz),
        *from_python(),
        *puzzles(programs, data),
        *tilings(ferz),
        *sets(data),
        *variants(programs, data),
        *pencil(programs, data),
        *costs(ferz),
        *minizinc_suites(ferz, fzn_ferz, data),
        *hard_puzzles(programs, data),
        *contests(programs, data),
    ]
