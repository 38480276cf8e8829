//! The strategies that the playground opens a problem with, which it finds by trying them.

use std::time::Duration;

use serde_json::json;

use super::{PageProblem, Recording, Strategy};
use crate::local::Budget;
use crate::{Options, Propagation, VariableOrder};

/// A search that takes more than this is too long to learn from. Neither limit depends on the machine, so a whole class
/// sees the same pair.
const MAX_TRIAL_NODES: u64 = 20_000;
const MAX_TRIAL_STEPS: u64 = 1_000_000;
/// For problems so large that recording a node costs far more than its steps.
const MAX_TRIAL_TIME: Duration = Duration::from_secs(1);

/// From the weakest to the strongest.
fn ladder() -> [Strategy; 6] {
    let [none, forward, global] =
        [Propagation::None, Propagation::Forward, Propagation::Domain].map(Strategy::new);
    let smallest = |strategy: Strategy| strategy.with_variable(VariableOrder::Smallest);
    [none, forward, smallest(forward), global, smallest(global), Strategy::clause_learning()]
}

struct Trial {
    strategy: Strategy,
    /// Its nodes, if it has finished.
    nodes: Option<u64>,
}

impl PageProblem {
    fn trial(&self, strategy: Strategy) -> Option<Trial> {
        let limit = |options: Options| {
            options.node_limit(MAX_TRIAL_NODES).step_limit(MAX_TRIAL_STEPS).time_limit(MAX_TRIAL_TIME)
        };
        let mut recording = Recording::limited(self, strategy, Budget::BRIEF, limit).ok()?;
        while recording.advance() {}
        Some(Trial { strategy, nodes: recording.has_finished().then(|| recording.latest().after().nodes) })
    }

    /// The weakest strategy that soon finishes, and the next that does with fewer nodes. Where no two finish, the
    /// strongest of the rest fill in: the start of a search says too little of its size to rank them by.
    fn pair_to_watch(&self) -> Vec<Strategy> {
        let mut trials = Vec::<Trial>::new();
        for trial in ladder().into_iter().filter_map(|strategy| self.trial(strategy)) {
            if let Some(weakest) = trials.iter().find(|earlier| earlier.nodes.is_some())
                && trial.nodes.is_some()
                && trial.nodes < weakest.nodes
            {
                return vec![weakest.strategy, trial.strategy];
            }
            trials.push(trial);
        }
        // Two that finish in as many nodes are likely the same search.
        trials.dedup_by(|later, earlier| {
            later.nodes.is_some() && later.nodes == earlier.nodes && !later.strategy.learning
        });
        let (mut ranked, unfinished): (Vec<_>, Vec<_>) =
            trials.iter().partition(|trial| trial.nodes.is_some());
        ranked.sort_by_key(|trial| trial.nodes);
        ranked.extend(unfinished.iter().rev());
        let is_best = |strategy: &Strategy| ranked.iter().take(2).any(|trial| trial.strategy == *strategy);
        let best = Vec::from_iter(ladder().into_iter().filter(is_best));
        if best.len() == 2 { best } else { ladder()[..2].to_vec() }
    }

    /// The strongest two textbook strategies that leave a person something to choose.
    fn pair_by_hand(&self) -> Vec<Strategy> {
        let strategies = [Propagation::None, Propagation::Forward, Propagation::Arc].map(Strategy::new);
        strategies[if self.is_settled_at_once(strategies[2]) { 0..2 } else { 1..3 }].to_vec()
    }

    /// JSON of the type `Opening` in `page/data.js`, which names strategies by their places in [`Strategy::all`].
    pub fn opening(&self, is_by_hand: bool) -> String {
        let all = Strategy::all();
        let place = |strategy: &Strategy| all.iter().position(|own| own == strategy);
        let pair = if is_by_hand { self.pair_by_hand() } else { self.pair_to_watch() };
        let offers = [pair[1], ladder()[4], ladder()[5]];
        let stronger = |strategy: &Strategy| {
            let is_able = |offer: &&Strategy| offer.check(&self.solver, self.goal).is_ok();
            let after = offers.iter().rposition(|offer| offer == strategy).map_or(0, |own| own + 1);
            offers[after..].iter().find(is_able).and_then(place)
        };
        let pair = Vec::from_iter(pair.iter().map(place));
        json!({ "pair": pair, "stronger": Vec::from_iter(all.iter().map(stronger)) }).to_string()
    }
}
