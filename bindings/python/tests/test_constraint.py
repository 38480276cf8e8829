"""`ferz.constraint`, against python-constraint 2 itself and against brute force."""

import functools
import itertools
import operator
import random
import traceback
from decimal import Decimal
from fractions import Fraction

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


FRACTIONS = [
    ([-3, 0, 1, 2, 5, 8], [0.1, -0.05, 3, 1]),
    ([0.1, 0.2, -0.3, 0.7, 1, 2.5], [0.1, -0.05, 3, 1]),
    ([0, 1e-11, 4e-11, 6e-11, 1e-10], [1, 2]),
    ([0, 1, Decimal("0.1"), Decimal("-2.5"), Decimal("0.3")], [Decimal("1.5"), -1, 2]),
    ([0, 1, Fraction(1, 3), Fraction(-2, 3), 2**70], [Fraction(1, 7), -1]),
]


@pytest.mark.parametrize("way", ["tabulated", "called back", "in Python"])
def test_a_total_of_floats_is_rounded_to_ten_decimals_and_any_other_is_exact(way, monkeypatch):
    if way == "called back":
        monkeypatch.setattr("ferz._functions.MAX_TABULATED", 0)
    for seed in range(600):
        dice = random.Random(seed)
        pool, multipliers = dice.choice(FRACTIONS)
        domains = {name: dice.sample(pool, 3) for name in NAMES}
        bound, holds = dice.choice([("Exact", operator.eq), ("Min", operator.ge), ("Max", operator.le)])
        kind, has_target = dice.choice(["Sum", "Prod"]), dice.random() < 0.4
        weights = [dice.choice(multipliers) if kind == "Sum" else 1 for _ in NAMES[: 4 - has_target]]

        def total(values):
            exact = functools.reduce(
                operator.add if kind == "Sum" else operator.mul, map(operator.mul, values, weights)
            )
            is_rounded = isinstance(exact, float) and not (has_target and kind == "Prod" and bound != "Exact")
            return round(exact, 10) if is_rounded else exact

        rows = list(itertools.product(*domains.values()))
        limit = total(dice.choice(rows))
        arguments = ["d", "abc", [*weights, 1]] if has_target else [limit, weights]
        rule = getattr(ours, f"{'Variable' * has_target}{bound}{kind}Constraint")(
            *arguments[: None if kind == "Sum" else -1]
        )
        made = problem(ours, domains, [lambda _: (rule,), *[lambda m: (anything(m),)] * (way == "in Python")])
        expected = [row for row in rows if holds(total(row), row[3] if has_target else limit)]
        assert sorted(made.getSolutionsOrderedList()) == sorted(expected), seed


def test_every_way_to_make_change_is_found():
    coins = {"nickels": range(18), "dimes": range(9), "quarters": range(4)}
    made = problem(ours, coins, [lambda m: (m.ExactSumConstraint(0.85, [0.05, 0.10, 0.25]),)])
    ways = [(a, b, c) for a, b, c in itertools.product(*coins.values()) if 5 * a + 10 * b + 25 * c == 85]
    assert sorted(made.getSolutionsOrderedList()) == ways and len(ways) == 22


def anything(module):
    """A class of the user's, which keeps the search in Python."""
    return type("Anything", (module.Constraint,), {"__call__": lambda *_: True})()


class Divides(ours.Constraint):
    def __call__(self, variables, domains, assignments, forwardcheck=False):
        if all(name in assignments for name in variables):
            return 6 % assignments["b"] == 0
        return not forwardcheck or self.forwardCheck(variables, domains, assignments)


RISKS = [
    (lambda b: 6 % b == 0, "b"),
    (lambda a, b: 6 % b == 0, "ab"),
    ("6 % b == 0",),
    (Divides(), "b"),
    (Divides(), "ab"),
]
GUARDS = [(ours.NotInSetConstraint([0]),), (lambda a, b: b, "ab"), ("a * b",), (ours.MinProdConstraint(1), "ab")]


