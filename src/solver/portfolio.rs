//! Lets the members of a plan take turns, in rounds, until one of them has finished.
//!
//! Each goes on from where it paused, so the portfolio costs at most its best member's time over that member's share.
//! Turns are counted in steps, members hear of each other only between rounds, and their results are taken in the
//! plan's order. So the answers are the same whether a round's turns run one after another or on several threads.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use smallvec::SmallVec;

use super::Solver;
use super::entrant::{Entrant, Task};
use super::plan::{Leaf, Method, TURN};
use crate::domain::Domain;
use crate::run::share_out;
use crate::run::{Advance, Decision, Incumbent, Meter, Question, Search, SharedClause, Stop};

/// With this many solutions listed, a member that lists without remembering takes over if it found most of them. It
/// does so in any case once they hold the second number of values.
const MANY_SOLUTIONS: usize = 256;
const MAX_REMEMBERED_VALUES: usize = 1 << 22;
/// A round lasts as long as its longest turn, however many cores there are. So from this round on no turn is longer
/// than the next, if twins have joined.
const EVEN_ROUND: u64 = 400;
const EVEN_TURN: u64 = 4 * TURN;

pub(super) struct Portfolio {
    leaf: Arc<Leaf>,
    task: Task,
    /// The members that are still in the running.
    entrants: SmallVec<[Entrant; 1]>,
    /// How many members of the plan have become entrants. The others do in their first rounds.
    entered: usize,
    /// The entrant whose results are taken next.
    turn: usize,
    round: u64,
    /// Whether one member has been left to go on alone.
    is_settled: bool,
    /// Whether the general engine has given up a propagation that was creeping.
    was_general_spared: bool,
    /// The best solution so far, if it is from this round, and the best bound of the earlier rounds.
    improved: Option<Incumbent>,
    bound: Option<i64>,
    /// The variables that tell the solutions of a listing apart, unless all do.
    projected: Option<Vec<usize>>,
    /// The projections of the solutions so far, while several members may find them.
    listed: HashSet<Box<[i64]>, rustc_hash::FxBuildHasher>,
}

impl Portfolio {
    pub fn new(solver: &Solver, leaf: &Arc<Leaf>) -> Self {
        let compiled = &solver.compiled;
        let question = leaf.question;
        Self {
            leaf: Arc::clone(leaf),
            task: Task {
                solver: solver.clone(),
                question,
                path: Vec::new(),
                incumbent: None,
                clauses: Vec::new(),
            },
            entrants: SmallVec::new(),
            entered: 0,
            turn: 0,
            round: 0,
            is_settled: false,
            was_general_spared: false,
            improved: None,
            bound: None,
            projected: (compiled.is_projected && question == Question::Any)
                .then(|| compiled.model.projected().ones().collect()),
            listed: HashSet::default(),
        }
    }

    fn current(&self) -> &dyn Search {
        self.entrants[self.turn].search.as_deref().expect("the member that has the turn has been built")
    }

    fn enter(&mut self, count: usize) {
        let can_learn = self.leaf.learns();
        for (place, &member) in self.leaf.members.iter().enumerate().take(count).skip(self.entered) {
            let mut entrant = Entrant::new(place, member);
            entrant.is_dispensable = can_learn && matches!(member.method, Method::General);
            self.entrants.push(entrant);
        }
        self.entered = count;
    }

    /// Lets only the entrant that has the turn go on.
    fn single_out(&mut self) {
        self.entrants.swap(0, self.turn);
        for entrant in self.entrants.drain(1..) {
            keep(&self.task, entrant);
        }
        (self.turn, self.entered, self.entrants[0].is_dispensable) = (0, self.leaf.members.len(), false);
        self.is_settled = true;
    }

    /// Goes on without the entrant that has the turn, if any other can. When no search that is sure to finish is left,
    /// the general engine comes back, and then perseveres.
    fn drop_current(&mut self) -> bool {
        let dropped = self.entrants.remove(self.turn);
        self.was_general_spared |= dropped.is_dispensable;
        let is_complete = |entrant: &Entrant| match entrant.member.method {
            Method::Learning(role) => role.is_complete(),
            method => matches!(method, Method::General),
        };
        // A late member is a twin, which would fail as the first did.
        let is_waiting = self.leaf.members.get(self.entered).is_some_and(|member| member.first_round() == 1);
        if !is_waiting && !self.entrants.iter().any(is_complete) {
            self.entered = self.leaf.members.len();
            if std::mem::take(&mut self.was_general_spared) {
                self.entrants.push(Entrant::new(self.entered, Method::General.into()));
            }
        }
        !self.entrants.is_empty() || self.entered < self.leaf.members.len()
    }

