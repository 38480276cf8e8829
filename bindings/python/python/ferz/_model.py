"""Models, and what can be asked of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar

from . import _engine
from ._results import Diagnosis, Grade, HeatMap, Hint, Page, Solution, Stats, Stopped, Uniqueness, drawn
from ._statement import Statement
from ._variables import Variable

if TYPE_CHECKING:
    from typing_extensions import Unpack

T = TypeVar("T")
Difficulty = Literal["easy", "medium", "hard", "fiendish"]
ClueSymmetry = Literal["none", "half-turn", "quarter-turn", "mirror"]


class Options(TypedDict, total=False):
    """The keyword arguments of every question. Each but `given` and `optimal` is as the flag of that name on the command line."""

    given: Mapping[Any, Any]
    """Values for some variables, or for their names, in this question alone. They hold besides the model's clues."""
    optimal: bool
    """Whether the question is about the optimal solutions alone."""
    time_limit: float | None
    memory_limit: int | None
    node_limit: int | None
    threads: int
    seed: int
    engine: Literal["auto", "general", "packed", "local", "learning", "diagram"]
    propagation: Literal["auto", "none", "forward", "arc", "ac3", "domain"]
    variable: str
    value: str
    backjump: bool
    free_search: bool
    use_symmetry: bool
    up_to_symmetry: bool


class Asking:
    """One question, from its options to its answer."""

    def __init__(self, model: Model, options: Options, counts: bool = False, is_batch: bool = False) -> None:
        settings: dict[str, object] = dict(options)
        settings.pop("given", None)
        is_optimal = settings.pop("optimal", False)
        if is_optimal and is_batch:
            raise _engine.ModelError("each puzzle has an optimum of its own, so optimal=True takes one at a time")
        self.model = model
        self.size = len(model._variables)
        self.clues = model._encoded(model.clues) + model._encoded(options.get("given") or {})
        if options.get("up_to_symmetry") or counts and options.get("use_symmetry", True):
            model._hand_over_symmetries()
        # In a batch the clues go with each puzzle.
        self.native = _engine.Question(model._native, [] if is_batch else self.clues, settings)
        if is_optimal:
            self.native, report = self.native.optimal()
            self.finished(None, report)

    def solution(self, native: _engine.Solution) -> Solution:
        return Solution(self.model, native, self.clues, self.size)

    def each(self, puzzles: Iterable[Mapping[Any, Any]]) -> list[list[tuple[_engine.Term, int]]]:
        return [self.clues + self.model._encoded(puzzle) for puzzle in puzzles]

    def all_finished(self, answers: Sequence[tuple[T, _engine._Report]]) -> list[T]:
        """The `partial` of a stop is the answers before the first that was stopped."""
        values: list[T] = []
        for value, report in answers:
            self.finished(values, report)
            values.append(value)
        return values

    def finished(self, value: T, report: _engine._Report | None) -> T:
        if report is not None:
            self.model.stats = Stats(*report[1])
            if report[0] is not None:
                raise Stopped(report[0], value, self.model.stats)
        return value

    def one(self, answer: tuple[_engine.Solution | None, _engine._Report]) -> Solution | None:
        return self.finished(answer[0] and self.solution(answer[0]), answer[1])

    def assignment(self, answer: tuple[list[tuple[str, int]] | None, _engine._Report]) -> dict[Any, Any] | None:
        variables = self.model._by_name()
        pairs, report = answer
        return self.finished(
            None if pairs is None else {variables[name]: variables[name]._decode(code) for name, code in pairs}, report
        )

    def values(self, answer: tuple[_engine._Left, _engine._Report]) -> dict[str, Sequence[Any]] | None:
        variables = self.model._by_name()
        left, report = answer
        return self.finished(
            None if left is None else {name: variables[name]._decoded(ranges) for name, ranges in left}, report
        )

    def lazily(self, stream: _engine.Stream, take: Callable[[_engine.Stream], T | None]) -> Iterator[T]:
        """The stream has started, so any mistake has been raised, and it searches only as far as it is asked to."""

        def items() -> Iterator[T]:
            while (item := take(stream)) is not None:
                yield item
            self.finished(None, stream.report())

        return items()

    def solutions(self, kind: str) -> Iterator[Solution]:
        return map(self.solution, self.lazily(self.native.stream(kind, False), _engine.Stream.next_solution))


