//! Finds candidates by search. Each solution marks all its values, and each further search asks for one that is unmarked.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::survey::{MAX_VALUES, Survey, TOO_MANY_VALUES};
use super::{Execution, Step};
use crate::run::{Advance, Atom, Count, Decision, Meter, Search, Stop};
use crate::solver::Solver;
use crate::solver::plan::Leaf;

/// A search that is under way, and the highest value that it asks for.
type Probe = (Box<dyn Search>, i64);

pub(super) struct Probing {
    solver: Solver,
    leaf: Arc<Leaf>,
    variables: Vec<usize>,
    /// For each of those, the values that some solution has.
    marked: Vec<BTreeSet<i64>>,
    marks: u64,
    /// Everything is settled before this position in `variables`, and there below this value.
    next: (usize, i64),
    probe: Option<Probe>,
    has_solution: bool,
}

impl Probing {
    pub fn new(solver: &Solver, leaf: &Arc<Leaf>) -> Self {
        let variables = Vec::from_iter(solver.model().projected().ones());
        Self {
            solver: solver.clone(),
            leaf: Arc::clone(leaf),
            marked: vec![BTreeSet::new(); variables.len()],
            variables,
            marks: 0,
            next: (0, i64::MIN),
            probe: None,
            has_solution: false,
        }
    }

    /// The next variable that has unsettled values, with the ends of a run of them.
    fn unsettled(&mut self) -> Option<(usize, i64, i64)> {
        loop {
            let (position, from) = self.next;
            let variable = *self.variables.get(position)?;
            let ranges = self.solver.model().variables.domain(variable).ranges();
            let Some(&(low, high)) = ranges.get(ranges.partition_point(|range| range.1 < from)) else {
                self.next = (position + 1, i64::MIN);
                continue;
            };
            let low = low.max(from);
            match self.marked[position].range(low..=high).next() {
                Some(&marked) if marked == low => self.next.1 = low + 1,
                marked => return Some((variable, low, marked.map_or(high, |marked| marked - 1))),
            }
        }
    }

    fn begin_probe(&mut self, meter: &mut Meter) -> Result<Option<Probe>, Stop> {
        let mut path = self.solver.givens.to_vec();
        let mut highest = 0;
        if self.has_solution {
            let Some((variable, low, high)) = self.unsettled() else { return Ok(None) };
            path.extend([
                Decision::new(variable, Atom::AtLeast, low),
                Decision::new(variable, Atom::AtMost, high),
            ]);
            highest = high;
        }
        meter.work(1 + path.len() as u64)?;
        let mut search = self.solver.search(&self.leaf, meter)?;
        search.start(&path, meter)?;
        Ok(Some((search, highest)))
    }
}

impl Execution for Probing {
    fn advance(&mut self, meter: &mut Meter) -> Result<Step, Stop> {
        loop {
            if self.probe.is_none() {
                self.probe = self.begin_probe(meter)?;
            }
            let Some((search, highest)) = &mut self.probe else { return Ok(Step::Finished) };
            match search.advance(meter)? {
                Advance::Paused => return Ok(Step::Paused),
                Advance::Exhausted if !self.has_solution => return Ok(Step::Finished),
                Advance::Exhausted => self.next.1 = *highest + 1,
                Advance::Solution => {
                    self.has_solution = true;
                    for (marked, &variable) in self.marked.iter_mut().zip(&self.variables) {
                        self.marks += u64::from(marked.insert(search.solution()[variable]));
                    }
                }
            }
            self.probe = None;
            if self.marks > MAX_VALUES {
                return Err(TOO_MANY_VALUES);
            }
            if meter.is_turn_over() {
                return Ok(Step::Paused);
            }
        }
    }

    fn found(&self) -> Count {
        u128::from(self.has_solution).into()
    }

    fn fraction_done(&self) -> f64 {
        self.next.0 as f64 / self.variables.len().max(1) as f64
    }

    fn survey(&mut self, _: &mut Meter) -> Result<Survey, Stop> {
        let mut candidates = vec![Default::default(); self.solver.model().variables.len()];
        for (marked, &variable) in self.marked.iter().zip(&self.variables) {
            candidates[variable] = marked.iter().copied().collect();
        }
        Ok(Survey { candidates, ..Survey::default() })
    }
}