    fn dismiss_all(&mut self) {
        for entrant in self.entrants.drain(..) {
            keep(&self.task, entrant);
        }
        self.entered = self.leaf.members.len();
    }

    /// Whether the first value of the objective is better than the second.
    fn beats(&self, value: i64, other: i64) -> bool {
        self.task.solver.model().objective.as_ref().is_some_and(|goal| goal.prefers(value, other))
    }

    fn best(&self) -> Option<&Incumbent> {
        self.improved.as_ref().or(self.task.incumbent.as_ref())
    }

    fn improve(&mut self, values: Box<[i64]>) -> bool {
        let goal = self.task.solver.model().objective.as_ref().expect("it is optimising");
        let objective = goal.value_in(&values).expect("a solution has a value");
        let is_better = self.best().is_none_or(|best| self.beats(objective, best.objective));
        if is_better {
            self.improved = Some(Incumbent { objective, values });
            self.entrants[self.turn].was_fruitful = true;
        }
        is_better
    }

    fn is_optimising(&self) -> bool {
        self.task.question == Question::Best && self.task.solver.model().objective.is_some()
    }

    /// Whether the solution that the current member holds is news.
    fn take_solution(&mut self) -> bool {
        if self.is_optimising() {
            return self.improve(self.current().solution().into());
        }
        if self.task.question != Question::Any {
            self.single_out();
            return true;
        }
        if self.is_settled && self.listed.is_empty() {
            return true;
        }
        let values = self.current().solution();
        let projection: Box<[i64]> = match &self.projected {
            Some(projected) => projected.iter().map(|&index| values[index]).collect(),
            None => values.into(),
        };
        if self.is_settled {
            return !self.listed.contains(&projection);
        }
        let is_full = self.listed.len() * (8 + projection.len()) > MAX_REMEMBERED_VALUES;
        if !self.listed.insert(projection) {
            return false;
        }
        let entrant = &mut self.entrants[self.turn];
        entrant.found += 1;
        let is_prolific = self.listed.len() >= MANY_SOLUTIONS && 2 * entrant.found >= self.listed.len();
        if (is_prolific || is_full) && !matches!(entrant.member.method, Method::Learning(_)) {
            if entrant.found == self.listed.len() {
                self.listed = HashSet::default();
            }
            self.single_out();
        }
        true
    }

    /// Passes on what the last round found, and on several threads runs the next one's turns.
    fn begin_round(&mut self, meter: &mut Meter) {
        self.task.incumbent = self.improved.take().or(self.task.incumbent.take());
        self.task.clauses.clear();
        // Longer clauses pay only among searches that are alike.
        let has_twins = self.entrants.iter().any(|entrant| entrant.member.first_round() > 1);
        let is_wanted = |clause: &SharedClause| has_twins || clause.len() <= 2;
        for position in 0..self.entrants.len() {
            let Entrant { search: Some(search), place, .. } = &mut self.entrants[position] else { continue };
            // What follows once a solution has been listed holds only for the search that has listed it.
            if matches!(self.task.question, Question::Best | Question::One) {
                self.task
                    .clauses
                    .extend(search.offer().into_iter().filter(is_wanted).map(|clause| (*place, clause)));
            }
            if let Some(bound) =
                search.bound().filter(|&bound| self.bound.is_none_or(|old| self.beats(old, bound)))
            {
                // A bound that creeps up a wide gap is no reason for more time.
                let gap = self.best().map_or(0, |best| best.objective.abs_diff(bound));
                self.entrants[position].was_fruitful |=
                    self.bound.replace(bound).is_some_and(|old| old.abs_diff(bound) > gap / 32);
            }
        }
        let longest = if has_twins && self.round >= EVEN_ROUND { EVEN_TURN } else { u64::MAX };
        for entrant in &mut self.entrants {
            entrant.begin_round(self.task.incumbent.is_some(), longest);
        }
        (self.turn, self.round) = (0, self.round + 1);
        let (earlier, members) = (self.entrants.len(), &self.leaf.members);
        let due = members.iter().take_while(|member| member.first_round() <= self.round).count();
        self.enter(due.max(self.entered));
        if self.round == 1 {
            // The leader has just had a turn, so the others come first.
            self.entrants.rotate_left(earlier);
        }
        log::debug!(
            "round {}: turns of {:?} steps",
            self.round,
            Vec::from_iter(self.entrants.iter().map(Entrant::steps_left))
        );
        let threads = self.task.solver.threads().min(self.entrants.len());
        if threads > 1 && self.round > 1 {
            let mut waiting: Vec<&mut Entrant> = self.entrants.iter_mut().collect();
            waiting.sort_by_key(|entrant| entrant.steps_left());
            // A turn that was cut short here would be finished on one thread.
            meter.with_own_turn(u64::MAX, |meter| {
                share_out(waiting.into_iter().rev(), threads, meter, |entrant, meter| {
                    entrant.run_ahead(&self.task, meter)
                });
            });
        }
    }
}