class Model(Statement):
    """A problem: variables, the rules that their values must obey, and questions about its solutions.

    A limit raises `Stopped`. `copy.copy` gives a model that shares the variables so far, and takes rules of its own.
    """

    stats: Stats | None = None
    """The work of the latest search."""

    def solve(self, **options: Unpack[Options]) -> Solution | None:
        """One solution, which is the best if there is an objective; or `None` if there is none."""
        asking = Asking(self, options)
        return asking.one(asking.native.solve())

    def solutions(self, ordered: bool = True, **options: Unpack[Options]) -> Iterator[Solution]:
        """Every solution, lazily and whatever the objective: in lexicographic order, or else in any that is quick."""
        return Asking(self, options).solutions("ordered" if ordered else "any")

    def improvements(self, **options: Unpack[Options]) -> Iterator[Solution]:
        """Ever better solutions, of which the last is optimal."""
        return Asking(self, options).solutions("improving")

    def count(self, limit: int | None = None, **options: Unpack[Options]) -> int:
        """The number of solutions, whatever the objective; or `limit`, if there are as many."""
        asking = Asking(self, options, counts=True)
        return asking.finished(*asking.native.count(limit))

    def tally(self, **options: Unpack[Options]) -> dict[str, dict[Any, int]]:
        """For each variable's name, how many solutions have each value. It is empty if there is no solution."""
        asking = Asking(self, options)
        variables = self._by_name()
        return {
            name: {variables[name]._decode(code): count for code, count in counts}
            for name, counts in asking.finished(*asking.native.tally())
        }

    def heat_map(self, **options: Unpack[Options]) -> HeatMap | None:
        """The tally drawn on the model's picture, or else on its constraint graph; or `None` if there is no solution."""
        asking = Asking(self, options)
        forms = asking.finished(*asking.native.heat_map(drawn(self)))
        return None if forms is None else HeatMap(*forms)

    def candidates(self, **options: Unpack[Options]) -> dict[str, Sequence[Any]] | None:
        """For each variable's name, the values that it has in some solution; or `None` if there is no solution."""
        asking = Asking(self, options)
        return asking.values(asking.native.candidates())

    def sample(self, k: int, **options: Unpack[Options]) -> list[Solution]:
        """`k` independent draws by `seed`, in each of which every solution is as likely; or none, if there is none."""
        if k < 0:
            raise _engine.ModelError(f"a sample cannot have {k} draws")
        asking = Asking(self, options)
        drawn, report = asking.native.sample(k, options.get("seed", 0))
        return asking.finished([asking.solution(native) for native in drawn], report)

    def diverse(self, k: int, **options: Unpack[Options]) -> list[Solution]:
        """Up to `k` solutions that differ from each other as much as possible: optimal ones, if there is an objective."""
        if k < 0:
            raise _engine.ModelError(f"there cannot be {k} solutions")
        asking = Asking(self, options)
        found, report = asking.native.diverse(k)
        return asking.finished([asking.solution(native) for native in found], report)

    def broken_preferences(self, solution: Solution) -> dict[str, int]:
        """The name and the cost of each preference that a solution breaks. Those that share a name are added up."""
        if not isinstance(solution, Solution):
            raise TypeError(f"expected a solution of this model, found {solution!r:.60}")
        return dict(self._native.broken_preferences(solution._native))

    def is_unique(self, **options: Unpack[Options]) -> bool:
        """Whether there is exactly one solution. `unique` gives the solutions that show it."""
        asking = Asking(self, options)
        found, report = asking.native.unique()
        return len(asking.finished([asking.solution(native) for native in found], report)) == 1

    def unique(self, **options: Unpack[Options]) -> Uniqueness:
        """No solution, the only one, or two that differ."""
        asking = Asking(self, options)
        found, report = asking.native.unique()
        return asking.finished(Uniqueness(*map(asking.solution, found)), report)

    def unique_each(self, puzzles: Iterable[Mapping[Any, Any]], **options: Unpack[Options]) -> list[Uniqueness]:
        """What `unique` answers with each of `puzzles` as `given`, far faster than one by one."""
        asking = Asking(self, options, is_batch=True)
        givens = asking.each(puzzles)
        return asking.all_finished(
            [
                (Uniqueness(*(Solution(self, native, clues, asking.size) for native in found)), report)
                for clues, (found, report) in zip(givens, asking.native.unique_each(givens))
            ]
        )

    def count_each(
        self, puzzles: Iterable[Mapping[Any, Any]], limit: int | None = None, **options: Unpack[Options]
    ) -> list[int]:
        """The same for `count`."""
        asking = Asking(self, options, counts=True, is_batch=True)
        return asking.all_finished(asking.native.count_each(asking.each(puzzles), limit))

    def plan(self, question: str = "count", **options: Unpack[Options]) -> str:
        """Which engines answer a question, such as "one", "unique", "all", "count", "tally" or "best", and why."""
        return Asking(self, options, counts=question == "count").native.plan(question)

    def random(self, **options: Unpack[Options]) -> Solution | None:
        """A solution picked by `seed`, which is optimal if there is an objective.

        The draw is fair if a `sample` takes no more than about a second. Otherwise any solution can come up, though
        not all are equally likely.
        """
        asking = Asking(self, options)
        return asking.one(asking.native.random(options.get("seed", 0)))

    def explain(self, **options: Unpack[Options]) -> list[str] | None:
        """The names of a minimal set of rules that conflict, or `None` if there is a solution."""
        asking = Asking(self, options)
        return asking.finished(*asking.native.explain())

    def diagnose(self, **options: Unpack[Options]) -> Diagnosis | None:
        """What `explain` finds by families of rules, and the fewest rules to drop; or `None` if there is a solution."""
        asking = Asking(self, options)
        found, report = asking.native.diagnose()
        return asking.finished(None if found is None else Diagnosis(found[0], dict(found[1]), *found[2:]), report)

    def forced(self, **options: Unpack[Options]) -> dict[Any, Any] | None:
        """The variables that have one value in every solution, with that value; or `None` if there is no solution."""
        asking = Asking(self, options)
        return asking.assignment(asking.native.forced())

    def generate(
        self,
        cells: Iterable[Variable],
        difficulty: Difficulty | None = None,
        clue_symmetry: ClueSymmetry = "none",
        **options: Unpack[Options],
    ) -> dict[Any, Any] | None:
        """A new puzzle for each `seed`: values for some of `cells` that force all the others.

        It has none to spare, but for the sake of its difficulty or its symmetry.
        """
        if difficulty:
            self._hand_over_phrases()
        asking = Asking(self, options)
        seed = options.get("seed", 0)
        return asking.assignment(asking.native.generate(self._handles(cells), seed, difficulty, clue_symmetry))

    def propagate(self, **options: Unpack[Options]) -> dict[str, Sequence[Any]] | None:
        """Each variable's values after propagation alone, or `None` if that finds a contradiction."""
        asking = Asking(self, options)
        return asking.values(asking.native.propagated())

    def hints(self, marks: Mapping[Any, Any] | None = None, **options: Unpack[Options]) -> Iterator[Hint]:
        """The easiest next step, again and again.

        `marks` has what a player has filled in: a value, or a `set` of pencil marks. If that is wrong, the one step says where.
        """
        self._hand_over_phrases()
        asking, variables = Asking(self, options), self._by_name()
        marked = self._own(variables.get(key, key) if isinstance(key, str) else key for key in marks or {})
        encoded = [
            (variable._handle, [variable._encode(value) for value in (left if isinstance(left, set) else [left])])
            for variable, left in zip(marked, (marks or {}).values())
        ]

        def decoded(pairs: list[tuple[str, int]]) -> list[tuple[Variable, Any]]:
            return [(variables[name], variables[name]._decode(code)) for name, code in pairs]

        steps = asking.lazily(asking.native.hints(encoded), _engine.Stream.next_hint)
        return (Hint(*step[:6], decoded(step[6]), decoded(step[7])) for step in steps)

    def grade(self, **options: Unpack[Options]) -> Grade | None:
        """How hard the puzzle is for a person, or `None` unless it has one solution."""
        self._hand_over_phrases()
        asking = Asking(self, options)
        grade, report = asking.native.grade()
        return asking.finished(None if grade is None else Grade(*grade), report)

    def trace(self, all: bool = False, arcs: bool = False, **options: Unpack[Options]) -> Iterator[str]:
        """Each node of the search in words, up to the first solution or through `all`. `arcs` shows AC-3's queue."""
        asking = Asking(self, options)
        return asking.lazily(asking.native.stream("arcs" if arcs else "steps", all), _engine.Stream.next_step)

    def compare(self, all: bool = False, **options: Unpack[Options]) -> list[dict[str, Any]]:
        """A row of counts for each strategy, as `pandas.DataFrame` takes them.

        They share a time limit equally. With no limit, each gets two seconds.
        """
        import json

        rows = json.loads(Asking(self, options).native.compare(all))
        return [{column: value for column, value in row.items() if column != "parameter"} for row in rows]

    def explore(self, all: bool = False, title: str | None = None, **options: Unpack[Options]) -> Page:
        """A page that plays the searches of two strategies side by side."""
        asking = Asking(self, options)
        picture = self.picture
        return Page(asking.native.explore(all, picture._native if picture else None, title or self.title))
