//! Climbs the rungs until a value is placed, and then tells the steps that this needs.

use std::collections::{BTreeMap, VecDeque};

use fixedbitset::FixedBitSet;

use super::board::{Argument, Board, Known, Why};
use super::layout::{Layout, Pair};
use super::looks::Looks;
use super::proofs::Care;
use super::{chains, hall};
use crate::domain::Domain;
use crate::run::{Atom, Decision, Meter, Stop};
use crate::solver::Solver;

/// Chains get this many steps to lead to a value. Then a search finds one.
const EFFORT: u64 = 1 << 23;

pub(super) struct Ladder {
    pub board: Board,
    looks: Looks,
    pub solution: Vec<i64>,
    /// The variables that hints speak of, and those of them that another solution has shown to be free.
    pub spoken: FixedBitSet,
    free: FixedBitSet,
    /// The facts that a step has stated, or is about to.
    told: FixedBitSet,
    /// How much of the trail has been searched for values to tell.
    searched: usize,
    /// Each step that is ready: what it rests on in passing, and last its own argument.
    ready: VecDeque<Vec<Argument>>,
    /// The pairs that the clues and the steps so far have ruled out, and the variables that they have filled.
    ruled_out: FixedBitSet,
    pub filled: FixedBitSet,
}

impl Ladder {
    /// The solver's givens and the `marks` must hold in the solution.
    pub fn new(solver: &Solver, solution: Vec<i64>, marks: &[(usize, Domain)]) -> Self {
        let model = solver.model();
        let mut board = Board::new(Layout::new(model, &solution));
        let layout = std::sync::Arc::clone(&board.layout);
        let mut removed = FixedBitSet::with_capacity(layout.pairs.len());
        let givens = solver.givens.iter().map(|given| (given.index(), given.allowed()));
        for (variable, allowed) in givens.chain(marks.iter().cloned()) {
            let is_out = |&pair: &usize| {
                allowed.intersection(&(layout.pairs[pair].low..=layout.pairs[pair].high).into()).is_empty()
            };
            removed.extend(layout.pairs_of(variable).filter(is_out));
        }
        for given in &layout.givens {
            let pairs = given.scope().into_iter().flat_map(|variable| layout.pairs_of(variable));
            removed.extend(pairs.filter(|&pair| !given.holds(&|_| layout.pairs[pair].low)));
        }
        let mut facts = Vec::from_iter(removed.ones().map(Known::removed));
        for variable in 0..solution.len() {
            let left = Vec::from_iter(layout.pairs_of(variable).filter(|&pair| !removed[pair]));
            facts.extend(left.iter().filter(|_| left.len() == 1).map(|&pair| Known::placed(pair)));
        }
        board.deduce(Why::Given, &facts);

        let variables = || FixedBitSet::with_capacity(solution.len());
        let mut ladder = Self {
            looks: Looks::new(model),
            spoken: variables(),
            free: variables(),
            filled: variables(),
            told: FixedBitSet::with_capacity(2 * layout.pairs.len()),
            searched: 0,
            ready: VecDeque::new(),
            ruled_out: FixedBitSet::with_capacity(layout.pairs.len()),
            board,
            solution,
        };
        ladder.spoken.extend(model.phrased(&ladder.solution).into_keys());
        ladder.told.extend(facts.iter().map(|fact| fact.index()));
        ladder.show(&facts);
        ladder
    }

    fn pair(&self, fact: Known) -> Pair {
        self.board.layout.pairs[fact.pair]
    }

    fn show(&mut self, facts: &[Known]) {
        let layout = &self.board.layout;
        for fact in facts {
            if fact.holds {
                self.filled.insert(layout.pairs[fact.pair].variable);
                let rivals = layout.lanes_of[fact.pair].iter().flat_map(|&lane| &layout.lanes[lane].pairs);
                self.ruled_out.extend(rivals.copied().filter(|&pair| pair != fact.pair));
            } else {
                self.ruled_out.insert(fact.pair);
            }
        }
    }

    /// The values that the clues and the steps so far leave a variable.
    pub fn candidates(&self, variable: usize) -> Domain {
        let pairs = self.board.layout.pairs_of(variable).filter(|&pair| !self.ruled_out[pair]);
        Domain::from_ranges(pairs.map(|pair| self.board.layout.pairs[pair]).map(|pair| (pair.low, pair.high)))
    }

    /// Whether a fact is worth a step. One about a range of values is not.
    pub fn is_worth_telling(&self, why: &Why, fact: Known) -> bool {
        let Pair { variable, low, high } = self.pair(fact);
        self.spoken[variable] && low == high && !matches!(why, Why::Given | Why::Taken(..))
    }

