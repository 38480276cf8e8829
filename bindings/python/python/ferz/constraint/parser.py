"""Constraints as strings, which are Python expressions over the variables' names. They run as code."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable, Container, Iterable

from .constraints import Constraint, FunctionConstraint


class Formula(FunctionConstraint):
    """An expression, kept as a tree so that the engine can take it as its own if its meaning allows."""

    def __init__(self, tree: ast.expr, names: list[str]) -> None:
        self.tree, self.names = tree, names
        super().__init__(_function(f"lambda {', '.join(names)}: ({ast.unparse(tree)})"))

    def preProcess(self, *arguments: object, **named: object) -> None:
        """Even on one variable it waits for the search, as an earlier part of its `and` may be its guard."""


def _function(source: str) -> Callable[..., object]:
    function: Callable[..., object] = eval(compile(source, f"<constraint {source}>", "eval"), {})
    return function


def _conjuncts(tree: ast.expr) -> list[ast.expr]:
    if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And):
        return [part for value in tree.values for part in _conjuncts(value)]
    return [tree]


def formulas(text: str, variables: Container[object]) -> list[Formula]:
    """A formula for each part of a top-level `and`, so that each is over as few variables as can be."""
    tree = ast.parse(text.strip(), f"<constraint {text!r}>", "eval").body
    nodes = list(ast.walk(tree))
    local = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)} | {
        node.arg for node in nodes if isinstance(node, ast.arg)
    }
    for node in nodes:
        if (
            isinstance(node, ast.Name)
            and node.id not in variables
            and node.id not in local
            and not hasattr(builtins, node.id)
        ):
            raise ValueError(f"{node.id!r} in the constraint {text!r} is no variable of the problem")
    parts = [tree] if any(isinstance(node, ast.NamedExpr) for node in nodes) else _conjuncts(tree)
    return [
        Formula(
            part,
            list(
                dict.fromkeys(node.id for node in ast.walk(part) if isinstance(node, ast.Name) and node.id in variables)
            ),
        )
        for part in parts
    ]


def compile_to_constraints(
    constraints: Iterable[str], domains: Container[object], picklable: bool = False
) -> list[tuple[Constraint, list[str], str | None]]:
    """Strings as constraints, each with its variables and its source."""
    return [
        (formula, formula.names, ast.unparse(formula.tree))
        for text in constraints
        for formula in formulas(text, domains)
    ]
