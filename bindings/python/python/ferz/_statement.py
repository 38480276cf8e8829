"""The half of a model that states its problem: variables, rules, and what else a solver may be told."""

from __future__ import annotations

import copy
import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from . import _engine
from ._boards import Islands, Links
from ._engine import Constraint, ModelError, expression, integer, limited, ranges_of, truth
from ._expressions import Condition, Operand
from ._grid import Cell, Grid
from ._picture import Picture
from ._values import listed, size_of
from ._variables import BoolVar, Choice, Codebook, IntVar, Owner, Variable, booleans, choices, integers

T = TypeVar("T", bound=Hashable)
V = TypeVar("V")
W = TypeVar("W", bound=Variable)
S = TypeVar("S", bound="Statement")

MAX_VARIABLES = 10_000_000
MAX_DESCRIBED = 1_000_000
"""The most values, over all its variables, that a symmetry or a phrase is asked about."""


def _grid(cells: Sequence[V], height: int, width: int) -> Grid[V]:
    return Grid(cells[row * width : (row + 1) * width] for row in range(height))


def _rules(groups: Iterable[Condition | Iterable[Condition]], name: str | None) -> Iterator[_engine._Operand]:
    for group in groups:
        for rule in map(truth, group if isinstance(group, Iterable) and not isinstance(group, str) else [group]):
            yield (rule if name is None else rule.named(name))._term


