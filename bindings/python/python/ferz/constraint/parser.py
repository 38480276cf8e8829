"""Constraints as strings, which are Python expressions over the variables' names. They run as code."""

from __future__ import annotations

import ast
import builtins
import keyword
import re
from collections.abc import Callable, Container, Iterable

from .constraints import DECIMALS, Applied, Constraint, FunctionConstraint, MaxSumConstraint, MinSumConstraint

LONG_SUM = 8
"""A sum with so many terms has too many combinations of values to be judged only when all are known."""
MAX_NESTED_TERMS = 1000
"""A sum nests as deep as it is long, and Python refuses a deep one. So a longer one gets brackets round its parts."""

_STRING_OR_WORD = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\w+""")
_TERM = r"\s*[\w.]+\s*(?:\*\s*[\w.]+\s*)*"
_HUNDRED_TERMS = re.compile(rf"(?<=\+)(?:{_TERM}\+){{99}}{_TERM}(?=\+)")


class Formula(FunctionConstraint):
    """An expression, kept as a tree so that the engine can take it as its own if its meaning allows."""

    def __init__(self, tree: ast.expr, source: str, names: list[str]) -> None:
        self.tree = tree
        self.source = source
        self.names = names
        """What the tree calls each of its variables."""
        function: Callable[..., object] = eval(
            compile(f"lambda {', '.join(names)}: ({source})", f"<constraint {source!r:.200}>", "eval"), {}
        )
        super().__init__(function)


def _parsed(text: str, variables: Container[object]) -> tuple[str, ast.expr, dict[str, str]]:
    """The text as Python takes it, its tree, and the variable behind each name that stands in for a keyword."""
    aliases: dict[str, str] = {}

    def alias(match: re.Match[str]) -> str:
        word = match[0]
        if word not in variables or not keyword.iskeyword(word):
            return word
        name = word + "_"
        while name in variables:
            name += "_"
        aliases[name] = word
        return name

    if text.count("+") > MAX_NESTED_TERMS:
        text = _HUNDRED_TERMS.sub(r"(\g<0>)", text)
    source = _STRING_OR_WORD.sub(alias, text)
    try:
        return source, ast.parse(source, "<constraint>", "eval").body, aliases
    except SyntaxError:
        # A variable may be named `or`, and yet the text mean the operator.
        return text, ast.parse(text, "<constraint>", "eval").body, {}


def _conjuncts(tree: ast.expr) -> list[ast.expr]:
    if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And):
        return [part for value in tree.values for part in _conjuncts(value)]
    return [tree]


def _source_of(tree: ast.expr, lines: list[bytes]) -> str:
    """`ast.unparse` overflows the stack on a long sum, and `ast.get_source_segment` reads the whole text each time."""
    own = lines[tree.lineno - 1 : tree.end_lineno]
    own[-1] = own[-1][: tree.end_col_offset]
    return b"".join(own)[tree.col_offset :].decode()


def _implied(formula: Formula) -> Applied:
    """Bounds that follow from the comparison of a long sum of variables, and that can judge some of its values."""
    match formula.tree:
        case ast.Compare(left, [ast.Eq() | ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE() as op], [right]):
            kinds = [MaxSumConstraint, MinSumConstraint]
            if isinstance(right, ast.BinOp):
                left, right = right, left
                kinds.reverse()
        case _:
            return []
    if not isinstance(op, ast.Eq):
        del kinds[1 if isinstance(op, (ast.Lt, ast.LtE)) else 0]
    terms: list[ast.expr] = []
    while isinstance(left, ast.BinOp) and isinstance(left.op, ast.Add):
        terms.append(left.right)
        left = left.left
    terms = [left, *reversed(terms)]
    weights = [1] * len(terms)
    if isinstance(right, ast.Constant) and isinstance(right.value, (int, float)):
        limit = right.value
    else:
        limit = 0
        terms.append(right)
        weights.append(-1)
    names = [term.id for term in terms if isinstance(term, ast.Name)]
    if len(names) < max(len(terms), LONG_SUM) or set(names) != set(formula.names):
        return []
    # The classes round their totals, and a string does not.
    limits = limit, round(limit, DECIMALS)
    return [(kind(max(limits) if kind is MaxSumConstraint else min(limits), weights), names) for kind in kinds]


def _constraints(text: str, variables: Container[object]) -> list[tuple[Constraint, list[str], str | None]]:
    """A formula for each part of a top-level `and`, so that each is over as few variables as can be."""
    source, tree, aliases = _parsed(text.strip(), variables)
    nodes = list(ast.walk(tree))
    local = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    local |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    names = {node.id: aliases.get(node.id, node.id) for node in nodes if isinstance(node, ast.Name)}
    for name, variable in names.items():
        if variable not in variables and name not in local and not hasattr(builtins, name):
            raise ValueError(f"{name!r} in the constraint {text!r} is no variable of the problem")
    lines = source.encode().splitlines(keepends=True)
    made: list[tuple[Constraint, list[str], str | None]] = []
    for part in [tree] if any(isinstance(node, ast.NamedExpr) for node in nodes) else _conjuncts(tree):
        used = dict.fromkeys(node.id for node in ast.walk(part) if isinstance(node, ast.Name))
        formula = Formula(part, _source_of(part, lines), [name for name in used if names[name] in variables])
        made.append((formula, [names[name] for name in formula.names], formula.source))
        made += [(bound, [names[str(name)] for name in scope], None) for bound, scope in _implied(formula)]
    return made


def compile_to_constraints(
    constraints: Iterable[str], domains: Container[object], picklable: bool = False
) -> list[tuple[Constraint, list[str], str | None]]:
    """Strings as constraints, each with its variables and its source."""
    return [made for text in constraints for made in _constraints(text, domains)]
