//! The strategies that the playground opens a problem with, which it finds by trying them.

use std::time::Duration;

use serde_json::json;

use super::{PageProblem, Recording, Strategy};
use crate::local::Budget;
use crate::{Options, Propagation, VariableOrder};

/// A search that takes more than this is too long to learn from.
const MAX_TRIAL_NODES: u64 = 20_000;
const MAX_TRIAL_TIME: Duration = Duration::from_millis(200);

/// From the weakest to the strongest.
fn ladder() -> [Strategy; 6] {
    let [none, forward, global] =
        [Propagation::None, Propagation::Forward, Propagation::Domain].map(Strategy::new);
    let smallest = |strategy: Strategy| strategy.with_variable(VariableOrder::Smallest);
    [none, forward, smallest(forward), global, smallest(global), Strategy::clause_learning()]
}

struct Trial {
    strategy: Strategy,
    has_finished: bool,
    /// Its nodes, by an estimate if it has not finished.
    nodes: f64,
}

impl PageProblem {
    fn trial(&self, strategy: Strategy) -> Option<Trial> {
        let limit = |options: Options| options.node_limit(MAX_TRIAL_NODES).time_limit(MAX_TRIAL_TIME);
        let mut recording = Recording::limited(self, strategy, Budget::BRIEF, limit).ok()?;
        while recording.advance() {}
        let has_finished = recording.has_finished();
        let nodes =
            if has_finished { Some(recording.latest().after().nodes as f64) } else { recording.estimate() };
        Some(Trial { strategy, has_finished, nodes: nodes.unwrap_or(0.0) })
    }

    /// The weakest strategy that soon finishes, and the next that does with fewer nodes. Where no two finish, the most
    /// promising of the rest fill in.
    fn pair_to_watch(&self) -> Vec<Strategy> {
        let mut trials = Vec::<Trial>::new();
        for trial in ladder().into_iter().filter_map(|strategy| self.trial(strategy)) {
            let weakest = trials.iter().find(|earlier| earlier.has_finished);
            if let Some(weakest) = weakest.filter(|weakest| trial.has_finished && trial.nodes < weakest.nodes)
            {
                return vec![weakest.strategy, trial.strategy];
            }
            trials.push(trial);
        }
        // Two that finish in as many nodes are likely the same search.
        trials.dedup_by(|later, earlier| {
            later.has_finished && later.nodes == earlier.nodes && !later.strategy.learning
        });
        trials.sort_by(|one, other| {
            other.has_finished.cmp(&one.has_finished).then(one.nodes.total_cmp(&other.nodes))
        });
        let is_best = |strategy: &Strategy| trials.iter().take(2).any(|trial| trial.strategy == *strategy);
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
