"""`ferz.constraint`, against python-constraint 2 itself and against brute force."""

import functools
import itertools
import operator
import random
import traceback

import constraint as real
import pytest

import ferz.constraint as ours
from ferz.constraint._compiled import Compiled

NAMES = "abcd"


def problem(module, domains, constraints, solver=None):
    made = module.Problem(solver and getattr(module, solver)())
    for name, domain in domains.items():
        made.addVariable(name, domain)
    for constraint in constraints:
        made.addConstraint(*constraint(module))
    return made


def canonical(solutions):
    return sorted(repr(sorted(solution.items())) for solution in solutions)


def spaced(module):
    class Spaced(module.Constraint):
        """Judges partial assignments, and prunes."""

        def __call__(self, variables, domains, assignments, forwardcheck=False):
            values = sorted(assignments[name] for name in variables if name in assignments)
            is_spaced = all(b - a != 1 for a, b in itertools.combinations(values, 2))
            return is_spaced and (not forwardcheck or self.forwardCheck(variables, domains, assignments))

    return Spaced()


def any_constraint(dice, is_numeric):
    scope, limit, some = (
        dice.sample(NAMES, dice.randint(2, 3)),
        dice.randint(2, 9),
        dice.sample([1, 2, 3, 4, "x", None], 3),
    )
    weights, n, exact, bound = (
        [dice.randint(1, 3) for _ in scope],
        dice.randint(1, 2),
        dice.random() < 0.5,
        dice.choice(["Exact", "Min", "Max"]),
    )
    kinds = [
        lambda m: (m.AllDifferentConstraint(), scope),
        lambda m: (m.AllEqualConstraint(), scope[:2]),
        lambda m: (m.InSetConstraint(some), scope[:1]),
        lambda m: (m.NotInSetConstraint(some[:1]), scope),
        lambda m: (m.SomeInSetConstraint(some, n, exact), scope),
        lambda m: (m.SomeNotInSetConstraint(some, n, exact), scope),
        lambda m: (lambda *values: len(repr(values)) % 3 or values[0] == values[1], scope),
        lambda m: (f"{scope[0]} != {scope[1]} or {scope[-1]} == 2",),
    ]
    numeric = [
        lambda m: (getattr(m, f"{bound}SumConstraint")(limit, weights if exact else None), scope),
        lambda m: (getattr(m, f"{bound}ProdConstraint")(limit), scope),
        lambda m: (getattr(m, f"Variable{bound}SumConstraint")(scope[0], scope[1:]), scope),
        lambda m: (getattr(m, f"Variable{bound}ProdConstraint")(scope[0], scope[1:]), scope),
        lambda m: ([f"{scope[0]} * {scope[1]} <= {limit}", f"{scope[-1]} % {scope[0]} < {n}"],),
        lambda m: (spaced(m), scope),
    ]
    return dice.choice(kinds + numeric * is_numeric)


def test_random_problems_agree_with_the_real_package():
    compared = 0
    for seed in range(1500):
        dice = random.Random(seed)
        pool = dice.choice([[1, 2, 3, 4, 6], [1, 2, 3, 4, 6], [1, 1.5, 2.0, 4], [1, 2.0, "x", None, (1,), 2**70]])
        domains = {name: dice.sample(pool, dice.randint(2, 4)) for name in NAMES}
        constraints = [any_constraint(dice, "x" not in pool) for _ in range(dice.randint(1, 3))]
        solver = dice.choice([None, "BacktrackingSolver", "RecursiveBacktrackingSolver"])
        try:
            expected = canonical(problem(real, domains, constraints, solver).getSolutions())
        except ValueError:
            # It fails on some problems once its preprocessing has emptied a domain.
            continue
        made, compared = problem(ours, domains, constraints, solver), compared + 1
        assert canonical(made.getSolutions()) == canonical(made.getSolutionIter()) == expected, seed
        first = made.getSolution()
        assert canonical([first])[0] in expected if expected else first is None, seed
    assert compared > 1400


def text(dice, depth):
    if depth == 0:
        return dice.choice(
            [*"abcabc", str(dice.randint(-3, 5)), dice.choice(["2", "True", "0.5", str(2**64), "10**18"])]
        )
    a, b, c = (text(dice, dice.randrange(depth)) for _ in range(3))
    sign, order = (
        dice.choice(["+", "-", "*", "//", "%", "%", "//", "/", "&"]),
        dice.choice(["<", "<=", "==", "!=", ">", ">="]),
    )
    forms = [f"{a} {sign} {b}"] * 6 + [
        f"{a} {order} {b}",
        f"{a} < {b} {order} {c}",
        f"{a} and {b}",
        f"{a} or {b}",
        f"not {a}",
        f"-{a}",
        f"abs({a})",
        f"min({a}, {b})",
        f"{a} if {b} else {c}",
        f"{a} not in [{b}, 1]",
        f"{a} ** 2",
    ]
    return f"({dice.choice(forms)})"


