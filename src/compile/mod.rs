//! From a model to what the engines run: normal forms, shapes, tables and propagators.

mod components;
mod conflicts;
mod cover;
mod group;
mod interchangeable;
mod linear;
mod pairs;
mod parts;
mod polarity;
mod post;
mod shape;

pub(crate) use components::{Component, Components};
pub(crate) use conflicts::ConflictGraph;
pub(crate) use cover::Cover;
pub(crate) use group::{Group, Permutation};
use interchangeable::Interchangeable;
pub(crate) use pairs::Pairs;
pub(crate) use post::{Posted, post, state};
pub(crate) use shape::{Census, Comparison, Shape};