    /// The next step, unless no more follows.
    pub fn next(&mut self, solver: &Solver, meter: &mut Meter) -> Result<Option<Vec<Argument>>, Stop> {
        let deadline = meter.steps() + EFFORT;
        while self.ready.is_empty() {
            match self.board.trail.get(self.searched).copied() {
                Some(fact)
                    if fact.holds && self.spoken[self.pair(fact).variable] && !self.told[fact.index()] =>
                {
                    self.prepare(fact, meter)?
                }
                Some(_) => self.searched += 1,
                None if !self.climb(solver, deadline, meter)? => return Ok(None),
                // The solution obeys the rules, so only a user's own function can bring this about.
                None if self.board.is_broken => {
                    return Err(Stop::Refused("a rule has rejected values that it accepted before"));
                }
                None => {}
            }
        }
        let step = self.ready.pop_front();
        step.iter().flatten().for_each(|argument| self.show(&argument.facts));
        Ok(step)
    }

    /// Makes one deduction on the lowest rung that has any.
    fn climb(&mut self, solver: &Solver, deadline: u64, meter: &mut Meter) -> Result<bool, Stop> {
        meter.work(8)?;
        if self.spoken.is_subset(&self.filled) {
            return Ok(false);
        }
        let board = &mut self.board;
        // One that the steps so far show comes first, and a value's last place is easier to see than a variable's last value.
        board.prefer_single(|lane| {
            (lane.pairs.iter().filter(|&&pair| !self.ruled_out[pair]).count() > 1, lane.rule.is_none())
        });
        if board.place_single() || self.looks.deduce(board, meter)? || hall::deduce(board, hall::MAX_SIZE) {
            return Ok(true);
        }
        let mut open = Vec::from_iter(self.spoken.ones().filter(|&variable| board.counts[variable] > 1));
        let is_false = |&pair: &usize| {
            let Pair { variable, low, high } = board.layout.pairs[pair];
            !(low..=high).contains(&self.solution[variable])
        };
        let suspects =
            Vec::from_iter(open.iter().flat_map(|&variable| board.live(variable)).filter(is_false));
        open.retain(|&variable| !self.free[variable]);
        if open.is_empty() {
            return Ok(false);
        }
        Ok(chains::deduce(board, &mut self.looks, &suspects, deadline, meter)?
            || self.search(open, solver, meter)?)
    }

    /// The last rung: a search shows that one of the `open` variables can have no other value.
    fn search(&mut self, mut open: Vec<usize>, solver: &Solver, meter: &mut Meter) -> Result<bool, Stop> {
        open.sort_by_key(|&variable| self.board.counts[variable]);
        for variable in open {
            if self.free[variable] {
                continue;
            }
            let (value, before) = (self.solution[variable], meter.failures);
            let Some(other) = solver.probe(&[Decision::new(variable, Atom::NotEqual, value)], meter)? else {
                let pair =
                    self.board.live(variable).find(|&pair| self.board.layout.pairs[pair].high >= value);
                let fact = Known::placed(pair.expect("the solution's value is live"));
                self.board.deduce(Why::Search(meter.failures - before), &[fact]);
                return Ok(true);
            };
            self.free.extend((0..other.len()).filter(|&variable| other[variable] != self.solution[variable]));
        }
        Ok(false)
    }

    /// Makes ready the steps that a placed pair needs. A deduction that is worth no step joins the first that needs it.
    fn prepare(&mut self, placed: Known, meter: &mut Meter) -> Result<(), Stop> {
        let position = self.board.cause(placed).expect("it is on the trail");
        let mut looks = std::mem::take(&mut self.looks);
        let is_wanted = |why: &Why, fact: Known| fact == placed || self.is_worth_telling(why, fact);
        let proof = self.board.proof(
            position,
            |fact| self.told[fact.index()],
            is_wanted,
            Care::Exact(&mut looks, meter),
        );
        self.looks = looks;

        let (mut passing, mut source) = (BTreeMap::<usize, Argument>::new(), BTreeMap::new());
        for (place, argument) in proof?.into_iter().enumerate() {
            self.told.extend(argument.facts.iter().map(|fact| fact.index()));
            if !argument
                .facts
                .iter()
                .any(|&fact| fact == placed || self.is_worth_telling(&argument.why, fact))
            {
                source.extend(argument.facts.iter().map(|&fact| (fact, place)));
                passing.insert(place, argument);
                continue;
            }
            let mut wanted = argument.premises.clone();
            let mut step = BTreeMap::from([(place, argument)]);
            while let Some(fact) = wanted.pop() {
                if let Some((place, earlier)) =
                    source.get(&fact).and_then(|place| passing.remove_entry(place))
                {
                    wanted.extend(&earlier.premises);
                    step.insert(place, earlier);
                }
            }
            self.ready.push_back(step.into_values().collect());
        }
        Ok(())
    }
}
