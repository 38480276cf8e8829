//! The first rung: what one part of one rule removes, and the fewest facts from which it does.

use std::collections::BTreeMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::board::{Board, Known, Why};
use super::layout::{Layout, Pair, Part};
use crate::compile::{Component, post};
use crate::domain::IntVar;
use crate::model::Model;
use crate::propagation::{Halt, Space, TrailMark};
use crate::run::{Meter, Stop};

/// With no more ways than this to fill a part's variables, each is tried. Past that, its propagators decide.
const MAX_TUPLES: usize = 128;
/// The propagators of one look get this many steps, as bounds may creep.
const MAX_STEPS: u64 = 1 << 22;
/// So many looks are remembered, of those from at most so many facts.
const MAX_REMEMBERED: usize = 1 << 16;
const MAX_REMEMBERED_FACTS: usize = 64;

/// For each variable of a part that loses something, its pairs that go, in the order in which that is seen. Variables
/// with equal numbers are seen together.
type Losses = Arc<[(usize, Vec<usize>)]>;

#[derive(Default)]
pub(super) struct Looks {
    model: Model,
    /// For each part that has needed them, its propagators over its own variables, at rest.
    spaces: BTreeMap<usize, Option<(Space, TrailMark)>>,
    /// What a part has made of some facts. Suppositions lead to the same ones again and again.
    remembered: FxHashMap<(usize, Vec<Known>), Option<Losses>>,
}

impl Looks {
    pub fn new(model: &Model) -> Self {
        Self { model: model.clone(), ..Self::default() }
    }

