//! Lazy clause generation: a search that learns a clause from each conflict (Ohrimenko, Stuckey and Codish, 2009).
//!
//! `encode` turns a model into the `kernel`'s clauses and inequalities, and `search` decides on its literals. The linear
//! `relaxation` of the kernel gives it bounds that no clause would.

mod audit;
mod encode;
mod kernel;
mod relaxation;
mod search;

pub(crate) use audit::audit;
pub(crate) use encode::Encoded;
pub(crate) use search::{Learner, PlainLearner, Role};
