"""The global constraints. Those about equality alone take choices as well as integers."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, Union

from . import _engine
from ._engine import Constraint, Expr, ModelError, Term, expression, integer, truth
from ._expressions import Condition, Operand, applied
from ._variables import BoolVar, Choice

Item = Union[Expr, int, Choice[Any]]
Edges = Iterable[tuple[int, int]]
FlaggedEdges = Iterable[tuple[int, int, Condition]]


def _numbers(terms: Iterable[Operand]) -> list[Term]:
    return [expression(term)._term for term in terms]


def _items(terms: Iterable[Item]) -> tuple[list[Term | int], Callable[[Any], int]]:
    """Terms of one kind, and what gives the engine's number for a value of that kind."""
    items = list(terms)
    choice = next((item for item in items if isinstance(item, Choice)), None)
    if choice is None:
        return [expression(item)._term for item in items], integer
    return [choice._operand(item) for item in items], choice._encode


def _tuples(rows: Iterable[Sequence[Any]], *names: str) -> list[tuple[Any, ...]]:
    listed = [tuple(row) for row in rows]
    for position, row in enumerate(listed):
        if len(row) != len(names):
            raise ModelError(f"the item at index {position} has {len(row)} parts, and should be ({', '.join(names)})")
    return listed


def _columns(rows: Iterable[Sequence[Any]], *names: str) -> list[list[Any]]:
    listed = _tuples(rows, *names)
    return [[row[place] for row in listed] for place in range(len(names))]


