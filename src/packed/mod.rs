//! The engine for small domains, and the only place with SIMD and `unsafe`.
//!
//! All domains lie side by side as *lanes* of one bit string, and each (variable, value) pair has a *row*: a mask of
//! what can go with it. An assignment is then one AND. A lane is any set of pairs of which a solution has exactly
//! one, so the places of a value in a full all-different are a lane too: hidden singles, and branching on a value's
//! places, need no code of their own.

mod batch;
mod cover;
mod depth_first;
mod frontier;
mod lockstep;
mod pigeonhole;
mod residual;
mod simd;
mod tables;

use std::sync::Arc;

pub(crate) use cover::Incidence;
pub(crate) use lockstep::{Lockstep, Proof};
pub use simd::Simd;
pub(crate) use tables::Tables;

use crate::propagation::Space;
use crate::run::{Search, VariableOrder};
use cover::CoverSearch;
use depth_first::DepthFirst;
use residual::Residual;
use simd::{Vector, Vectorised};

/// What the packed engine can search.
pub(crate) enum Packed {
    /// Lanes, with a space for the constraints that their tables leave out.
    Lanes { tables: Arc<Tables>, residual: Option<Box<Space>>, order: VariableOrder },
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
            Self::Lanes { tables, residual, order } => {
                let residual = residual.map(|space| Residual::new(*space, &tables));
                match tables.lane_bits {
                    8 => Box::new(DepthFirst::<V, 8>::new(vector, tables, residual, order)),
                    16 => Box::new(DepthFirst::<V, 16>::new(vector, tables, residual, order)),
                    32 => Box::new(DepthFirst::<V, 32>::new(vector, tables, residual, order)),
                    _ => Box::new(DepthFirst::<V, 64>::new(vector, tables, residual, order)),
                }
            }
        }
    }
}
