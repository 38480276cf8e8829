//! The engine for small domains, and the only place with SIMD and `unsafe`.
//!
//! All domains lie side by side as *lanes* of one bit string, and each (variable, value) pair has a *row*: a mask of
//! what can go with it. An assignment is then one AND. A lane is any set of pairs of which a solution has exactly
//! one, so the places of a value in a full all-different are a lane too: hidden singles, and branching on a value's
//! places, need no code of their own.

mod batch;
mod cover;
mod depth_first;
mod domains;
mod filters;
mod frontier;
mod lockstep;
mod pigeonhole;
mod propagation;
mod residual;
mod simd;
mod tables;
mod weighted;

use std::sync::Arc;

pub(crate) use cover::Incidence;
pub(crate) use filters::Filters;
pub(crate) use lockstep::{Lockstep, Proof};
pub use simd::Simd;
pub(crate) use tables::Tables;

use crate::propagation::Space;
use crate::run::{Search, VariableOrder};
use cover::CoverSearch;
use depth_first::DepthFirst;
use residual::Residual;
use simd::{Vector, Vectorised};
use weighted::Weighted;

/// What the packed engine can search.
pub(crate) enum Packed {
    /// Lanes whose rows cover every constraint.
    Lanes { tables: Arc<Tables>, order: VariableOrder },
    /// Lanes with filters, and a space for the constraints that those leave out. If it `seeks_variety`, it prefers the
    /// values that its solutions so far have not had.
    Filtered { filters: Arc<Filters>, rest: Option<Box<Space>>, order: VariableOrder, seeks_variety: bool },
    /// An exact cover, in lexicographic order if `is_ordered`.
    Cover { incidence: Arc<Incidence>, is_ordered: bool },
}

impl Packed {
    pub fn search(self, simd: Simd) -> Box<dyn Search> {
        simd.run(self).expect("the solver has checked that the processor has these instructions")
    }
}

impl Vectorised for Packed {
    type Output = Box<dyn Search>;

    fn with<V: Vector>(self, vector: V) -> Box<dyn Search> {
        match self {
            Self::Cover { incidence, is_ordered } => {
                Box::new(CoverSearch::new(vector, incidence, is_ordered))
            }
            Self::Filtered { filters, rest, order, seeks_variety } => {
                let residual = rest.map(|space| Residual::new(*space));
                Box::new(Weighted::new(vector, filters, residual, order, seeks_variety))
            }
            Self::Lanes { tables, order } => match tables.lane_bits {
                8 => Box::new(DepthFirst::<V, 8>::new(vector, tables, order)),
                16 => Box::new(DepthFirst::<V, 16>::new(vector, tables, order)),
                32 => Box::new(DepthFirst::<V, 32>::new(vector, tables, order)),
                _ => Box::new(DepthFirst::<V, 64>::new(vector, tables, order)),
            },
        }
    }
}
