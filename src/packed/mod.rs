//! The engine for small domains, and the only place with SIMD and `unsafe`.
//!
//! All domains lie side by side as *lanes* of one bit string, and each (variable, value) pair has a *row*: a mask of
//! what can go with it. An assignment is then one AND. A lane is any set of pairs of which a solution has exactly
//! one, so the places of a value in a full all-different are a lane too: hidden singles, and branching on a value's
//! places, need no code of their own.

#[cfg(all(target_arch = "x86_64", not(ferz_portable)))]
mod avx2;
mod batch;
mod cover;
mod depth_first;
mod pigeonhole;
mod portable;
mod residual;
mod tables;
mod vector;

use std::sync::Arc;

pub(crate) use cover::Incidence;
pub(crate) use tables::Tables;

use crate::propagation::Space;
use crate::run::{Search, VariableOrder};
use cover::CoverSearch;
use depth_first::DepthFirst;
use residual::Residual;
use vector::Vector;

/// A search over `tables`, with `residual` for the constraints that they leave out.
pub(crate) fn search(
    tables: &Arc<Tables>,
    residual: Option<Space>,
    order: VariableOrder,
    simd: bool,
) -> Box<dyn Search> {
    let residual = residual.map(|space| Residual::new(space, tables));
    #[cfg(all(target_arch = "x86_64", not(ferz_portable)))]
    if simd && let Some(vector) = avx2::Avx2::detect() {
        return with_lane_width(vector, tables, residual, order);
    }
    log::debug!("the packed engine runs its portable code (SIMD allowed: {simd})");
    with_lane_width(portable::Portable, tables, residual, order)
}

/// A search of an exact cover, in lexicographic order if `is_ordered`.
pub(crate) fn cover_search(incidence: &Arc<Incidence>, is_ordered: bool, simd: bool) -> Box<dyn Search> {
    #[cfg(all(target_arch = "x86_64", not(ferz_portable)))]
    if simd && let Some(vector) = avx2::Avx2::detect() {
        return Box::new(CoverSearch::new(vector, Arc::clone(incidence), is_ordered));
    }
    log::debug!("the packed engine runs its portable code (SIMD allowed: {simd})");
    Box::new(CoverSearch::new(portable::Portable, Arc::clone(incidence), is_ordered))
}

fn with_lane_width<V: Vector>(
    vector: V,
    tables: &Arc<Tables>,
    residual: Option<Residual>,
    order: VariableOrder,
) -> Box<dyn Search> {
    let tables = Arc::clone(tables);
    match tables.lane_bits {
        8 => Box::new(DepthFirst::<V, 8>::new(vector, tables, residual, order)),
        16 => Box::new(DepthFirst::<V, 16>::new(vector, tables, residual, order)),
        32 => Box::new(DepthFirst::<V, 32>::new(vector, tables, residual, order)),
        _ => Box::new(DepthFirst::<V, 64>::new(vector, tables, residual, order)),
    }
}
