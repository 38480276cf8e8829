//! Cuts from what propagation makes of each value of a variable. They bring into the relaxation what any constraint
//! knows, linear or not: the convex envelope of the bounds that the values imply, and cliques of flags that exclude
//! each other.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::super::program::Program;
use super::totals::Totals;
use crate::learning::kernel::{Kernel, Reason, Row, Side, Term, Trail};
use crate::run::{Meter, Stop};

/// One round probes for no more than this many steps, and no variable with more values than the next.
const MAX_STEPS: u64 = 1 << 18;
const MAX_VALUES: usize = 32;
/// No more implied bounds than this are kept.
const MAX_SIZE: usize = 1 << 20;
const MIN_VIOLATION: f64 = 1e-3;

type Values = SmallVec<[i64; 2]>;
type Points = SmallVec<[(i64, i64); MAX_VALUES]>;

/// A flag or its negation, as the term that is one where it holds.
struct Flag {
    term: Term,
    value: f64,
    /// The flags that cannot hold with it.
    excluded: FixedBitSet,
}

/// The bounds that follow from a value, or `None` if a conflict does.
fn consequences(
    term: Term,
    value: i64,
    kernel: &mut Kernel,
    meter: &mut Meter,
) -> Result<Option<Vec<(Side, i64)>>, Stop> {
    kernel.open_level();
    let is_set =
        [term.at_least(value), term.at_most(value)].map(|lit| kernel.trail.set(lit, Reason::Chosen).is_ok());
    let is_consistent = if is_set == [true; 2] { kernel.propagate(meter) } else { Ok(false) };
    let trail = &kernel.trail;
    let latest = trail.entries[trail.end_of(0)..].iter().filter(|entry| entry.new == trail.lower(entry.side));
    let bounds = latest.map(|entry| (entry.side, entry.new)).collect();
    kernel.ticks += 6 * kernel.trail.entries.len() as u64;
    kernel.backtrack(0);
    Ok(is_consistent?.then_some(bounds))
}

/// The two neighbouring corners of the points' lower convex hull that `x` lies between. The points ascend.
fn edge_below(points: &[(i64, i64)], x: f64) -> Option<[(i64, i64); 2]> {
    let mut hull = Points::new();
    for &next in points {
        let times = |first: i64, second: i64| i128::from(first) * i128::from(second);
        while let [.., a, b] = hull[..]
            && times(b.1 - a.1, next.0 - a.0) >= times(next.1 - a.1, b.0 - a.0)
        {
            hull.pop();
        }
        hull.push(next);
    }
    hull.windows(2).find(|edge| x <= edge[1].0 as f64).map(|edge| [edge[0], edge[1]])
}

/// Each flag with the most valuable others that exclude it and each other. The flags descend by value.
fn cliques(flags: &[Flag], ticks: &mut u64) -> Vec<Row> {
    let grow = |first: &Flag| {
        let (mut clique, mut common) = (vec![(first.value, first.term)], first.excluded.clone());
        while let Some(next) = common.minimum().map(|place| &flags[place]) {
            clique.push((next.value, next.term));
            common.intersect_with(&next.excluded);
        }
        *ticks += (clique.len() * (4 + flags.len() / 128)) as u64;
        let is_broken = clique.iter().map(|own| own.0).sum::<f64>() > 1.0 + MIN_VIOLATION;
        is_broken.then(|| Row { terms: clique.iter().map(|own| (1, own.1)).collect(), bound: 1 })
    };
    flags.iter().filter_map(grow).collect()
}

/// What propagation has made of one variable's values.
#[derive(Clone)]
struct Probed {
    /// The values that it has not refuted.
    values: Vec<i64>,
    /// In ascending order: a side of another column, the place of a value, and the bound that this gives the side.
    implied: Vec<(Side, u32, i64)>,
}

impl Probed {
    /// The broken edges of the envelopes, for each other variable.
    fn envelopes(&self, term: Term, program: &Program, trail: &Trail, cuts: &mut Vec<Row>) {
        let x = program.value(term);
        for bounds in self.implied.chunk_by(|a, b| a.0 == b.0) {
            let other = Term { side: bounds[0].0, offset: 0 };
            let (y, least) = (program.value(other), trail.root_lower(other.side));
            if bounds.iter().all(|own| own.2 as f64 <= y + MIN_VIOLATION) {
                continue;
            }
            let mut points: Points = self.values.iter().map(|&value| (value, least)).collect();
            bounds.iter().for_each(|&(_, place, bound)| points[place as usize].1 = bound.max(least));
            let Some([(left, low), (right, high)]) = edge_below(&points, x) else { continue };
            let (run, rise) = (right - left, high - low);
            if y + MIN_VIOLATION < low as f64 + rise as f64 * (x - left as f64) / run as f64 {
                let bound = i128::from(rise) * i128::from(left) - i128::from(run) * i128::from(low);
                cuts.push(Row { terms: vec![(rise, term), (-run, other)], bound });
            }
        }
    }
}

