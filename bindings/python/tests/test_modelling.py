"""`import ferz`, against brute force."""

import copy
import functools
import itertools
import operator
import pickle
import random
import subprocess
import sys

import numpy
import pytest

import ferz


def listing(model, variables, **options):
    return [tuple(solution[variables]) for solution in model.solutions(**options)]


def formula(dice, depth):
    """A function that takes either variables or their values."""
    if depth == 0:
        place, constant = dice.randrange(4), dice.randint(-4, 4)
        return lambda values: values[place] if place < 3 else values[0] * 0 + constant
    left, right = formula(dice, depth - 1), formula(dice, dice.randrange(depth))
    binary = dice.choice([operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod])
    unary = dice.choice(
        [operator.pos, operator.pos, operator.neg, abs, lambda x: x**2, lambda x: 7 - x, lambda x: (x > 0) + 1]
    )
    return lambda values: unary(binary(left(values), right(values)))


def test_operators_mean_what_they_do_in_python():
    dice = random.Random(1)
    for _ in range(400):
        domains = [range(dice.randint(-4, 1), dice.randint(2, 5)) for _ in range(3)]
        left, right = formula(dice, 1), formula(dice, 1)
        compare = dice.choice([operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge])
        model = ferz.Model()
        variables = [model.int_var(name, domain) for name, domain in zip("xyz", domains)]
        model.require(compare(left(variables), right(variables)))
        found = set(listing(model, variables))
        for values in itertools.product(*domains):
            try:
                assert (values in found) == compare(left(values), right(values))
            except ZeroDivisionError:
                continue


def spans(starts, lengths):
    return [time for start, length in zip(starts, lengths) for time in range(start, start + length)]


def tour(successors):
    return set(itertools.accumulate(range(len(successors)), lambda node, _: successors[node], initial=0))