def _numbered(*groups: Iterable[Hashable]) -> list[list[int]]:
    """The groups with a number in place of each thing, from 0 in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return [[numbers.setdefault(thing, len(numbers)) for thing in group] for group in groups]


def _made(name: str, *terms: Sequence[Term | int], constants: Iterable[Iterable[int]] = ()) -> Constraint:
    return Constraint(_engine.constrain(name, terms, [list(map(integer, row)) for row in constants]))


def all_different(terms: Iterable[Item]) -> Constraint:
    """No two of `terms` are equal."""
    return _made("all_different", _items(terms)[0])


def all_different_except(terms: Iterable[Item], value: Hashable) -> Constraint:
    """No two of `terms` are equal, unless they are `value`."""
    items, encode = _items(terms)
    return _made("all_different_except", items, constants=[[encode(value)]])


def _table(name: str, terms: Iterable[Item], rows: Iterable[Sequence[Hashable]]) -> Constraint:
    kinds = [_items([term]) for term in terms]
    checked = _tuples(rows, *["value"] * len(kinds))
    encoded = ([encode(value) for (_, encode), value in zip(kinds, row)] for row in checked)
    return _made(name, [items[0] for items, _ in kinds], constants=encoded)


def table(terms: Iterable[Item], rows: Iterable[Sequence[Hashable]]) -> Constraint:
    """The values of `terms` are one of `rows`."""
    return _table("table", terms, rows)


def forbidden_table(terms: Iterable[Item], rows: Iterable[Sequence[Hashable]]) -> Constraint:
    """The values of `terms` are none of `rows`."""
    return _table("forbidden_table", terms, rows)


def count(terms: Iterable[Item], value: Any, times: Operand) -> Constraint:
    """Exactly `times` of `terms` equal `value`."""
    *items, wanted = _items([*terms, value])[0]
    return _made("count", items, [wanted, *_numbers([times])])


def global_cardinality(terms: Iterable[Item], counts: Mapping[Any, Operand]) -> Constraint:
    """Each value of `counts` is taken that many times. Other values are free."""
    items, encode = _items(terms)
    return _made("global_cardinality", items, _numbers(counts.values()), constants=[map(encode, counts)])


def nvalue(terms: Iterable[Item], distinct: Operand) -> Constraint:
    """`terms` take exactly `distinct` different values."""
    return _made("nvalue", _items(terms)[0], _numbers([distinct]))


def value_precede_chain(terms: Iterable[Item], values: Iterable[Hashable]) -> Constraint:
    """Each of `values` first appears among `terms` after the one before it, if at all."""
    items, encode = _items(terms)
    return _made("value_precede_chain", items, constants=[map(encode, values)])


def value_precede(terms: Iterable[Item], before: Hashable, after: Hashable) -> Constraint:
    """Wherever a term is `after`, an earlier one is `before`."""
    return value_precede_chain(terms, [before, after])


def regular(
    terms: Iterable[Item],
    transitions: Iterable[tuple[Hashable, Hashable, Hashable]],
    start: Hashable,
    accepting: Iterable[Hashable],
) -> Constraint:
    """An automaton accepts `terms`. Each transition is a state, a value and the next state."""
    items, encode = _items(terms)
    sources, values, targets = _columns(transitions, "state", "value", "next state")
    first, ends, origins, results = _numbered([start], accepting, sources, targets)
    return _made("regular", items, constants=[first, ends, origins, map(encode, values), results])


def inverse(forward: Iterable[Operand], backward: Iterable[Operand]) -> Constraint:
    """`forward[i] == j` exactly when `backward[j] == i`."""
    return _made("inverse", _numbers(forward), _numbers(backward))


def lex_less(left: Iterable[Operand], right: Iterable[Operand]) -> Constraint:
    """`left` comes before `right`, as lists compare."""
    return _made("lex_less", _numbers(left), _numbers(right))


def lex_at_most(left: Iterable[Operand], right: Iterable[Operand]) -> Constraint:
    """`left` comes before `right`, or equals it."""
    return _made("lex_at_most", _numbers(left), _numbers(right))


def increasing(terms: Iterable[Operand]) -> Constraint:
    """Each term is at least the one before."""
    return _made("increasing", _numbers(terms))


def strictly_increasing(terms: Iterable[Operand]) -> Constraint:
    """Each term is above the one before."""
    return _made("strictly_increasing", _numbers(terms))


def circuit(successors: Iterable[Operand]) -> Constraint:
    """Following `successors` makes one tour of all their positions."""
    return _made("circuit", _numbers(successors))


def subcircuit(successors: Iterable[Operand]) -> Constraint:
    """The positions that are not their own successors make one tour, or there are none."""
    return _made("subcircuit", _numbers(successors))


def disjunctive(tasks: Iterable[tuple[Operand, Operand]]) -> Constraint:
    """No two `(start, duration)` tasks overlap."""
    return _made("disjunctive", *map(_numbers, _columns(tasks, "start", "duration")))


def cumulative(tasks: Iterable[tuple[Operand, Operand, Operand]], capacity: Operand) -> Constraint:
    """The `(start, duration, demand)` tasks that run at any time demand at most `capacity`."""
    return _made("cumulative", *map(_numbers, _columns(tasks, "start", "duration", "demand")), _numbers([capacity]))


def diffn(rectangles: Iterable[tuple[Operand, Operand, Operand, Operand]]) -> Constraint:
    """No two `(x, y, width, height)` rectangles overlap."""
    return _made("diffn", *map(_numbers, _columns(rectangles, "x", "y", "width", "height")))


def bin_packing(items: Iterable[tuple[Operand, int]], capacities: Iterable[Operand]) -> Constraint:
    """The `(bin, weight)` items in each bin weigh at most its capacity."""
    bins, weights = _columns(items, "bin", "weight")
    return _made("bin_packing", _numbers(bins), _numbers(capacities), constants=[weights])


def bin_packing_load(items: Iterable[tuple[Operand, int]], loads: Iterable[Operand]) -> Constraint:
    """The `(bin, weight)` items in each bin weigh exactly its load."""
    bins, weights = _columns(items, "bin", "weight")
    return _made("bin_packing_load", _numbers(bins), _numbers(loads), constants=[weights])


def connected(nodes: Iterable[Condition], edges: Iterable[tuple[int, int] | tuple[int, int, Condition]]) -> Constraint:
    """The nodes that hold are connected, or there are none.

    An edge is two positions in `nodes`, and perhaps a flag. It joins two nodes that hold, unless its flag does not.
    """
    chosen = _numbers(map(truth, nodes))
    listed = [tuple(edge) for edge in edges]
    if all(len(edge) == 2 for edge in listed):
        return _made("connected", chosen, constants=_columns(listed, "node", "node"))
    *ends, flags = _columns(((*edge, True) if len(edge) == 2 else edge for edge in listed), "node", "node", "flag")
    return _made("connected", chosen, _numbers(map(truth, flags)), constants=ends)


def region(nodes: Iterable[Condition], edges: Edges, size: Operand) -> Constraint:
    """The nodes that hold are connected, and there are `size` of them."""
    return _made("region", _numbers(map(truth, nodes)), _numbers([size]), constants=_columns(edges, "node", "node"))


def regions(sizes: Iterable[Operand], edges: FlaggedEdges) -> Constraint:
    """An edge's flag says that its ends are in one region, and each node's size is that of its region."""
    *ends, flags = _columns(edges, "node", "node", "flag")
    return _made("regions", _numbers(sizes), _numbers(map(truth, flags)), constants=ends)


def _line(name: str, edges: Iterable[tuple[Hashable, Hashable, Condition]]) -> Constraint:
    *ends, flags = _columns(edges, "node", "node", "flag")
    return _made(name, _numbers(map(truth, flags)), constants=_numbered(*ends))


def single_loop(edges: Iterable[tuple[Hashable, Hashable, Condition]]) -> Constraint:
    """The `(node, node, flag)` edges whose flags hold form exactly one loop."""
    return _line("single_loop", edges)


def single_path(edges: Iterable[tuple[Hashable, Hashable, Condition]]) -> Constraint:
    """The `(node, node, flag)` edges whose flags hold form exactly one path."""
    return _line("single_path", edges)


def exact_cover(items: Iterable[Hashable], options: Iterable[tuple[BoolVar, Iterable[Hashable]]]) -> Constraint:
    """The `(flag, items)` options whose flags hold cover each of `items` once, and any other item at most once."""
    flags, covered = _columns(options, "flag", "items")
    return _made("exact_cover", _numbers(flags), constants=_numbered(items, *covered))


def visible(heights: Iterable[Operand]) -> Expr:
    """How many of `heights` are greater than all before them."""
    terms = [expression(height) for height in heights]
    return applied("visible", terms, (0, len(terms)))


def run_length(clear: Iterable[Condition]) -> Expr:
    """How many of `clear` hold before the first that does not."""
    terms = [truth(flag) for flag in clear]
    return applied("run_length", terms, (0, len(terms)))