/// The variables that have been probed. What follows at the root holds for good.
#[derive(Clone, Default)]
pub(in crate::learning::relaxation) struct Probes {
    pub totals: Totals,
    probed: FxHashMap<usize, Probed>,
    size: usize,
}

impl Probes {
    /// The basic columns with few values, none of which is the simplex's. The furthest from one come first.
    fn unsettled(&self, program: &Program, trail: &Trail) -> Vec<(Term, Values)> {
        let unsettled = |&column: &u32| {
            let term = Term::of_variable(column as usize);
            let values: Values = self.totals.values(term.variable(), trail).take(MAX_VALUES + 1).collect();
            let distance =
                values.iter().map(|&value| (program.value(term) - value as f64).abs()).reduce(f64::min)?;
            ((2..=MAX_VALUES).contains(&values.len()) && distance > MIN_VIOLATION)
                .then_some((distance, term, values))
        };
        let mut unsettled = Vec::from_iter(program.simplex.basic_columns().iter().filter_map(unsettled));
        unsettled.sort_by(|a, b| b.0.total_cmp(&a.0));
        unsettled.into_iter().map(|(_, term, values)| (term, values)).collect()
    }

    /// Probes further variables. Only at the root, which must be propagated.
    pub fn extend(&mut self, program: &Program, kernel: &mut Kernel, meter: &mut Meter) -> Result<(), Stop> {
        let end = kernel.steps + MAX_STEPS;
        for (term, values) in self.unsettled(program, &kernel.trail) {
            if kernel.steps > end || self.size > MAX_SIZE || self.probed.contains_key(&term.variable()) {
                continue;
            }
            let mut probed = Probed { values: Vec::new(), implied: Vec::new() };
            for value in values {
                let Some(bounds) = consequences(term, value, kernel, meter)? else { continue };
                let others = bounds.into_iter().filter(|own| {
                    own.0 as usize / 2 != term.variable() && program.is_column(own.0 as usize / 2)
                });
                probed.implied.extend(others.map(|(side, bound)| (side, probed.values.len() as u32, bound)));
                probed.values.push(value);
            }
            probed.implied.sort_unstable();
            kernel.ticks += 8 * probed.implied.len() as u64;
            self.size += probed.implied.len();
            self.probed.insert(term.variable(), probed);
        }
        Ok(())
    }

    pub fn cuts(&self, program: &Program, kernel: &mut Kernel) -> Vec<Row> {
        let (trail, mut flags, mut cuts) = (&kernel.trail, Vec::new(), Vec::new());
        kernel.ticks += 8 * program.simplex.basic_columns().len() as u64;
        for (term, values) in self.unsettled(program, trail) {
            let Some(probed) = self.probed.get(&term.variable()) else { continue };
            kernel.ticks += probed.implied.len() as u64;
            probed.envelopes(term, program, trail, &mut cuts);
            match (&probed.values[..], &values[..]) {
                (&[low, high], _) if high == low + 1 && trail.root_bounds(term.variable()) == (low, high) => {
                    for (place, term) in [Term { offset: high, ..-term }, Term { offset: -low, ..term }]
                        .into_iter()
                        .enumerate()
                    {
                        // A bound that the root has reached since says nothing.
                        let is_raised = move |own: &&(Side, u32, i64)| {
                            own.1 as usize == place && own.2 > trail.root_lower(own.0)
                        };
                        let sides = probed.implied.iter().filter(is_raised).map(|own| own.0);
                        flags.push((
                            Flag { term, value: program.value(term), excluded: FixedBitSet::new() },
                            sides,
                        ));
                    }
                }
                (possible, all) if possible.len() < all.len() => {
                    // If no value is possible, any bound will do.
                    let [first, last] =
                        [possible.first(), possible.last()].map(|end| i128::from(*end.unwrap_or(&all[0])));
                    cuts.extend([
                        Row { terms: vec![(-1, term)], bound: -first },
                        Row { terms: vec![(1, term)], bound: last },
                    ]);
                }
                _ => {}
            }
        }
        flags.sort_by(|a, b| b.0.value.total_cmp(&a.0.value));
        let (mut flags, raised): (Vec<_>, Vec<_>) = flags.into_iter().unzip();
        let places: FxHashMap<Side, usize> = flags.iter().map(|flag| flag.term.side ^ 1).zip(0..).collect();
        for (own, sides) in raised.into_iter().enumerate() {
            for side in sides {
                let Some(&other) = places.get(&side) else { continue };
                flags[own].excluded.grow_and_insert(other);
                flags[other].excluded.grow_and_insert(own);
            }
        }
        cuts.extend(cliques(&flags, &mut kernel.ticks));
        cuts
    }
}
