"""A generic constraint satisfaction engine: state variables and rules, and it propagates and searches.

>>> import ferz
>>> model = ferz.Model()
>>> x, y = model.int_vars("x", 2, range(10))
>>> model.require(x + y == 10, x * y == 21, x < y)
>>> model.solve()[x, y]
[3, 7]

Variables   model.int_var, bool_var, choice; int_vars and int_grid for many
Rules       model.require(..) of comparisons, joined by &, | and ~
            ferz.all_different, table, cumulative and the rest; ferz.predicate
Objectives  model.minimise, maximise
Questions   model.solve, solutions, count, is_unique, explain, hints, grade, generate
            each takes given={x: 3}, time_limit=10 and the other ferz.Options
Puzzles     ferz.models.sudoku(text), queens(8), pencil("masyu", text)
Porting     ferz.constraint stands in for python-constraint

Go on with help(ferz.Model), help(ferz.Grid) and help(ferz.models).
"""

from . import _engine, models
from ._boards import Islands, Links
from ._engine import Constraint, Expr, ModelError
from ._expressions import element
from ._functions import all as all
from ._functions import any as any
from ._functions import max as max
from ._functions import min as min
from ._functions import predicate
from ._globals import (
    all_different,
    all_different_except,
    bin_packing,
    bin_packing_load,
    circuit,
    connected,
    count,
    cumulative,
    diffn,
    disjunctive,
    exact_cover,
    forbidden_table,
    global_cardinality,
    increasing,
    inverse,
    lex_at_most,
    lex_less,
    nvalue,
    region,
    regions,
    regular,
    run_length,
    single_loop,
    single_path,
    strictly_increasing,
    subcircuit,
    table,
    value_precede,
    value_precede_chain,
    visible,
)
from ._grid import Grid
from ._model import Model, Options
from ._picture import Picture
from ._results import Diagnosis, Grade, HeatMap, Hint, Page, Solution, Stats, Stopped, Uniqueness
from ._variables import BoolVar, Choice, IntVar, Variable

__version__ = _engine.VERSION

# `from ferz import *` leaves the built-in all, any, max and min alone.
__all__ = [
    "BoolVar",
    "Choice",
    "Constraint",
    "Diagnosis",
    "Expr",
    "Grade",
    "Grid",
    "HeatMap",
    "Hint",
    "IntVar",
    "Islands",
    "Links",
    "Model",
    "ModelError",
    "Options",
    "Page",
    "Picture",
    "Solution",
    "Stats",
    "Stopped",
    "Uniqueness",
    "Variable",
    "all_different",
    "all_different_except",
    "bin_packing",
    "bin_packing_load",
    "circuit",
    "connected",
    "count",
    "cumulative",
    "diffn",
    "disjunctive",
    "element",
    "exact_cover",
    "forbidden_table",
    "global_cardinality",
    "increasing",
    "inverse",
    "lex_at_most",
    "lex_less",
    "models",
    "nvalue",
    "predicate",
    "region",
    "regions",
    "regular",
    "run_length",
    "single_loop",
    "single_path",
    "strictly_increasing",
    "subcircuit",
    "table",
    "value_precede",
    "value_precede_chain",
    "visible",
]
