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

pub(crate) fn knob(name: &str, default: f64) -> f64 { static ALL: std::sync::LazyLock<Vec<(String, f64)>> = std::sync::LazyLock::new(|| std::env::vars().filter_map(|(k, v)| Some((k, v.parse().ok()?))).collect()); ALL.iter().find(|own| own.0 == name).map_or(default, |own| own.1) }
