"""Preferences, diverse solutions and diagnoses."""

import itertools

import pytest

import ferz


def tables():
    model = ferz.Model()
    ann, bo, cy = guests = [model.int_var(name, range(2)) for name in ("Ann", "Bo", "Cy")]
    model.prefer(ann != bo, weight=5, name="Ann and Bo apart")
    model.prefer([bo != cy, ann != cy], weight=2, name="Cy alone")
    return model, guests


def test_the_broken_preferences_are_named_with_their_costs():
    model, guests = tables()
    best = model.solve()
    assert (model.broken_preferences(best), model.broken_rules(best)) == ({"Cy alone": 2}, ["Cy alone"])
    together = model.solve(given=dict.fromkeys(guests, 0))
    assert model.broken_preferences(together) == {"Ann and Bo apart": 5, "Cy alone": 4}
    assert (model.count(), model.count(optimal=True)) == (8, 4)


def test_diverse_solutions_are_optimal_and_far_apart():
    model, guests = tables()
    first, second = (solution[guests] for solution in model.diverse(2))
    assert first[0] != first[1] and second == [1 - table for table in first]
    assert (len(model.diverse(9)), model.diverse(0)) == (4, [])


def test_a_bad_weight_or_count_is_refused():
    model, guests = tables()
    with pytest.raises(ferz.ModelError, match="weight -1"):
        model.prefer(guests[0] == 1, weight=-1)
    with pytest.raises(TypeError, match="scale fractions"):
        model.prefer(guests[0] == 1, weight=0.5)
    with pytest.raises(ferz.ModelError, match="-1 solutions"):
        model.diverse(-1)
    with pytest.raises(TypeError, match="a solution of this model"):
        model.broken_preferences({"Ann": 1})


def test_a_diagnosis_groups_the_rules_and_says_what_to_drop():
    model = ferz.Model()
    holes = model.int_vars("hole", 6, range(5))
    assert model.diagnose() is None
    for first, second in itertools.combinations(range(6), 2):
        model.require(holes[first] != holes[second], name=f"apart {first} {second}")
    diagnosis = model.diagnose()
    assert diagnosis.families == {"apart * *": diagnosis.conflict} and diagnosis.conflict == model.explain()
    assert (len(diagnosis.conflict), len(diagnosis.to_drop), diagnosis.is_fewest) == (15, 1, True)
    assert "apart * * (15 rules" in str(diagnosis)
