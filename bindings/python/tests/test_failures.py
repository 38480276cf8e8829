"""Mistakes, exceptions in users' functions, Ctrl-C and threads."""

import functools
import itertools
import signal
import subprocess
import sys
import threading
import time
import traceback

import pytest

import ferz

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
    (lambda m, x, y: m.count(engine="fast"), ferz.ModelError, "engine is one of auto"),
    (lambda m, x, y: m.count(time_limit=float("nan")), ferz.ModelError, "time_limit"),
    (lambda m, x, y: m.count(threads="2"), TypeError, "the option threads"),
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
