"""Stands in for the module `constraint` of python-constraint 2: change the import, and a program runs on Ferz.

>>> from ferz.constraint import Problem
>>> problem = Problem()
>>> problem.addVariables("ab", [1, 2, 3])
>>> problem.addConstraint("a * 3 == b")
>>> problem.getSolutions()
[{'a': 1, 'b': 3}]
"""

import typing as _typing

from .constraints import (
    AllDifferentConstraint as AllDifferentConstraint,
    AllEqualConstraint as AllEqualConstraint,
    Constraint as Constraint,
    ExactProdConstraint as ExactProdConstraint,
    ExactSumConstraint as ExactSumConstraint,
    FunctionConstraint as FunctionConstraint,
    InSetConstraint as InSetConstraint,
    MaxProdConstraint as MaxProdConstraint,
    MaxSumConstraint as MaxSumConstraint,
    MinProdConstraint as MinProdConstraint,
    MinSumConstraint as MinSumConstraint,
    NotInSetConstraint as NotInSetConstraint,
    SomeInSetConstraint as SomeInSetConstraint,
    SomeNotInSetConstraint as SomeNotInSetConstraint,
    VariableExactProdConstraint as VariableExactProdConstraint,
    VariableExactSumConstraint as VariableExactSumConstraint,
    VariableMaxProdConstraint as VariableMaxProdConstraint,
    VariableMaxSumConstraint as VariableMaxSumConstraint,
    VariableMinProdConstraint as VariableMinProdConstraint,
    VariableMinSumConstraint as VariableMinSumConstraint,
)
from .domain import Domain as Domain, Unassigned as Unassigned, Variable as Variable
from .parser import compile_to_constraints as compile_to_constraints
from .problem import Problem as Problem
from .solvers import (
    BacktrackingSolver as BacktrackingSolver,
    MinConflictsSolver as MinConflictsSolver,
    OptimizedBacktrackingSolver as OptimizedBacktrackingSolver,
    ParallelSolver as ParallelSolver,
    RecursiveBacktrackingSolver as RecursiveBacktrackingSolver,
    Solver as Solver,
)


def check_if_compiled() -> bool:
    """Whether the search is compiled code, as it always is here."""
    return True


# For `help` and `import *`: the classes and the functions, without the modules that hold them.
if not _typing.TYPE_CHECKING:
    __all__ = [name for name, value in globals().items() if callable(value) or value is Unassigned]
