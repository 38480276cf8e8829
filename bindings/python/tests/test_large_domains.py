"""What `ferz.constraint` does not list or tabulate."""

import itertools
import random

import numpy
import pytest

import ferz
import ferz.constraint as ours
from ferz.constraint import _compiled, _ranges


def canonical(solutions):
    return sorted(tuple(sorted(solution.items())) for solution in solutions)


def random_problem(seed):
    """Its solutions, and a problem with every kind of constraint that treats a range in its own way."""
    draw, problem = random.Random(seed), ours.Problem()
    domains = {name: range(draw.randint(-4, 0), draw.randint(3, 7))[:: draw.choice([1, 1, -1, 2])] for name in "abc"}
    for name, domain in domains.items():
        problem.addVariable(name, domain)
    k = draw.randint(1, 5)
    rules = [
        ((f"a % {k} == b + 1",), lambda a, b, c: a % k == b + 1),
        ((f"a / 2 < c + {k}",), lambda a, b, c: a / 2 < c + k),
        ((lambda a, c: (a * c) % 3 != 1, "ac"), lambda a, b, c: (a * c) % 3 != 1),
        ((lambda b, c: b + k > c, "bc"), lambda a, b, c: b + k > c),
        ((ours.AllDifferentConstraint(),), lambda a, b, c: len({a, b, c}) == 3),
        ((ours.ExactSumConstraint(k),), lambda a, b, c: a + b + c == k),
        ((ours.MinSumConstraint(k, [0.5, 2]), "ab"), lambda a, b, c: a / 2 + 2 * b >= k),
        ((ours.InSetConstraint({0, k, 2}), "b"), lambda a, b, c: b in {0, k, 2}),
    ]
    chosen = draw.sample(rules, draw.randint(1, 4))
    for arguments, _ in chosen:
        problem.addConstraint(*arguments)
    rows = (row for row in itertools.product(*domains.values()) if all(holds(*row) for _, holds in chosen))
    return canonical(dict(zip("abc", row)) for row in rows), problem


@pytest.mark.parametrize(("narrow", "eager"), [(2, 10**9), (10**9, 0), (2, 0)])
def test_ranges_and_untabulated_functions_agree_with_brute_force(monkeypatch, narrow, eager):
    monkeypatch.setattr(_ranges, "MAX_NARROW", narrow)
    monkeypatch.setattr(_compiled, "MAX_EAGER", eager)
    for seed in range(150):
        expected, problem = random_problem(seed)
        assert canonical(problem.getSolutions()) == canonical(problem.getSolutionIter()) == expected, seed
        found = problem.getSolution()
        assert canonical([found])[0] in expected if found else not expected, seed


def test_a_vast_range_is_not_listed():
    problem = ours.Problem()
    problem.addVariable("x", range(2**32))
    problem.addConstraint("x % 8 == 3 and 1000 < x < 1020")
    assert canonical(problem.getSolutions()) == [(("x", x),) for x in (1003, 1011, 1019)]
    problem.addConstraint(ours.NotInSetConstraint({1003}))
    with pytest.raises(ferz.ModelError, match="would have to be listed"):
        problem.getSolution()


def test_one_solution_calls_the_functions_for_few_of_their_values():
    problem, calls = ours.Problem(), itertools.count()
    problem.addVariables(range(20), range(100))
    for pair in itertools.combinations(range(20), 2):
        problem.addConstraint(lambda a, b: next(calls) >= 0 and a != b, pair)
    assert len(set(problem.getSolution().values())) == 20
    assert next(calls) < 190 * 100**2 / 20
    assert len(set(canonical(itertools.islice(problem.getSolutionIter(), 30)))) == 30


def test_numpys_integers_need_no_function(monkeypatch):
    monkeypatch.setattr(_compiled._engine, "call_back", None)
    problem = ours.Problem()
    problem.addVariables("abcdefg", numpy.arange(9))
    problem.addConstraint(ours.AllDifferentConstraint())
    problem.addConstraint(ours.ExactSumConstraint(numpy.int64(21)))
    solutions = problem.getSolutions()
    assert len(solutions) == 5040 and type(solutions[0]["a"]) is numpy.int64