/// Takes back a member's search, if a later question can use it.
fn keep(task: &Task, entrant: Entrant) {
    if entrant.search.is_some()
        && let Some(kept) = task.solver.compiled.built.prober(entrant.member.method, task.question)
        && let Ok(mut kept) = kept.lock()
    {
        *kept = entrant.search;
    }
}

impl Search for Portfolio {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        assert_eq!(self.entered, 0, "a portfolio starts only once");
        path.clone_into(&mut self.task.path);
        self.enter(1);
        match self.entrants[0].prepare(&self.task, meter) {
            Ok(true) => {}
            Ok(false) => self.dismiss_all(),
            Err(stop) => self.entrants[0].end = Some(Err(stop)),
        }
        Ok(!self.entrants.is_empty())
    }

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop> {
        loop {
            if let Some(advance) = self.advance_in_round(meter)? {
                return Ok(advance);
            }
        }
    }

    fn advance_in_round(&mut self, meter: &mut Meter) -> Result<Option<Advance>, Stop> {
        loop {
            if self.entrants.is_empty() && self.entered == self.leaf.members.len() {
                return Ok(Some(Advance::Exhausted));
            }
            let Some(entrant) = self.entrants.get_mut(self.turn) else {
                self.begin_round(meter);
                continue;
            };
            meter.engine = entrant.member.method.engine();
            if let Some(values) = entrant.gathered.pop_front() {
                if self.improve(values) {
                    return Ok(Some(Advance::Solution));
                }
                continue;
            }
            match entrant.end.take().unwrap_or_else(|| entrant.advance(&self.task, meter)) {
                Ok(Advance::Solution) if self.take_solution() => return Ok(Some(Advance::Solution)),
                Ok(Advance::Solution) => {}
                Ok(Advance::Paused) if self.entrants[self.turn].steps_left() > 0 => {
                    return Ok(Some(Advance::Paused));
                }
                Ok(Advance::Paused) => {
                    self.turn += 1;
                    if self.turn == self.entrants.len() {
                        return Ok(None);
                    }
                }
                Ok(Advance::Exhausted) => self.dismiss_all(),
                Err(stop @ (Stop::GaveUp | Stop::TooLarge)) => {
                    if self.is_settled || !self.drop_current() {
                        return Err(stop);
                    }
                }
                Err(stop) => {
                    // What later members found before the stop is still given.
                    let found: VecDeque<_> =
                        self.entrants.iter_mut().flat_map(|later| later.gathered.drain(..)).collect();
                    if found.is_empty() {
                        return Err(stop);
                    }
                    (self.entrants[self.turn].gathered, self.entrants[self.turn].end) =
                        (found, Some(Err(stop)));
                }
            }
        }
    }

    fn solution(&self) -> &[i64] {
        self.best().map_or_else(|| self.current().solution(), |best| &best.values)
    }

    fn domain(&self, variable: usize) -> Domain {
        self.current().domain(variable)
    }

    fn fraction_done(&self) -> f64 {
        let searches = self.entrants.iter().filter_map(|entrant| entrant.search.as_ref());
        searches.map(|search| search.fraction_done()).fold(0.0, f64::max)
    }

    fn bound(&self) -> Option<i64> {
        let bound = self.bound.or_else(|| self.entrants.first()?.search.as_ref()?.bound())?;
        Some(self.best().map(|best| best.objective).filter(|&best| self.beats(best, bound)).unwrap_or(bound))
    }
}

impl Drop for Portfolio {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.dismiss_all();
        }
    }
}