class Statement:
    """A problem as it is stated. `Model` adds the questions."""

    def __init__(self, title: str = "Your problem") -> None:
        self.title = title
        self.picture: Picture | None = None
        """How to draw a solution, and the explorer's boards."""
        self.clues: dict[Any, Any] = {}
        """Values that every question takes as given, and that a picture shows in bold."""
        self._native = _engine.Model()
        self._variables: list[Variable] = []
        self._declared: set[str] = set()
        self._named: dict[str, Variable] = {}
        self._codebook = Codebook()
        self._symmetries: list[tuple[list[Variable], Callable[[int, Any], tuple[int, Any]]]] = []
        self._phrases: list[tuple[list[Variable], Callable[[int, Any], str | None]]] = []

    def __copy__(self: S) -> S:
        """A model that shares the variables so far, and goes its own way from here."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        # What a subclass has added stays shared, as in any shallow copy.
        for name in vars(Statement()):
            setattr(twin, name, copy.copy(getattr(self, name)))
        return twin

    @property
    def _owner(self) -> Owner:
        return Owner(self._native, self._codebook)

    def _add(self, variables: list[W]) -> list[W]:
        self._variables += variables
        return variables

    def _claim(self, name: str, *shape: int) -> None:
        if not isinstance(name, str):
            raise TypeError(f"a variable's name comes first, and is a string; found {name!r:.60}")
        if name in self._declared:
            raise ModelError(f"there is a variable named {name!r} already")
        room = MAX_VARIABLES - len(self._variables)
        if min(map(integer, shape), default=0) < 0 or max((*shape, math.prod(shape))) > room:
            raise ModelError(f"{name!r} has the size {shape}, and a model has from 0 to {MAX_VARIABLES} variables")
        self._declared.add(name)

    def _integers(self, name: str, domain: Iterable[int], *shape: int) -> list[IntVar]:
        ranges = ranges_of(domain)
        self._claim(name, *shape)
        return self._add(integers(self._owner, self._native.declare(name, shape, ranges), ranges))

    def _booleans(self, name: str, *shape: int) -> list[BoolVar]:
        self._claim(name, *shape)
        return self._add(booleans(self._owner, self._native.declare(name, shape, None)))

    def _choices(self, name: str, values: Iterable[T], *shape: int) -> list[Choice[T]]:
        distinct = dict.fromkeys(limited(values))
        self._claim(name, *shape)
        new = [value for value in distinct if value not in self._codebook.codes]
        self._codebook.extend(new)
        ranges = ranges_of(map(self._codebook.codes.__getitem__, distinct))
        places = itertools.product(*map(range, shape))
        names = [f"{name}[{','.join(map(str, place))}]" if place else name for place in places]
        handles = self._native.declare_choices(names, ranges, list(map(str, new)))
        return self._add(choices(self._owner, handles, ranges))

    def _adopt(self, wrapped: Iterable[Variable] = ()) -> None:
        """Takes in the variables that the engine has added. Those that are `wrapped` already keep their objects."""
        known = {variable.name: variable for variable in wrapped}
        first = len(self._variables)
        for handles, ranges in self._native.variables(first):
            self._add(integers(self._owner, handles, ranges))
        if known:
            self._variables[first:] = [known.get(variable.name, variable) for variable in self._variables[first:]]

    def int_var(self, name: str, domain: Iterable[int]) -> IntVar:
        """An integer variable over a `range`, which may be vast, or over any other integers."""
        return self._integers(name, domain)[0]

    def int_vars(self, name: str, count: int, domain: Iterable[int]) -> list[IntVar]:
        return self._integers(name, domain, count)

    def int_grid(self, name: str, height: int, width: int, domain: Iterable[int]) -> Grid[IntVar]:
        return _grid(self._integers(name, domain, height, width), height, width)

    def bool_var(self, name: str) -> BoolVar:
        return self._booleans(name)[0]

    def bool_vars(self, name: str, count: int) -> list[BoolVar]:
        return self._booleans(name, count)

    def bool_grid(self, name: str, height: int, width: int) -> Grid[BoolVar]:
        return _grid(self._booleans(name, height, width), height, width)

    def choice(self, name: str, values: Iterable[T]) -> Choice[T]:
        """A variable over any hashable values. Equal values are one value throughout the model."""
        return self._choices(name, values)[0]

    def choices(self, name: str, count: int, values: Iterable[T]) -> list[Choice[T]]:
        return self._choices(name, values, count)

    def choice_grid(self, name: str, height: int, width: int, values: Iterable[T]) -> Grid[Choice[T]]:
        return _grid(self._choices(name, values, height, width), height, width)

    def _links(self, name: str, height: int, width: int, are_fences: bool) -> Links:
        self._claim(name, 2, integer(height) + 1, integer(width) + 1)
        links = Links(self._owner, self._native.links(name, height, width, are_fences))
        self._adopt(links.steps.values())
        return links

    def links(self, name: str, height: int, width: int) -> Links:
        """The flags of a line through the cells of a grid."""
        return self._links(name, height, width, False)

    def fences(self, name: str, height: int, width: int) -> Links:
        """The flags of a line along the sides of the cells of a grid."""
        return self._links(name, height, width, True)

    def islands(self, land: Grid[BoolVar], seeds: Mapping[Cell, int | None]) -> Islands:
        """An island for each seed, of that size or of any. `land` tells which cells are on some island."""
        for row, column in seeds:
            if not (0 <= row < land.height and 0 <= column < land.width):
                raise ModelError(f"the seed {row, column} is off the grid")
        native = self._native.islands([self._handles(row) for row in land.rows()], list(seeds.items()))
        islands = Islands(self._owner, native, list(seeds), len(land))
        self._adopt(itertools.chain(islands.sizes.values(), *(cells.values() for cells in islands.cells.values())))
        return islands

    def require(self, *rules: Condition | Iterable[Condition], name: str | None = None) -> None:
        """Adds rules, or iterables of them, that every solution obeys. Explanations and hints quote their `name`."""
        if name is None and len(rules) == 1 and isinstance(rules[0], Constraint):
            return self._native.require(rules[0]._term)
        for rule in _rules(rules, name):
            self._native.require(rule)

    def prefer(self, rule: Condition | Iterable[Condition], weight: int = 1, name: str | None = None) -> None:
        """Adds a rule, or an iterable of them, of which each that a solution breaks costs `weight`.

        The total cost is an objective. Among others it ranks where the first preference was stated.
        """
        if integer(weight) < 0:
            raise ModelError(f"a preference cannot have the weight {weight}; prefer the opposite instead")
        for each in _rules([rule], name):
            self._native.prefer(each, integer(weight))

    def minimise(self, term: Operand) -> None:
        """Makes a smaller `term` better. A later objective only breaks the ties of earlier ones."""
        self._native.optimise(expression(term)._term, False)

    def maximise(self, term: Operand) -> None:
        """Makes a larger `term` better."""
        self._native.optimise(expression(term)._term, True)

    minimize, maximize = minimise, maximise

    def symmetry(self, variables: Iterable[Variable], image: Callable[[int, Any], tuple[int, Any]]) -> None:
        """Declares that a map of (position in `variables`, value) takes solutions to solutions.

        A count uses it only once it has proved that, so a wrong one costs speed and never accuracy.
        """
        self._symmetries.append((self._own(variables), image))

    def phrase(self, variables: Iterable[Variable], words: Callable[[int, Any], str | None]) -> None:
        """Gives hints a sentence for each position in `variables` and each value, or `None` if it is not worth one."""
        self._phrases.append((self._own(variables), words))

    def branch(self, variables: Iterable[Variable], variable: str = "input", value: str = "min") -> None:
        """Has the search settle these variables next, in these orders."""
        self._native.branch(self._handles(variables), variable, value)

    def project(self, variables: Iterable[Variable]) -> None:
        """Has solutions count as different only if they differ in these variables."""
        self._native.project(self._handles(variables))

    def start_from(self, values: Mapping[Any, Any]) -> None:
        """Has the search try these values first."""
        self._native.start_from(self._encoded(values))

    def broken_rules(self, answer: Mapping[Any, Any]) -> list[str]:
        """The names of the rules, the preferences and the clues that a value for every variable breaks."""
        native = copy.copy(self._native)
        for clue in self._encoded(self.clues):
            native.require(_engine.apply("==", clue))
        return native.broken_rules(self._encoded(answer))

    def _repr_svg_(self) -> str | None:
        return self.picture._native.draw(None, self._encoded(self.clues), True) if self.picture else None

    def _own(self, variables: Iterable[object]) -> list[Variable]:
        own = []
        for variable in variables:
            if not isinstance(variable, Variable) or variable._owner.codebook is not self._codebook:
                raise ModelError(f"{variable!r:.60} is no variable of this model")
            own.append(variable)
        return own

    def _handles(self, variables: Iterable[object]) -> list[_engine.Term]:
        return [variable._handle for variable in self._own(variables)]

    def _by_name(self) -> dict[str, Variable]:
        if len(self._named) < len(self._variables):
            self._named = {variable.name: variable for variable in self._variables}
            if len(self._named) < len(self._variables):
                raise ModelError("two variables have the same name, so a name is no key; use the variables themselves")
        return self._named

    def _encoded(self, values: Mapping[Any, Any]) -> list[tuple[_engine.Term, int]]:
        if not values:
            return []
        variables = self._own([self._by_name().get(key, key) if isinstance(key, str) else key for key in values])
        pairs = [(variable._handle, variable._encode(value)) for variable, value in zip(variables, values.values())]
        # A variable may be there by itself and by its name.
        return list(dict.fromkeys(pairs))

    def _hand_over_symmetries(self) -> None:
        """The functions are tabulated for the first question that needs them, so that no search waits for the GIL."""
        while self._symmetries:
            variables, image = self._symmetries[0]
            images = {}
            for pair, value in _described(variables):
                position, result = image(pair[0], value)
                if not 0 <= position < len(variables):
                    raise ModelError(
                        f"a symmetry takes {variables[pair[0]]!r} to position {position}, where there is no variable"
                    )
                images[pair] = position, variables[position]._encode(result)
            self._native.symmetry(self._handles(variables), images)
            del self._symmetries[0]

    def _hand_over_phrases(self) -> None:
        while self._phrases:
            variables, words = self._phrases[0]
            said = {pair: text for pair, value in _described(variables) if (text := words(pair[0], value)) is not None}
            self._native.phrase(self._handles(variables), said)
            del self._phrases[0]


def _described(variables: Sequence[Variable]) -> list[tuple[tuple[int, int], Any]]:
    """Each position with each of the engine's values there, and what that value stands for."""
    if sum(size_of(variable._ranges) for variable in variables) > MAX_DESCRIBED:
        raise ModelError(f"the variables of a symmetry or a phrase have at most {MAX_DESCRIBED} values in all")
    return [
        ((position, code), variable._decode(code))
        for position, variable in enumerate(variables)
        for code in listed(variable._ranges)
    ]
