"""Mistakes, exceptions in users' functions, Ctrl-C and threads."""

import functools
import itertools
import signal
import subprocess
import sys
import threading
import time
import traceback

import numpy
import pytest

import ferz
import ferz.constraint

MISTAKES = [
    (lambda m, x, y: 1 if x == y else 0, TypeError, "no truth value"),
    (lambda m, x, y: 0 < x < 3, TypeError, r"\(a < b\) & \(b < c\)"),
    (lambda m, x, y: x < 1 | y < 2, TypeError, "bind tighter"),
    (lambda m, x, y: max(x, y), TypeError, "ferz.max"),
    (lambda m, x, y: x / 2, TypeError, "use //"),
    (lambda m, x, y: x * 1.5, TypeError, "scale fractions"),
    (lambda m, x, y: x == "a", TypeError, "found str"),
    (lambda m, x, y: m.require(x + y), TypeError, "expected a constraint"),
    (lambda m, x, y: m.require("x < y"), TypeError, "expected a constraint"),
    (lambda m, x, y: x + 10**30, ferz.ModelError, "past the limit"),
    (lambda m, x, y: m.int_var("x", [1]), ferz.ModelError, "named 'x' already"),
    (lambda m, x, y: m.int_var(range(3), "z"), TypeError, "found str"),
    (lambda m, x, y: m.int_vars("z", -1, [1]), ferz.ModelError, "has the size"),
    (lambda m, x, y: m.bool_grid("z", 10**9, 10**9), ferz.ModelError, "has the size"),
    (lambda m, x, y: m.links("z", 10**9, 0), ferz.ModelError, "has the size"),
    (lambda m, x, y: m.count(engine="fast"), ferz.ModelError, "engine: expected one of auto"),
    (lambda m, x, y: m.count(time_limit=float("nan")), ferz.ModelError, "time_limit"),
    (lambda m, x, y: m.count(threads="2"), TypeError, "the option threads"),
    (lambda m, x, y: m.count(threads=1025), ferz.ModelError, "at most 1024 threads"),
    (lambda m, x, y: m.count(threads=-1), ferz.ModelError, "threads: it is a number"),
    (lambda m, x, y: x + m.choice("c", "ab"), TypeError, r"c.map\(function\)"),
    (lambda m, x, y: m.require(ferz.connected([x > 1], [(0, 1, y > 1)])) or m.solve(), ferz.ModelError, "the 1 nodes"),
    (lambda m, x, y: m.count(colour=1), TypeError, "the option colour"),
    (lambda m, x, y: m.count(given={"w": 1}), ferz.ModelError, "'w' is no variable"),
    (lambda m, x, y: m.solve()[ferz.Model().bool_var("b")], ferz.ModelError, "another model"),
    (lambda m, x, y: m.solve()[y // (x - x)], ferz.ModelError, "no value"),
    (lambda m, x, y: m.require(x < ferz.Model().int_var("z", [1])) or m.solve(), ferz.ModelError, "another model"),
    (
        lambda m, x, y: m.require(x * 2**61 * y * 2**61 > 0) or m.solve(),
        ferz.ModelError,
        "overflow|exceed|limit|beyond",
    ),
    (
        lambda m, x, y: m.require(functools.reduce(lambda e, _: abs(e - y), range(9999), x) > 0) or m.solve(),
        ferz.ModelError,
        "nest|deep|large",
    ),
    (lambda m, x, y: ferz.table([x, y], [(1,)]), ferz.ModelError, "index 0 has 1 parts"),
    (lambda m, x, y: m.require(ferz.connected([x > 1], [(0, 5)])) or m.solve(), ferz.ModelError, "node"),
    (lambda m, x, y: ferz.connected([x > 1], [(0, -1)]), ferz.ModelError, "numbered from 0"),
    (lambda m, x, y: ferz.exact_cover([1], [(x, [1])]), ferz.ModelError, "right kind"),
    (lambda m, x, y: m.symmetry([x], lambda at, value: (7, value)) or m.count(), ferz.ModelError, "position 7"),
    (lambda m, x, y: ferz.models.queens(-1), ferz.ModelError, "whole number"),
    (lambda m, x, y: ferz.models.generate_pencil("chess"), ferz.ModelError, "one of the genres"),
]


@pytest.mark.parametrize(("mistake", "kind", "words"), MISTAKES)
def test_a_mistake_is_an_ordinary_exception(mistake, kind, words):
    model = ferz.Model()
    with pytest.raises(kind, match=words):
        mistake(model, model.int_var("x", range(5)), model.int_var("y", range(5)))


WHOLES = [
    *"grid grid[:1] grid[:,1:] grid[0] grid[0,:] grid[:,0] grid.rows() grid.rows()[0] grid.columns()[1][::-1]".split(),
    *"grid.blocks(1,2) grid.windows(2,2)[0] grid.main_diagonals() grid.main_diagonals()[0] grid.map(abs)".split(),
    *"grid.neighbours((0,0)) grid.sight((0,0),(0,1)) grid.at_offsets((0,0),[(1,1)]) grid.rows()+grid.columns()".split(),
    *"row row[1:] row+row row*2 2*row row.copy() flags choices links.at((0,0)) links.around((0,0))".split(),
    *"puzzle.variables puzzle.grid numpy.array(row) numpy.array(grid.rows()) ferz.Grid([[1,row[0]]])".split(),
]
OTHERS = "0 None 'a' (0,1) [0]*7 range(2) {1} numpy.zeros(2,int) numpy.int64(1) ferz.Grid([[0]*7]) lone".split()


@pytest.mark.parametrize("whole", WHOLES)
def test_comparing_many_variables_at_once_is_never_a_plain_bool(whole):
    model, puzzle = ferz.Model(), ferz.models.queens(4)
    names = {"grid": model.int_grid("grid", 2, 2, range(3)), "row": model.int_vars("row", 2, range(3))}
    names |= {"flags": model.bool_vars("flag", 2), "choices": model.choices("choice", 2, ["a", None])}
    names |= {"links": model.links("link", 2, 2), "lone": model.int_var("lone", range(3)), "puzzle": puzzle}
    for other, sign in itertools.product(OTHERS, ["==", "!=", "<", ">="]):
        for rule in (f"({whole}) {sign} {other}", f"{other} {sign} ({whole})"):
            with pytest.raises((TypeError, ValueError)):
                eval(rule, globals(), names)
    with pytest.raises((TypeError, ValueError)):
        eval(f"2 in {whole}", globals(), names)


def test_a_list_of_variables_is_still_a_list():
    model = ferz.Model()
    grid = model.int_grid("cell", 2, 2, range(2))
    row, gathered = grid[0, :], []
    aliases = row, gathered
    row += grid[1, :]
    gathered += row
    assert aliases[0] is row and aliases[1] is gathered and len(gathered) == 4
    assert grid[0] == grid.rows()[0] != [] and grid[:, :] == grid
    model.require(sum(line) == 1 for line in grid.rows() + grid.columns() + [grid.main_diagonals()[0][:1]])
    model.require(sum(numpy.array([1, 2]) * grid[0, :]) == 1, sum(grid[0, :] * numpy.array([1, 2])) == 1)
    solved = model.solve()[grid]
    assert solved == ferz.Grid([[1, 0], [0, 1]]) != 1 and type(solved[0]) is type(solved.rows()) is list


def test_no_escape_code_reaches_a_terminal():
    bad = "\x1b[31m\x9b\a"
    model = ferz.Model(bad)
    numbers, words = model.int_grid(bad, 1, 2, range(2)), model.choices(f"{bad}w", 2, [bad, f"{bad}{bad}"])
    model.require(ferz.all_different(numbers), ferz.predicate(lambda a, b: a != b, *words), words[0] != bad)
    model.require(numbers[0, 0] == 1, name=bad)
    model.phrase(numbers, lambda *_: bad)
    solution = model.solve()
    shown = [numbers, words, solution, repr(solution), ferz.Grid([solution[words]]), model.forced(), *model.hints()]
    for strategy in ("none", "forward", "arc"):
        shown += model.trace(all=True, propagation=strategy, backjump=strategy == "forward")
    shown += [*model.trace(arcs=True), ferz.constraint.Variable(bad)]
    model.picture = ferz.Picture(1, 9)
    model.picture.text((0, 0), bad)
    shown.append(str(solution))
    model.picture = ferz.Picture.graph({bad: numbers[0, 0], 2: numbers[0, 1]}, [(bad, 2)])
    shown.append(str(solution))
    for mistake in [
        lambda: words[0] == 1,
        lambda: numbers[0, 0] + words[0],
        lambda: model.broken_rules({}),
        lambda: model.count(**{bad: 1}),
        lambda: model.count(engine=bad),
        lambda: ferz.Model().count(given={words[0]: bad}),
        lambda: model.symmetry(words, lambda _, word: (7, word)) or model.count(),
        lambda: model.require(numbers[0, 0] * 2**61 * 2**61 > 0) or model.solve(),
        *(lambda read=read: read(bad) for read in (ferz.models.cryptarithm, ferz.models.csp, ferz.models.sudoku)),
    ]:
        with pytest.raises((TypeError, ferz.ModelError)) as caught:
            mistake()
        shown.append(caught.value)
    assert [text for text in map(str, shown) if not text.replace("\n", "").isprintable()] == []


QUESTIONS = ["solve", "count", "is_unique", "explain", "forced", "compare", "explore", "solutions", "hints", "trace"]


@pytest.mark.parametrize("question", QUESTIONS)
def test_an_exception_in_a_function_arrives_with_its_traceback(question):
    def faulty(*values):
        return {}[values]

    model = ferz.Model()
    model.require(ferz.predicate(faulty, *model.int_vars("x", 6, range(9))))
    with pytest.raises(KeyError) as caught:
        answer = getattr(model, question)()
        list(answer)
    assert traceback.extract_tb(caught.tb)[-1].name == "faulty"


def test_a_function_may_itself_solve_but_not_drive_its_own_iterator():
    model, inner = ferz.Model(), ferz.models.queens(4)
    model.require(ferz.predicate(lambda x: x == inner.count(), model.int_var("x", range(5)) + 0))
    assert model.solve()["x"] == 2
    model.require(ferz.predicate(lambda _: next(solutions), model.int_var("y", [1]) + 0))
    solutions = model.solutions()
    with pytest.raises(ValueError, match="already"):
        next(solutions)


ENDLESS = [
    "ferz.models.queens(30).count()",
    "next(ferz.models.queens(200).solutions())",
    "ferz.models.golomb(25).solve()",
    "ferz.models.queens(30).compare(all=True)",
    "p = ferz.constraint.Problem(); p.addVariables(range(15), range(14)); [p.addConstraint(int.__ne__, (a, b)) for a in range(15) for b in range(a)]; p.getSolutions()",
    "m = ferz.Model(); m.require(ferz.predicate(lambda *x: False, *m.int_vars('x', 20, range(9)))); m.count()",
]


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
@pytest.mark.parametrize("search", ENDLESS)
def test_ctrl_c_ends_a_search_that_never_would(search):
    program = f"import signal, ferz, ferz.constraint\nsignal.signal(signal.SIGINT, signal.default_int_handler)\nprint(flush=True)\n{search}"
    with subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as child:
        try:
            child.stdout.readline()
            time.sleep(0.5)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[1].strip().endswith("KeyboardInterrupt")
        finally:
            child.kill()


@pytest.mark.parametrize(
    "search", [lambda model: model.count(time_limit=0.5), lambda model: next(model.solutions(time_limit=0.5))]
)
def test_other_threads_run_during_a_search(search):
    model, ticks, is_over = ferz.models.queens(60), itertools.count(), threading.Event()
    ticker = threading.Thread(target=lambda: [next(ticks) for _ in iter(lambda: is_over.wait(0.001), True)])
    ticker.start()
    with pytest.raises(ferz.Stopped):
        search(model)
    is_over.set()
    ticker.join()
    assert next(ticks) > 10