def test_a_string_means_what_python_makes_of_it():
    for seed in range(2500):
        dice = random.Random(seed)
        source = f"{text(dice, 2)} {dice.choice(['<', '==', '>=', 'and'])} {text(dice, 2)}"
        domains = {
            name: dice.sample([-7, -2, -1, 1, 2, 3, 5, *dice.choice([[], [], [0], [2**35], [2**62]])], 4)
            for name in "abc"
        }
        made, function = problem(ours, domains, [lambda _: (source,)]), eval(f"lambda a, b, c: {source}")
        try:
            expected = [
                dict(zip("abc", values)) for values in itertools.product(*domains.values()) if function(*values)
            ]
        except (ArithmeticError, TypeError):
            continue
        assert canonical(made.getSolutions()) == canonical(expected), source


def test_integer_strings_need_no_python_in_the_search(monkeypatch):
    monkeypatch.delattr(Compiled, "function")
    made = problem(
        ours,
        {"a": range(-900, 900), "b": [-3, 7], "c": range(99)},
        [lambda _: ("a // b == -c < a % b * 2 and a ** 2 <= 9",)],
    )
    assert len(made.getSolutions()) == sum(
        a // b == -c < a % b * 2 for a in range(-3, 4) for b in (-3, 7) for c in range(99)
    )


@pytest.mark.parametrize("size", [5, 40])
def test_an_exception_is_raised_unless_another_constraint_guards_against_it(size):
    def divides(a, b, c):
        return c % (a - b) == 0

    made = problem(ours, dict.fromkeys("abc", range(size)), [lambda _: (divides, "abc")])
    with pytest.raises(ZeroDivisionError) as caught:
        made.getSolutions()
    assert traceback.extract_tb(caught.tb)[-1].name == "divides"
    made.addConstraint("a != b")
    assert len(made.getSolutions()) == sum(
        a != b and divides(a, b, c) for a, b, c in itertools.product(range(size), repeat=3)
    )


def test_values_may_repeat_or_have_no_hash():
    domains = {"a": [[1], [2], [2]], "b": [[2], {"k": 1}], "c": [1, True, 1.0]}
    constraints = [lambda m: (m.AllEqualConstraint(), "ab")]
    assert canonical(problem(ours, domains, constraints).getSolutions()) == canonical(
        problem(real, domains, constraints).getSolutions()
    )


def test_wide_sums_of_fractions_and_wide_classes_are_pruned_as_they_go():
    constraints = [lambda m: (m.MaxSumConstraint(0.5),), lambda m: (spaced(m),)]
    for constraint, count in zip(constraints, [41, 2]):
        domains = dict.fromkeys(range(40), [0, 0.5] if count == 41 else [0, 1])
        assert len(problem(ours, domains, [constraint]).getSolutions()) == count


def test_subclasses_of_domain_and_solver():
    class Even(ours.Domain):
        def __init__(self, most):
            super().__init__(range(0, most, 2))

    class Lowest(ours.Solver):
        def getSolution(self, domains, constraints, vconstraints):
            return {name: (type(domain), min(domain), len(vconstraints[name])) for name, domain in domains.items()}

    made = ours.Problem(Lowest())
    made.addVariables("ab", Even(7))
    made.addConstraint(lambda a: a > 1, "a")
    made.addConstraint(ours.AllDifferentConstraint())
    assert made.getSolution() == {"a": (Even, 2, 1), "b": (Even, 0, 1)}
    with pytest.raises(NotImplementedError, match="Lowest provides only a single solution"):
        made.getSolutions()
    made.setSolver(ours.MinConflictsSolver(rand=random.Random(1)))
    assert made.getSolution()["a"] > 1
    made.setSolver(ours.ParallelSolver())
    rows, positions, size = made.getSolutionsAsListDict(["b", "a"])
    assert size == 9 and rows[positions[0, 6]] == (0, 6)
    made.reset()
    assert (made.getSolutions(), list(made.getSolutionIter())) == ([], [])


def test_the_module_has_the_real_ones_classes_and_methods():
    for name, kind in vars(real).items():
        if (
            isinstance(kind, type)
            and kind.__module__.startswith("constraint")
            and name != "CompilableFunctionConstraint"
        ):
            assert issubclass(getattr(ours, name), getattr(ours, kind.__base__.__name__, kind.__base__))
    for name in ("Problem", "Domain", "Constraint", "Solver"):
        assert {method for method in vars(getattr(real, name)) if method[0] != "_"} <= set(dir(getattr(ours, name)))


def test_sums_of_fractions_round_as_python_does():
    for seed in range(200):
        dice = random.Random(seed)
        domains = {name: dice.sample(dice.choice([range(-3, 9), [0.1, 0.2, -0.3, 0.7, 1, 2.5]]), 4) for name in NAMES}
        weights = [dice.choice([0.1, -0.05, 3, 1]) for _ in NAMES]
        totals = {
            values: functools.reduce(operator.add, map(operator.mul, values, weights))
            for values in itertools.product(*domains.values())
        }
        limit = dice.choice(list(totals.values()))
        for kind, holds in [
            (ours.ExactSumConstraint, operator.eq),
            (ours.MinSumConstraint, operator.ge),
            (ours.MaxSumConstraint, operator.le),
        ]:
            found = problem(ours, domains, [lambda _: (kind(limit, weights),)]).getSolutionsOrderedList()
            assert sorted(found) == sorted(values for values, total in totals.items() if holds(total, limit)), seed
