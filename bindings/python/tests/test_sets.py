"""Questions about a whole set of solutions, against brute force."""

import collections
import itertools

import pytest

import ferz

THROWS = [throw for throw in itertools.product(range(1, 7), repeat=4) if sum(throw) == 20 and throw[0] < throw[1]]


def dice():
    model = ferz.Model()
    die = model.int_vars("die", 4, range(1, 7))
    model.require(sum(die) == 20, die[0] < die[1])
    return model, die


@pytest.mark.parametrize("engine", ["auto", "diagram", "general"])
def test_a_tally_its_candidates_and_a_sample_are_those_of_the_solutions(engine):
    model, die = dice()
    tally = {f"die[{i}]": collections.Counter(throw[i] for throw in THROWS) for i in range(4)}
    assert model.tally(engine=engine) == tally
    assert {name: list(left) for name, left in model.candidates(engine=engine).items()} == {
        name: sorted(counts) for name, counts in tally.items()
    }
    draws = [tuple(solution[die]) for solution in model.sample(400, seed=1, engine=engine)]
    assert set(draws) == set(THROWS)
    assert draws == [tuple(solution[die]) for solution in model.sample(400, seed=1, engine=engine)]


def test_optimal_narrows_a_question_to_the_best_solutions():
    model, die = dice()
    model.maximise(die[0])
    best = [throw for throw in THROWS if throw[0] == 5]
    assert (model.count(), model.count(optimal=True)) == (len(THROWS), len(best))
    assert model.tally(optimal=True)["die[0]"] == {5: len(best)}
    assert {tuple(solution[die]) for solution in model.sample(100, optimal=True)} == set(best)
    assert tuple(model.random(seed=3)[die]) in best


def test_a_model_with_no_solution_has_empty_answers():
    model, die = dice()
    model.require(die[0] == 6)
    assert (model.tally(), model.candidates(), model.sample(3), model.heat_map()) == ({}, None, [], None)


def test_a_heat_map_shows_the_shares():
    # Of the 92 solutions, 4 have a queen in a corner and 18 in the middle of an edge.
    assert "┃4% │9% │17%│20%│" in str(ferz.models.queens(8).heat_map())
