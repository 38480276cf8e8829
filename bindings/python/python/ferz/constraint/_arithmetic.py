"""Python's syntax as the engine's expressions, wherever the two mean exactly the same."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Mapping
from typing import Any

from .. import _functions
from .._engine import Constraint, Expr, expression
from .._expressions import element

MAX_EXACT = 2**59
"""Past this, an intermediate result might not fit the engine's integers, where Python's have no limit."""

_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Inexact(Exception):
    """The engine would not mean what Python does."""


def exact(term: Expr) -> Expr:
    if max(map(abs, term._bounds)) > MAX_EXACT:
        raise Inexact
    return term


class Translation:
    """`integers` has the variables whose values are all integers, and `others` the rest."""

    def __init__(
        self, integers: Mapping[str, Expr], others: Mapping[str, object], nonzero: Callable[[str], bool]
    ) -> None:
        self.integers = integers
        self.others = others
        self.nonzero = nonzero

    def condition(self, tree: ast.expr) -> Constraint:
        """Whether it is true, as `if` would ask."""
        match tree:
            case ast.BoolOp(op, values):
                return (_functions.all if isinstance(op, ast.And) else _functions.any)(map(self.condition, values))
            case ast.UnaryOp(ast.Not(), operand):
                return ~self.condition(operand)
            case ast.Compare(
                left, [ast.In() | ast.NotIn() as op], [ast.List(items) | ast.Tuple(items) | ast.Set(items)]
            ):
                term = self.number(left)
                within = _functions.any(term == self.number(item) for item in items)
                return within if isinstance(op, ast.In) else ~within
            case ast.Compare(left, ops, comparators) if all(type(op) in _COMPARISONS for op in ops):
                sides = [self.number(side) for side in (left, *comparators)]
                links: list[Constraint] = [
                    _COMPARISONS[type(op)](*pair) for op, pair in zip(ops, zip(sides, sides[1:]))
                ]
                return links[0] if len(links) == 1 else _functions.all(links)
            case ast.Compare():
                raise Inexact
        return self.number(tree) != 0

    def number(self, tree: ast.expr) -> Expr:
        match tree:
            case ast.Constant(int() as value) if abs(value) <= MAX_EXACT:
                return expression(value)
            case ast.Name(name) if name in self.integers:
                return self.integers[name]
            case ast.UnaryOp(ast.USub() | ast.UAdd() as op, operand):
                return -self.number(operand) if isinstance(op, ast.USub) else self.number(operand)
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                return self.condition(tree)
            case ast.BinOp():
                return self.chain(tree)
            case ast.IfExp(test, body, orelse):
                return element([self.number(orelse), self.number(body)], self.condition(test))
            case ast.Call(ast.Name(name), arguments, []) if name not in self.integers and name not in self.others:
                if name == "abs" and len(arguments) == 1:
                    return abs(self.number(arguments[0]))
                if name in ("min", "max") and len(arguments) > 1:
                    return (_functions.min if name == "min" else _functions.max)(map(self.number, arguments))
        raise Inexact

    def chain(self, tree: ast.expr) -> Expr:
        """`a + b - c` nests to the left as deep as it is long, so it is followed by a loop."""
        links = []
        while isinstance(tree, ast.BinOp):
            links.append(tree)
            tree = tree.left
        result = self.number(tree)
        for link in reversed(links):
            result = exact(self.binary(result, link.op, link.right))
        return result

    def binary(self, left: Expr, op: ast.operator, tree: ast.expr) -> Expr:
        if type(op) not in _ARITHMETIC:
            raise Inexact
        right = self.number(tree)
        low, high = right._bounds
        may_be_zero = low <= 0 <= high and not (isinstance(tree, ast.Name) and self.nonzero(tree.id))
        if isinstance(op, (ast.FloorDiv, ast.Mod)) and may_be_zero or isinstance(op, ast.Pow) and low < 0:
            raise Inexact
        result: Expr = _ARITHMETIC[type(op)](left, right)
        return result
