//! Cuts from what propagation makes of each fractional flag: implied bounds, and cliques of flags that exclude each
//! other. They bring into the relaxation what any constraint knows, linear or not.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::super::is_fractional;
use super::super::program::Program;
use crate::learning::kernel::{Kernel, Lit, Row, Term};
use crate::run::{Meter, Stop};

/// One round probes for no more than this many steps.
const MAX_STEPS: u64 = 1 << 18;
/// An implied bound must be broken by this share of the variable's range.
const MIN_VIOLATION: f64 = 1e-3;

/// A literal of a flag, the term that is one where it holds, and the simplex's value of that.
struct Probe {
    lit: Lit,
    indicator: Term,
    value: f64,
    /// The probes that cannot hold with it.
    excluded: FixedBitSet,
}

/// Only at the root, which must be propagated. A literal that fails gives the cut that it is false.
pub(super) fn cuts(program: &Program, kernel: &mut Kernel, meter: &mut Meter) -> Result<Vec<Row>, Stop> {
    let sides = program.simplex.basic_columns().iter().flat_map(|column| [2 * column, 2 * column + 1]);
    let probe = |lit: Lit| {
        let indicator = kernel.indicator(lit).filter(|_| kernel.trail.is_open(lit))?;
        let (value, excluded) = (program.value(indicator), FixedBitSet::new());
        is_fractional(value).then_some(Probe { lit, indicator, value, excluded })
    };
    let mut probes = Vec::from_iter(sides.map(|side| Lit::new(side, kernel.trail.lower(side) + 1)).filter_map(probe));
    probes.sort_by(|a, b| b.value.total_cmp(&a.value));
    let places: FxHashMap<_, _> = probes.iter().enumerate().map(|(place, own)| (own.lit.side ^ 1, place)).collect();
    let (mut cuts, end) = (Vec::new(), kernel.steps + MAX_STEPS);
    for place in 0..probes.len() {
        let Probe { lit, indicator, value, .. } = probes[place];
        if kernel.steps > end {
            break;
        }
        kernel.decide(lit);
        let is_consistent = kernel.propagate(meter);
        let trail = &kernel.trail;
        let implied = trail.entries[trail.end_of(0) + 1..].iter().filter(|own| own.new == trail.lower(own.side));
        for entry in implied.take_while(|_| is_consistent == Ok(true)) {
            let (term, least) = (Term { side: entry.side, offset: 0 }, trail.root_lower(entry.side));
            if let Some(&other) = places.get(&entry.side) {
                probes[place].excluded.grow_and_insert(other);
                probes[other].excluded.grow_and_insert(place);
            } else if program.is_column(term.variable()) {
                let rise = entry.new - least;
                if (program.value(term) - least as f64) / (rise as f64) < value - MIN_VIOLATION {
                    cuts.push(Row { terms: vec![(rise, indicator), (-1, term)], bound: (-least).into() });
                }
            }
        }
        kernel.ticks += 4 * kernel.trail.entries.len() as u64;
        kernel.backtrack(0);
        if !is_consistent? {
            cuts.push(Row { terms: vec![(1, indicator)], bound: 0 });
        }
    }
    for first in &probes {
        let (mut clique, mut common) = (vec![first], first.excluded.clone());
        while let Some(next) = common.minimum().map(|place| &probes[place]) {
            clique.push(next);
            common.intersect_with(&next.excluded);
        }
        kernel.ticks += (clique.len() * (4 + probes.len() / 128)) as u64;
        if clique.iter().map(|own| own.value).sum::<f64>() > 1.0 + MIN_VIOLATION {
            cuts.push(Row { terms: clique.iter().map(|own| (1, own.indicator)).collect(), bound: 1 });
        }
    }
    Ok(cuts)
}