    /// Looks at the parts that are due until one tells something, and says whether any did.
    pub fn deduce(&mut self, board: &mut Board, meter: &mut Meter) -> Result<bool, Stop> {
        while let Some(part) = board.next_part() {
            let known = board.known_of(&board.layout.parts[part].variables, board.deductions.len());
            let Some(losses) = self.look(&board.layout, part, &known, meter)? else {
                board.contradict(Why::Look(part));
                return Ok(true);
            };
            let before = board.deductions.len();
            for together in losses.chunk_by(|one, other| one.0 == other.0) {
                let facts = Vec::from_iter(together.iter().flat_map(|loss| conclusions(board, &loss.1)));
                if !board.is_broken {
                    board.deduce(Why::Look(part), &facts);
                }
            }
            if board.deductions.len() > before {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Some of `known` from which a part gives `facts`, or a contradiction if there are none, and of which none can be left
    /// out. It prefers those that come first.
    pub fn explain(
        &mut self,
        layout: &Layout,
        part: usize,
        known: &[Known],
        facts: &[Known],
        meter: &mut Meter,
    ) -> Result<Vec<Known>, Stop> {
        let others = |placed: usize| {
            layout.pairs_of(layout.pairs[placed].variable).filter(move |&pair| pair != placed)
        };
        let wanted = Vec::from_iter(
            facts
                .iter()
                .flat_map(|fact| if fact.holds { others(fact.pair).collect() } else { vec![fact.pair] }),
        );
        let mut suffice = |premises: &[Known]| {
            let Some(losses) = self.look(layout, part, premises, meter)? else { return Ok(true) };
            let given = premises.iter().filter(|fact| !fact.holds).map(|fact| fact.pair);
            let gone = Vec::from_iter(
                losses.iter().flat_map(|loss| loss.1.iter().copied()).chain(given).sorted_unstable(),
            );
            Ok(!facts.is_empty() && wanted.iter().all(|pair| gone.binary_search(pair).is_ok()))
        };
        let mut needed = Vec::new();
        if !suffice(&needed)? {
            fewest(&mut needed, known, &mut suffice)?;
        }
        Ok(needed)
    }

    /// `None` is a contradiction.
    fn look(
        &mut self,
        layout: &Layout,
        part: usize,
        known: &[Known],
        meter: &mut Meter,
    ) -> Result<Option<Losses>, Stop> {
        meter.work(4 + (layout.parts[part].variables.len() + known.len()) as u64)?;
        if known.len() > MAX_REMEMBERED_FACTS {
            return self.look_afresh(layout, part, known, meter);
        }
        let key = (part, known.to_vec());
        if let Some(losses) = self.remembered.get(&key) {
            return Ok(losses.clone());
        }
        if self.remembered.len() == MAX_REMEMBERED {
            self.remembered.clear();
        }
        let losses = self.look_afresh(layout, part, known, meter)?;
        self.remembered.insert(key, losses.clone());
        Ok(losses)
    }

    fn look_afresh(
        &mut self,
        layout: &Layout,
        part: usize,
        known: &[Known],
        meter: &mut Meter,
    ) -> Result<Option<Losses>, Stop> {
        let own = &layout.parts[part];
        meter.work(16 * own.variables.len() as u64)?;
        let place =
            |pair: usize| own.variables.partition_point(|&variable| variable < layout.pairs[pair].variable);
        let mut live =
            Vec::from_iter(own.variables.iter().map(|&variable| Vec::from_iter(layout.pairs_of(variable))));
        for fact in known {
            live[place(fact.pair)].retain(|&pair| (pair == fact.pair) == fact.holds);
        }
        let tuples = live.iter().map(Vec::len).fold(1, usize::saturating_mul);
        if tuples <= MAX_TUPLES
            && live.iter().flatten().all(|&pair| layout.pairs[pair].low == layout.pairs[pair].high)
        {
            meter.work(tuples as u64)?;
            return Ok(enumerate(layout, own, live, tuples));
        }
        if !self.spaces.contains_key(&part) {
            self.spaces.insert(part, at_rest(&self.model, own, meter)?);
        }
        let Some(Some((space, mark))) = self.spaces.get_mut(&part) else { return Ok(None) };
        space.restore(*mark);
        for fact in known {
            let (Pair { low, high, .. }, view) = (layout.pairs[fact.pair], IntVar::at(place(fact.pair)));
            let narrowed = match fact.holds {
                true => space.store.set_bounds(view, low, high),
                false => space.store.remove_range(view, low, high),
            };
            if narrowed.is_err() {
                return Ok(None);
            }
        }
        let (mut seen_in, mut calls) = (vec![0; live.len()], 0);
        let note = |_: &_, _, changed: &[u32]| {
            calls += 1;
            changed.iter().for_each(|&variable| {
                seen_in.get_mut(variable as usize).into_iter().for_each(|seen| *seen = calls)
            });
        };
        match meter.with_budget(MAX_STEPS, |meter| space.propagate_with::<true>(meter, note)) {
            Ok(()) | Err(Halt::Stopped(Stop::GaveUp)) => {}
            Err(Halt::Conflict(_)) => return Ok(None),
            Err(Halt::Stopped(stop)) => return Err(stop),
        }
        for (place, pairs) in live.iter_mut().enumerate() {
            let (view, store) = (IntVar::at(place), &space.store);
            pairs.retain(|&pair| match layout.pairs[pair] {
                Pair { low, high, .. } if low == high => !store.contains(view, low),
                Pair { low, high, .. } => store.min(view) > high || store.max(view) < low,
            });
        }
        Ok(Some(
            seen_in
                .into_iter()
                .zip(live)
                .filter(|loss| !loss.1.is_empty())
                .sorted_by_key(|loss| loss.0)
                .collect(),
        ))
    }
}

/// What the loss of some pairs of a variable is worth saying: its value, if just one is left.
fn conclusions(board: &Board, lost: &[usize]) -> Vec<Known> {
    let left = board.live(board.layout.pairs[lost[0]].variable).filter(|pair| !lost.contains(pair));
    match left.exactly_one() {
        Ok(only) => vec![Known::placed(only)],
        Err(_) => lost.iter().copied().map(Known::removed).collect(),
    }
}

fn enumerate(layout: &Layout, part: &Part, mut live: Vec<Vec<usize>>, tuples: usize) -> Option<Losses> {
    let mut supported = Vec::from_iter(live.iter().map(|pairs| FixedBitSet::with_capacity(pairs.len())));
    let (mut digits, mut is_possible) = (vec![0; live.len()], false);
    for _ in 0..tuples {
        let value = |variable: usize| {
            let place = part.variables.partition_point(|&other| other < variable);
            layout.pairs[live[place][digits[place]]].low
        };
        let is_news =
            || !is_possible || supported.iter().zip(&digits).any(|(supported, &digit)| !supported[digit]);
        if is_news() && part.constraint.holds(&value) {
            is_possible = true;
            supported.iter_mut().zip(&digits).for_each(|(supported, &digit)| supported.insert(digit));
        }
        for (digit, pairs) in digits.iter_mut().zip(&live) {
            *digit = (*digit + 1) % pairs.len();
            if *digit > 0 {
                break;
            }
        }
    }
    for (pairs, supported) in live.iter_mut().zip(supported) {
        *pairs = supported.zeroes().map(|digit| pairs[digit]).collect();
    }
    is_possible.then(|| live.into_iter().filter(|lost| !lost.is_empty()).map(|lost| (0, lost)).collect())
}

/// `None` if the part can never hold.
fn at_rest(whole: &Model, part: &Part, meter: &mut Meter) -> Result<Option<(Space, TrailMark)>, Stop> {
    let component =
        Component { variables: part.variables.clone(), constraints: vec![part.constraint.clone()] };
    let Some(posted) = post(&component.model(whole, &FixedBitSet::new()), 0..1, true, false) else {
        return Ok(None);
    };
    let mut space = posted.space;
    match meter.with_budget(MAX_STEPS, |meter| space.propagate(meter)) {
        Ok(()) => {
            let mark = space.mark();
            Ok(Some((space, mark)))
        }
        Err(Halt::Conflict(_)) => Ok(None),
        Err(Halt::Stopped(stop)) => Err(stop),
    }
}

/// Adds to `needed`, which does not suffice, as few of `others` as make it do so (Junker's QuickXplain, 2004).
fn fewest(
    needed: &mut Vec<Known>,
    others: &[Known],
    suffice: &mut dyn FnMut(&[Known]) -> Result<bool, Stop>,
) -> Result<(), Stop> {
    if others.len() <= 1 {
        needed.extend(others);
        return Ok(());
    }
    let (preferred, rest) = others.split_at(others.len() / 2);
    let start = needed.len();
    needed.extend(preferred);
    if !suffice(needed)? {
        fewest(needed, rest, suffice)?;
    }
    needed.drain(start..start + preferred.len());
    if needed.len() == start || !suffice(needed)? {
        fewest(needed, preferred, suffice)?;
    }
    Ok(())
}
