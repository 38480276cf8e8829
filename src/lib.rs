//! Ferz is a generic constraint satisfaction engine. State variables and rules in a [`Model`], and ask its
//! [`Solver`] for solutions.
//!
//! ```
//! use ferz::{Model, all_different};
//!
//! let n = 8;
//! let mut model = Model::new();
//! let queens = model.int_vars("row", n, 0..n);
//! model.require(all_different(&queens));
//! model.require(all_different(queens.iter().zip(0..).map(|(&queen, row)| queen + row)));
//! model.require(all_different(queens.iter().zip(0..).map(|(&queen, row)| queen - row)));
//!
//! let solver = model.solver()?;
//! assert_eq!(solver.count().finished()?, 92);
//! assert_eq!(solver.solutions().next().unwrap().values(&queens), [0, 4, 7, 5, 2, 6, 1, 3]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate's root has all that most models need. Beyond it:
//!
//! | Module | For |
//! |---|---|
//! | `cli` | turning a model into a program (the default feature `cli`) |
//! | [`picture`] | drawing puzzles and solutions, in the terminal or as SVG |
//! | [`study`] | comparing, tracing and exploring searches |
//! | [`scale`] | estimates, shards and checkpoints for long counts |
//! | [`extend`], [`harness`] | writing and testing propagators and branchings of your own |
//! | [`flatzinc`], [`text`] | reading FlatZinc, and text files as people save them |
//! | [`models`] | the bundled puzzles |

#[cfg(doctest)]
mod manual {
    //! The examples in the manual run as tests.
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[cfg(feature = "cli")]
    #[doc = include_str!("../docs/modelling.md")]
    struct Modelling;
    #[doc = include_str!("../docs/sets.md")]
    struct Sets;
    #[doc = include_str!("../docs/hints.md")]
    struct Hints;
    #[doc = include_str!("../docs/variants.md")]
    struct Variants;
}

// The bundled models name the library as any user would.
extern crate self as ferz;

mod board;
mod compile;
mod diagram;
mod domain;
mod error;
mod globals;
mod learning;
mod local;
mod machines;
mod model;
mod packed;
mod propagation;
mod propagators;
mod run;
mod search;
mod solver;

#[cfg(feature = "cli")]
pub mod cli;
pub mod flatzinc;
pub mod harness;
#[path = "../models/mod.rs"]
pub mod models;
pub mod picture;
pub mod scale;
pub mod study;
pub mod text;

pub use board::{Islands, Links, Polyomino, Tile, Tiles};
pub use domain::{BoolVar, Domain, IntVar, Integer, MAX_VALUE};
pub use error::{Error, ErrorKind, Printable, ReadError};
pub use globals::{
    Automaton, all_different, all_different_except, bin_packing, bin_packing_load, circuit, connected,
    connected_by, count, cumulative, diffn, disjunctive, exact_cover, forbidden_table, global_cardinality,
    increasing, inverse, lex_at_most, lex_less, nvalue, predicate, region, regions, regular, run_length,
    single_loop, single_path, strictly_increasing, subcircuit, table, value_precede, value_precede_chain,
    visible,
};
pub use model::{
    Cell, Choice, Clue, Constraint, Direction, Expr, Fact, Grid, Hint, Link, MAX_NESTING, MAX_VARIABLES,
    Model, Readable, Reasoning, Solution, Tally, Variable, abs, all, any, cell_name, element, max, min, pow,
    sum, weighted_sum,
};
pub use packed::Simd;
pub use propagation::Strength;

/// What it takes to write a propagator, a global constraint or a branching of your own.
pub mod extend {
    pub use crate::machines::{Machine, Read};
    pub use crate::model::{Global, States, global};
    pub use crate::propagation::{
        Builder, Conflict, Cost, Event, Explanation, Propagator, Slot, Status, Store, Watches,
    };
    pub use crate::run::Decision;
}

pub use run::{Cancel, Count, Outcome, Progress, Question, Restarts, Stats, Stop, ValueOrder, VariableOrder};
pub use solver::{
    ClueSymmetry, Diagnosis, Difficulty, Engine, Grade, Hints, Options, Propagation, Solutions, Solver,
    Uniqueness, Wanted,
};
