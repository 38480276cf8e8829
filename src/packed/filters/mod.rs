//! Constraints on more than two variables, which filter the lanes in place.
//!
//! `build` and `assembly` choose a filter for each from its shape. A bit of a variable's lane is the *rank* of a value: its place among
//! the variable's declared values.

mod assembly;
mod build;
mod cliques;
mod lanes;
mod layers;
mod sets;
mod sum;

use fixedbitset::FixedBitSet;
pub(super) use lanes::{Lanes, Wipeout};
use layers::Layers;
use sets::Sets;
use sum::Sum;

use super::Tables;

/// The tables and the filters of one model.
pub(crate) struct Filters {
    pub tables: Tables,
    /// The positions of the constraints that are left to their own propagators.
    pub rest: Vec<usize>,
    /// The variables of those.
    pub(super) rest_variables: Vec<usize>,
    /// The stated ones come first, and among those the short ones.
    pub(super) filters: Vec<Filter>,
    /// For each variable, the filters that read it.
    pub(super) readers: Vec<FixedBitSet>,
    /// For each variable, how much it is constrained.
    pub(super) degrees: Vec<f32>,
}

pub(super) struct Filter {
    pub variables: Vec<usize>,
    /// Whether the others imply it, so that it may be left out.
    pub is_implied: bool,
    kind: Kind,
}

enum Kind {
    Sum(Sum),
    Sets(Sets),
    Layers(Layers),
    /// A solution has some of these pairs, each with its variable and its rank.
    OneOf(Vec<(usize, u32)>),
}

/// Memory that filters use while they run.
#[derive(Default)]
pub(super) struct Scratch {
    open: Vec<sets::Open>,
    spans: Vec<sum::Span>,
    walk: layers::Walk,
}

impl Filter {
    #[inline(always)]
    pub fn run(&self, lanes: &mut Lanes, scratch: &mut Scratch) -> Result<(), Wipeout> {
        match &self.kind {
            Kind::Sum(sum) => sum.run(lanes, scratch),
            Kind::Sets(sets) => sets.run(&self.variables, lanes, &mut scratch.open),
            Kind::Layers(layers) => layers.run(&self.variables, lanes, &mut scratch.walk),
            Kind::OneOf(options) => {
                let mut live = lanes::Options::default();
                for &(variable, rank) in options {
                    if lanes.get(variable) >> rank & 1 != 0 {
                        live.push(lanes.pair(variable, rank));
                    }
                }
                lanes.require_one_of(&live)
            }
        }
    }
}