PATH = [(0, 1), (1, 2), (2, 3)]
GLOBALS = [
    (ferz.all_different, lambda v: len(set(v)) == 4),
    (lambda x: ferz.all_different_except(x, 0), lambda v: len(set(v) - {0}) == 4 - v.count(0)),
    (lambda x: ferz.table(x[:2], [(0, 1), (3, 2)]), lambda v: v[:2] in [(0, 1), (3, 2)]),
    (lambda x: ferz.forbidden_table(x[:2], [(0, 1)]), lambda v: v[:2] != (0, 1)),
    (lambda x: ferz.count(x[:2], x[2], x[3]), lambda v: v[:2].count(v[2]) == v[3]),
    (
        lambda x: ferz.global_cardinality(x[:3], {1: 1, 2: x[3]}),
        lambda v: (v[:3].count(1), v[:3].count(2)) == (1, v[3]),
    ),
    (lambda x: ferz.nvalue(x[:3], x[3]), lambda v: len(set(v[:3])) == v[3]),
    (lambda x: ferz.inverse(x[:2], x[2:]), lambda v: v in [(0, 1, 0, 1), (1, 0, 1, 0)]),
    (lambda x: ferz.lex_less(x[:2], x[2:]), lambda v: v[:2] < v[2:]),
    (lambda x: ferz.lex_at_most(x[:2], x[2:]), lambda v: v[:2] <= v[2:]),
    (ferz.increasing, lambda v: list(v) == sorted(v)),
    (ferz.strictly_increasing, lambda v: v == (0, 1, 2, 3)),
    (lambda x: ferz.value_precede(x, 2, 1), lambda v: 1 not in v or 2 in v[: v.index(1)]),
    (ferz.circuit, lambda v: len(set(v)) == len(tour(v)) == 4),
    (
        lambda x: ferz.subcircuit(x) & (x[0] == 1),
        lambda v: v[0] == 1 and len(set(v)) == 4 and all(v[n] == n or n in tour(v) for n in range(4)),
    ),
    (lambda x: ferz.disjunctive(zip(x, [2, 1])), lambda v: len(set(spans(v, [2, 1]))) == 3),
    (lambda x: ferz.cumulative([(s, 2, 1) for s in x], 2), lambda v: max(map(spans(v, [2] * 4).count, range(5))) <= 2),
    (
        lambda x: ferz.diffn([(x[0], x[1], 2, 1), (x[2], x[3], 1, 1)]),
        lambda v: v[1] != v[3] or v[2] - v[0] not in (0, 1),
    ),
    (lambda x: ferz.bin_packing(zip(x, [2, 1]), [2, 1]), lambda v: v[:2] == (0, 1)),
    (
        lambda x: ferz.bin_packing_load(zip(x, [2, 1]), x[2:]),
        lambda v: v in [(0, 0, 3, 0), (0, 1, 2, 1), (1, 0, 1, 2), (1, 1, 0, 3)],
    ),
    (
        lambda x: ferz.regular(x, [("a", 1, "a"), ("a", 2, "b"), ("b", 3, "b")], "a", ["b"]),
        lambda v: v in [(1, 1, 1, 2), (1, 1, 2, 3), (1, 2, 3, 3), (2, 3, 3, 3)],
    ),
    (lambda x: ferz.connected([v > 0 for v in x], PATH), lambda v: "0" not in "".join(map(str, v)).strip("0")),
    (
        lambda x: ferz.connected([True, x[0] > 0, True], [(0, 1), (1, 2, x[1] > 0), (0, 2, x[2] > 0)]),
        lambda v: v[2] > 0 or min(v[:2]) > 0,
    ),
    (
        lambda x: ferz.Grid([[True] * 2] * 2).connected(
            lambda a, b: x[a[0] * 2 + b[1] if a[0] == b[0] else a[1] * 2] > 0
        ),
        lambda v: v.count(0) <= 1,
    ),
    (lambda x: ferz.visible([x[0] // x[1], x[2] // x[3]]) >= 0, lambda v: 0 not in v[1::2]),
    (lambda x: ferz.table([], [()]) & ~ferz.table([], []) & ferz.forbidden_table([], []), lambda v: True),
    (lambda x: ferz.region([v > 0 for v in x], PATH, 3), lambda v: v.count(0) == 1 and 0 in (v[0], v[3])),
    (
        lambda x: ferz.regions(x, [(a, b, x[a] == x[b]) for a, b in PATH]),
        lambda v: all(len(list(run)) == size for size, run in itertools.groupby(v)),
    ),
    (lambda x: ferz.single_loop(zip("abcc", "bcad", [v > 0 for v in x])), lambda v: min(v[:3]) > 0 == v[3]),
    (lambda x: ferz.single_path(zip("ab", "bc", [v > 0 for v in x])), lambda v: max(v[:2]) > 0),
    (lambda x: ferz.visible(x) == 3, lambda v: len(set(itertools.accumulate(v, max))) == 3),
    (lambda x: ferz.run_length(v > 0 for v in x) == 2, lambda v: min(v[:2]) > 0 == v[2]),
    (
        lambda x: ferz.element([3, x[1], 0, 1], x[0]) == ferz.max(x[2:]) - ferz.min(x[2], 1),
        lambda v: [3, v[1], 0, 1][v[0]] == max(v[2:]) - min(v[2], 1),
    ),
    (
        lambda x: ((x[0] < 1) ^ x[1].is_in([0, 2])).implies(~ferz.any(v == 3 for v in x) | False),
        lambda v: (v[0] < 1) == (v[1] in (0, 2)) or 3 not in v,
    ),
]


@pytest.mark.parametrize(("rule", "holds"), GLOBALS)
def test_each_constraint(rule, holds):
    model = ferz.Model()
    x = model.int_vars("x", 4, range(4))
    model.require(rule(x))
    assert listing(model, x) == list(filter(holds, itertools.product(range(4), repeat=4)))


def test_choices_take_any_hashable_values():
    model = ferz.Model()
    first, second = model.choice("first", ["red", (1, 2), None]), model.choice("second", [None, 2.5, "red"])
    model.require(ferz.all_different([first, second]), first != (1, 2), second.map(lambda value: len(str(value))) == 3)
    assert [dict(solution) for solution in model.solutions()] == [
        {"first": "red", "second": 2.5},
        {"first": None, "second": "red"},
        {"first": None, "second": 2.5},
    ]
    assert model.solve(given={"first": "red"})[{"key": second}] == {"key": 2.5}
    assert "first != (1, 2)" in model.explain(given={first: (1, 2)})
    with pytest.raises(ferz.ModelError, match="'purple', which is no value"):
        first == "purple"  # noqa: B015


def test_grids_slice_like_arrays():
    model = ferz.Model()
    grid = model.int_grid("cell", 4, 4, range(1, 5))
    model.require(ferz.all_different(group) for group in [*grid.rows(), *grid.columns(), *grid.blocks(2, 2)])
    assert model.count() == 288
    solved = model.solve()[grid]
    assert (solved[1, :], solved[:, -1], solved[2:, 1:3].rows()) == (
        solved.rows()[1],
        solved.columns()[3],
        [row[1:3] for row in solved.rows()[2:]],
    )
    assert (len(solved.neighbours((0, 1))), solved.sight((3, 3), (-1, -1))) == (3, solved.main_diagonals()[0][2::-1])
    clues = model.generate(grid, seed=3)
    assert model.is_unique(given=clues) and not any(
        model.is_unique(given={k: v for k, v in clues.items() if k is not gone}) for gone in clues
    )
    assert sum(len(hint.places) for hint in model.hints(given=clues)) == 16 - len(clues)


def test_groups_and_offsets():
    letters = ferz.Grid(["aab", "bab", "bba"])
    assert letters.groups(lambda one, other: letters[one] == letters[other]).rows() == [[0, 0, 1], [2, 0, 1], [2, 2, 3]]
    assert letters.at_offsets((0, 1), [(2, 1), (-1, 0), (0, -2), (1, -1), (0, 2)]) == ["a", "b"]


def test_loops_islands_and_tilings():
    model = ferz.Model()
    model.require(model.fences("loop", 3, 3).single_loop())
    assert model.count() == 213
    model = ferz.Model()
    links = model.links("path", 3, 3)
    model.require(links.single_path((0, 0), (2, 2)))
    assert (model.count(), len(links.at((0, 1))), len(links.around((1, 1)))) == (12, 3, 4)
    model.require(links.runs((0, 0), (0, 1), 2), ~links.visits((1, 1)))
    assert model.count() == 1
    model = ferz.Model()
    islands = model.islands(model.bool_grid("land", 1, 5), {(0, 0): 2, (0, 3): None})
    model.require(islands.are_whole(), islands.cover_the_land(), islands.lie_apart())
    assert sorted(solution[islands.sizes[0, 3]] for solution in model.solutions()) == [1, 2]
    model, board = ferz.Model(), ferz.Grid([[True] * 4] * 4)
    places = board.placements([(0, 0), (0, 1)])
    model.require(ferz.exact_cover(board.positions(), zip(model.bool_vars("laid", len(places)), places)))
    assert model.count() == 36


def queens(n):
    model = ferz.Model()
    rows = model.int_vars("row", n, range(n))
    model.require(ferz.all_different(queen + slope * row for row, queen in enumerate(rows)) for slope in (-1, 0, 1))
    return model, rows


def test_symmetry_and_the_packed_engine():
    model, rows = queens(8)
    model.symmetry(rows, lambda row, column: (row, 7 - column))
    model.symmetry(rows, lambda row, column: (column, 7 - row))
    assert (model.count(), model.stats.engine, model.count(up_to_symmetry=True)) == (92, "packed", 12)


def test_optimisation_and_limits():
    model = ferz.Model()
    packed = model.bool_vars("packed", 4)
    model.require(sum(weight * item for weight, item in zip([5, 4, 6, 3], packed)) <= 10)
    worth = sum(price * item for price, item in zip([10, 40, 30, 50], packed))
    model.maximise(worth)
    assert (model.solve()[worth], model.solve()[packed]) == (90, [False, True, False, True])
    assert [solution[worth] for solution in model.improvements()][-1] == 90
    with pytest.raises(ferz.Stopped, match="node limit") as stop:
        queens(14)[0].count(node_limit=100_000)
    assert 0 < stop.value.partial < 365_596
    assert next(queens(20)[0].solutions())["row[1]"] == 2


def test_steps_are_data_and_puzzles_come_to_order():
    sudoku = ferz.models.sudoku("." * 81)
    clues = sudoku.generate(sudoku.grid, difficulty="medium", clue_symmetry="half-turn", seed=1)
    cells, steps = list(sudoku.grid), list(sudoku.hints(given=clues))
    assert [cell in clues for cell in cells] == [cell in clues for cell in reversed(cells)]
    grade, answer = sudoku.grade(given=clues), sudoku.solve(given=clues)
    assert (grade.difficulty, int(grade.score)) == ("medium", max(step.cost for step in steps))
    removed = [pair for step in steps for pair in step.removes]
    assert removed and all(answer[cell] != value for cell, value in removed)
    cell, value = steps[0].places[0]
    assert next(sudoku.hints({cell: value}, given=clues)).text != steps[0].text
    for wrong in (value % 9 + 1, set(range(1, 10)) - {value}):
        assert [step.technique for step in sudoku.hints({cell: wrong}, given=clues)] == ["mistake"]
    assert sudoku.grade() is None
    akari = ferz.models.generate_pencil("akari", (6, 6), difficulty="easy")
    assert ferz.models.pencil("akari", akari).grade().difficulty == "easy"
    with pytest.raises(ferz.ModelError, match="easy, medium"):
        sudoku.generate(sudoku.grid, difficulty="tough")


def test_explanations_hints_and_propagation_use_names():
    model = ferz.Model()
    ann, bob = model.int_var("Ann", range(1, 10)), model.int_var("Bob", range(1, 10))
    model.require(ann * ann == 49, name="her square is 49")
    model.require((ann + bob == 12).named("they are twelve"))
    model.phrase([ann, bob], lambda who, age: f"{['Ann', 'Bob'][who]} is {age}")
    assert [hint.deductions + hint.rules for hint in model.hints()] == [
        ["Ann is 7", "her square is 49"],
        ["Bob is 5", "they are twelve"],
    ]
    assert (model.forced(), model.propagate()) == ({ann: 7, bob: 5}, {"Ann": range(7, 8), "Bob": range(5, 6)})
    assert model.broken_rules({"Ann": 7, bob: 1}) == ["they are twelve"]
    model.require(bob > ann, name="he is older")
    assert (model.solve(), model.explain()) == (None, ["her square is 49", "they are twelve", "he is older"])


def test_a_small_function_is_tabulated_and_a_large_one_called_back():
    model, calls = ferz.Model(), []
    rows = model.int_vars("row", 8, range(8))
    for (upper, one), (lower, other) in itertools.combinations(enumerate(rows), 2):
        model.require(
            ferz.predicate(lambda a, b, d=lower - upper: calls.append(0) or abs(a - b) not in (0, d), one, other)
        )
    assert (model.count(), model.stats.engine, len(calls)) == (92, "packed", 28 * 64)
    model.require(ferz.predicate(lambda *columns: columns[0] + columns[7] == 7, *rows))
    assert model.count(threads=4) == sum(a + b == 7 for a, *_, b in listing(*queens(8)))


def test_a_long_sum_is_not_quadratic_or_deep():
    model = ferz.Model()
    flags = model.bool_vars("flag", 100_000)
    model.require(sum(flags) == 100_000, functools.reduce(operator.or_, flags[:500]))
    assert model.solve()[flags[-1]] is True


def test_formulas_of_any_depth_are_built_and_freed():
    model = ferz.Model()
    flags = model.bool_vars("flag", 200_000)
    assert repr(sum(flags)) == "<ferz.Expr from 0 to 200000>"
    model.require(functools.reduce(lambda chain, flag: flag & chain, flags))
    assert model.count() == 1
    model.require(functools.reduce(lambda chain, flag: (chain | flag) & flag, flags))
    with pytest.raises(ferz.ModelError, match="nests more than"):
        model.solve()


def test_a_part_that_is_used_again_keeps_its_meaning():
    model = ferz.Model()
    x, y = model.int_vars("x", 2, range(-4, 5))
    total, either = x + 2 * y, (x > 0) | (y > 0)
    model.require(
        total != 1, (total - x).is_in({-2, 4, 6}), (3 - total) % 4 != 0, (either | either) & (either + x != 3)
    )
    assert listing(model, [x, y]) == [
        (a, b)
        for a, b in itertools.product(range(-4, 5), repeat=2)
        if a + 2 * b != 1 and b in (-1, 2, 3) and (3 - a - 2 * b) % 4 and (a > 0 or b > 0) and a != 2
    ]


def test_bounds_past_64_bits_stay_true():
    x, y = ferz.Model().int_vars("x", 2, range(2**40, 2**40 + 2))
    assert repr(x * 2**40 - y * 2**40) == f"<ferz.Expr from {-(2**40)} to {2**40}>"
    with pytest.raises(ferz.ModelError, match="62 bits"):
        -(x * 2**61 * 2**61 * -(2**61)) % 3
    with pytest.raises(TypeError, match="modulus"):
        pow(x, 2, 3)


def test_the_bundled_models():
    models = ferz.models
    assert [
        puzzle.count()
        for puzzle in (
            models.queens(8, [(0, 0)]),
            models.zebra(),
            models.langford(4),
            models.magic_square(3),
            models.cryptarithm("TO+GO=OUT"),
        )
    ] == [4, 1, 2, 8, 1]
    golomb, sudoku = models.golomb(4), models.sudoku([[2, 0, 0, 1], [0] * 4, [0, 3, 2, 0], [0] * 4])
    assert golomb.solve()[golomb.variables] == [0, 1, 4, 6]
    assert sudoku.solve()[sudoku.grid[0]] == [2, 4, 3, 1] and "┃" in str(sudoku.solve())
    assert models.pencil("masyu", models.generate_pencil("masyu", (6, 6), seed=2)).is_unique()
    sudoku.require(sudoku.grid[0, 1] == 3)
    assert sudoku.solve() is None
    with pytest.raises(ferz.ModelError, match="line 2, column 5"):
        models.csp("A in 1..2\nA < B")


@pytest.mark.parametrize(
    "read", [ferz.models.sudoku, lambda rows: ferz.models.sudoku_variant(f"size 4\nclues\n{rows}")]
)
def test_a_given_holds_besides_the_clues(read):
    puzzle, other = read("1...\n....\n....\n...."), read("2...\n....\n....\n....")
    corner, free = puzzle.grid[0, 0], puzzle.grid[3, 3]
    for given in [{corner: 2}, {corner.name: 2}, {corner: 1, corner.name: 2}, {free: 2, free.name: 3}]:
        for question in ("solve", "random", "forced", "propagate"):
            assert getattr(puzzle, question)(given=given) is None
        for question in ("solutions", "improvements", "hints"):
            assert list(getattr(puzzle, question)(given=given)) == []
        assert puzzle.count(given=given) == puzzle.count(given=given, up_to_symmetry=True) == 0
        assert not puzzle.is_unique(given=given) and puzzle.generate(puzzle.grid, given=given) is None
        assert {row["solutions"] for row in puzzle.compare(given=given)} == {0}
        assert not any("solution" in step for step in puzzle.trace(given=given))
        assert puzzle.explore(given=given).html != puzzle.explore().html
    assert puzzle.explain(given={corner: 2}) == [f"{corner.name} = 1", f"{corner.name} = 2"]
    assert puzzle.count(given={corner: 1, corner.name: 1}) == puzzle.count() == 72
    assert puzzle.broken_rules(other.solve()) == [f"{corner.name} = 1"]
    assert puzzle.broken_rules({**puzzle.solve(), corner: 1}) == []


@pytest.mark.parametrize("copier", [copy.copy, copy.deepcopy])
def test_a_copy_is_its_own_model(copier):
    puzzle = ferz.models.sudoku("1...\n....\n....\n....")
    colour = puzzle.choice("colour", ["red", "blue"])
    drawn, twin = str(puzzle.solve()), copier(puzzle)
    twin.require(twin.choice("shade", ["green", "blue"]) == colour)
    twin.clues[twin.grid[0, 1]] = 2
    twin.picture.text((-1, 0), "twin")
    assert (twin.count(), twin.count(given={puzzle.grid[0, 2]: 3}), twin.solve()["shade"]) == (24, 12, "blue")
    assert (puzzle.count(), str(puzzle.solve())) == (144, drawn)
    with pytest.raises(ferz.ModelError, match="another model"):
        twin.count(given={puzzle.int_var("shade", [1]): 1})


def test_pythons_and_numpys_habits():
    model = ferz.Model()
    flags = model.bool_vars("flag", 2)
    model.require(ferz.table(flags, numpy.eye(2, dtype=bool)), numpy.True_, flags[0] | numpy.False_)
    solution = model.solve(given={flags[1]: numpy.False_}, threads=1024)
    assert pickle.loads(pickle.dumps(solution)) == {"flag[0]": True, "flag[1]": False}
    assert copy.deepcopy(solution)[flags] == [True, False]
    assert [model.count(time_limit=limit) for limit in (float("inf"), 1e300, 1.8e19, 9e18)] == [1] * 4


@pytest.mark.skipif(sys.platform != "linux", reason="it limits memory as Linux does")
def test_many_choices_take_linear_memory():
    program = """if True:
        import resource, ferz
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        model = ferz.Model()
        choices = [model.choice(f"choice {index}", ["", f"own {index}"]) for index in range(8000)]
        model.require(choice.map(len) > 0 for choice in choices)
        assert model.solve(threads=1)[choices[-1]] == "own 7999"
        assert model.broken_rules(model.solve(threads=1)) == []
    """
    subprocess.run([sys.executable, "-c", program], check=True)


def test_notebook_forms():
    model, rows = queens(5)
    assert model.solve()._repr_svg_().count("row[") == 5
    model.picture = ferz.Picture(5, 5, "chequered")
    for square in enumerate(rows):
        model.picture.mark(square, "queen")
    model.picture.text((-1, 0), "<b>")
    assert model.solve()._repr_svg_().count("♛") == 5 and "&lt;b&gt;" in model.solve().svg()
    assert [(row["strategy"], row["solutions"]) for row in model.compare(all=True)][0] == ("backtracking", 10)
    assert "<script" not in model.explore(title='"><script>')._repr_html_()
    assert (
        list(model.trace(propagation="none"))[2]
        == "  try row[1] = 0: fails (all_different(row[0], row[1], row[2], row[3], row[4]), with row[0])"
    )


def test_a_model_that_has_changed_is_compiled_again():
    model = ferz.Model()
    x, y = model.int_vars("x", 2, range(4))
    assert (model.count(), model.count(given={x: 1}), model.count(engine="general"), model.count(limit=5)) == (
        16,
        4,
        16,
        5,
    )
    with pytest.raises(ferz.Stopped):
        model.count(time_limit=0)
    model.require(x < y)
    assert model.count() == 6
    model.int_vars("digit", 50, range(10))
    assert model.count() == model.stats.solutions == 6 * 10**50


def test_unique_gives_the_solutions_that_differ():
    model = ferz.Model()
    x, y = model.int_vars("x", 2, range(2))
    none, one, two = model.unique_each([{x: 5}, {x: 0, y: 1}, {x: 1}])
    assert none == (None, None) and one and one.first[x, y] == [0, 1] and not two
    assert sorted(two.first.differences(two.second)["x[1]"]) == [0, 1]
    assert model.is_unique(given={x: 0, y: 0}) is True and not model.unique()
    assert model.count_each([{x: 5}, {}], limit=3) == [0, 3]


def test_a_refusal_gives_its_reason():
    queens = ferz.models.queens(8)
    for question in (queens.count, queens.is_unique, queens.solutions):
        with pytest.raises(ferz.ModelError, match="cannot count, list or prove"):
            question(engine="local")


def test_the_strategies_of_a_study_share_its_time_limit():
    rows = ferz.models.queens(30).compare(all=True, time_limit=1)
    # A strategy that had the whole second could not report less.
    assert all(row["stopped"] for row in rows) and min(row["seconds"] for row in rows) < 1


def test_a_colouring_holds_only_its_rules():
    path = ferz.models.colouring("a b\nb c\nc d")
    assert not path.is_unique() and not path.forced()
    assert all(path.solve(given={"a": colour})["a"] == colour for colour in (1, 2, 3))


def test_the_variables_of_links_and_islands_are_keys_of_answers():
    model = ferz.Model()
    links = model.links("loop", 2, 2)
    model.require(links.single_loop())
    assert all(model.forced()[flag] is True for flag in links.steps.values())

    model = ferz.Model()
    fences = model.fences("fence", 1, 2)
    model.require(fences.single_loop())
    clues = model.generate(fences.steps.values(), seed=1)
    assert clues and set(clues) <= set(fences.steps.values()) and model.is_unique(given=clues)

    model = ferz.Model()
    islands = model.islands(model.bool_grid("land", 1, 3), {(0, 0): 2})
    model.require(islands.are_whole())
    forced = model.forced()
    assert forced[islands.sizes[0, 0]] == 2 and forced[islands.cells[0, 0][0, 1]] is True


def test_a_set_of_choices_is_explained_in_words():
    model = ferz.Model()
    drink = model.choice("drink", ["tea", "milk", "water"])
    model.require(drink.is_in(["tea", "water"]), drink == "milk")
    assert model.explain() == ["drink in {tea, water}", "drink = milk"]


def test_a_star_import_leaves_the_built_in_functions_alone():
    names = {}
    exec("from ferz import *", names)
    assert {"Model", "all_different", "models"} <= set(names) and not {"all", "any", "max", "min"} & set(names)
    exec("from ferz.constraint import *", names)
    assert {"Problem", "Unassigned", "check_if_compiled"} <= set(names) and "problem" not in names