@pytest.mark.parametrize("risk", RISKS)
@pytest.mark.parametrize("in_python", [False, True])
def test_any_constraint_guards_any_other_in_either_order(risk, in_python):
    def solutions(*constraints, b=(0, 2, 3, 4)):
        listed = [*constraints, *[(anything(ours),)] * in_python]
        made = problem(ours, {"a": [1, 2], "b": b}, [lambda _, own=own: own for own in listed])
        return sorted(made.getSolutionsOrderedList())

    for guard in GUARDS:
        assert solutions(risk, guard) == solutions(guard, risk) == [(1, 2), (1, 3), (2, 2), (2, 3)]
        assert solutions(risk, guard, b=[0]) == []
    with pytest.raises(ZeroDivisionError):
        solutions(risk)


@pytest.mark.parametrize(
    ("size", "term", "values", "comparison", "count"),
    [
        (350, "{}", [0, 1], ">= 349", 351),
        (5000, "{}", [0, 1], "== 5000", 1),
        (3500, "2 * {}", [0, 1], "< 1", 1),
        (600, "({} == 1)", [0, 1], "== 0", 1),
        (60, "{}", [0, 0.5], "<= 0.5", 61),
        (60, "{}", [0, 1], "> 58.5", 61),
        (60, "{}", [0, 0.25], "== total", 61),
    ],
)
def test_a_long_sum_in_a_string(size, term, values, comparison, count):
    names = [f"x{index}" for index in range(size)]
    domains = dict.fromkeys(names, values) | ({"total": [0, 0.25]} if "total" in comparison else {})
    text = f"{' + '.join(map(term.format, names))} {comparison}"
    assert len(problem(ours, domains, [lambda _: (text,)]).getSolutions()) == count


def test_the_bounds_of_a_long_sum_lose_nothing():
    names = "abcdefghi"
    for seed in range(60):
        dice = random.Random(seed)
        domains = {name: dice.sample([0.1, 0.2, -0.3, 0.7, 1, 1e-11], 2) for name in names}
        rows = list(itertools.product(*domains.values()))
        sides = [
            " + ".join(names[:8]),
            dice.choice(["i", repr(abs(functools.reduce(operator.add, dice.choice(rows)[:8])))]),
        ]
        text = dice.choice(["==", "<", "<=", ">", ">="]).join(dice.sample(sides, 2))
        made = problem(ours, domains, [lambda _: (text,), *[lambda m: (anything(m),)] * (seed % 2)])
        holds = eval(f"lambda {', '.join(names)}: {text}")
        assert sorted(made.getSolutionsOrderedList()) == sorted(row for row in rows if holds(*row)), text


def test_a_wide_product_is_pruned_as_it_goes():
    assert (
        len(problem(ours, dict.fromkeys(range(64), [1, 2]), [lambda m: (m.MaxProdConstraint(2),)]).getSolutions()) == 65
    )


@pytest.mark.parametrize("name", ["lambda", "in", "yield", "None", "not", "min"])
def test_a_variable_may_be_named_like_a_keyword(name):
    domains = {name: [1, 2], f"{name}_": [1, 2], "word": [name, "other"]}
    made = problem(ours, domains, [lambda _: (f"({name} + 1) == {name}_ and\\\n word == '{name}'",)])
    assert made.getSolutions() == [{name: 1, f"{name}_": 2, "word": name}]


def test_a_keyword_is_still_an_operator_and_a_chain_is_pythons():
    made = problem(ours, dict.fromkeys(["or", "a", "b"], [1, 2]), [lambda _: (["a == 1 or b == 3", "or != a != b"],)])
    assert made.getSolutions() == [{"or": 2, "a": 1, "b": 2}]


def test_the_first_solutions_of_the_iterator_need_no_full_search():
    """The least solution lies behind a proof that 14 pigeons need more than 13 holes."""
    made = ours.Problem()
    made.addVariable("spare", [0, 1])
    made.addVariables(range(14), range(14))
    for one, other in itertools.combinations(range(14), 2):
        made.addConstraint(operator.ne, [one, other])
    for pigeon in range(14):
        made.addConstraint(lambda spare, hole: hole < 13 + spare, ["spare", pigeon])
    assert [solution["spare"] for solution in itertools.islice(made.getSolutionIter(), 3)] == [1] * 3
