//! From a model to what the engines run: normal forms, shapes, tables and propagators.

mod combinations;
mod components;
mod conflicts;
mod cover;
mod defined;
mod differences;
mod fixed;
mod formula;
mod group;
mod interchangeable;
mod linear;
mod pairs;
mod palette;
mod parts;
mod polarity;
mod post;
mod shape;
mod sums;

pub(crate) use combinations::{Groups, MAX_COMBINED, Sets, sets_with_sum};
pub(crate) use components::{Component, Components, Forest};
pub(crate) use conflicts::ConflictGraph;
pub(crate) use cover::Cover;
pub(crate) use formula::machine_of;
pub(crate) use group::{Group, MAX_LISTED_GROUP, Permutation};
use interchangeable::Interchangeable;
pub(crate) use linear::LinearForm;
pub(crate) use pairs::Pairs;
pub(crate) use palette::Palette;
pub(crate) use post::{Posted, post, state};
pub(crate) use shape::{Census, Comparison, Shape};
pub(crate) use sums::{Sum, Sums};
