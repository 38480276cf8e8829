//! Constraints given by a list of tuples or by an automaton.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::reified_automaton::ReifiedAutomaton;
use crate::domain::{BoolVar, IntVar};
use crate::machines;
use crate::model::{Constraint, Decomposer, Expr, Global, States, any, global};
use crate::propagation::{Builder, Store};
use crate::propagators::regular::Graph;
use crate::propagators::{regular as layered, table as compact};

/// The values of `terms` are one of `rows`. Each row has a value for each term.
///
/// ```
/// let mut model = ferz::Model::new();
/// let pair = model.int_vars("pair", 2, 0..5);
/// model.require(ferz::table(&pair, [[0, 1], [2, 4], [3, 7]]));
/// assert_eq!(model.solver()?.count().value, 2);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn table(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
) -> Constraint {
    global(terms, Table::new(rows, true))
}

/// The values of `terms` are none of `rows`. Each row has a value for each term.
///
/// ```
/// let mut model = ferz::Model::new();
/// let bits = model.int_vars("bit", 3, 0..=1);
/// model.require(ferz::forbidden_table(&bits, [[0, 0, 0], [1, 1, 1]]));
/// assert_eq!(model.solver()?.count().value, 6);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn forbidden_table(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
) -> Constraint {
    global(terms, Table::new(rows, false))
}

#[derive(Clone, Debug)]
struct Table {
    allowed: bool,
    /// The length of the first row.
    width: usize,
    /// The position and length of the first row of another length.
    ragged: Option<(usize, usize)>,
    /// The rows end to end, as they were given.
    cells: Vec<i64>,
    /// Where each distinct row starts in `cells`, in the rows' ascending order.
    starts: Vec<usize>,
}

impl Table {
    fn new(rows: impl IntoIterator<Item = impl AsRef<[i64]>>, allowed: bool) -> Self {
        let (mut width, mut ragged, mut cells, mut starts) = (None, None, Vec::new(), Vec::new());
        for row in rows {
            let row = row.as_ref();
            if row.len() != *width.get_or_insert(row.len()) {
                ragged = Some((starts.len(), row.len()));
                break;
            }
            starts.push(cells.len());
            cells.extend_from_slice(row);
        }
        let width = width.unwrap_or(0);
        starts.sort_unstable_by_key(|&start| &cells[start..start + width]);
        starts.dedup_by_key(|start| &cells[*start..*start + width]);
        Self { allowed, width, ragged, cells, starts }
    }

    fn row(&self, start: usize) -> &[i64] {
        &self.cells[start..start + self.width]
    }

    fn rows(&self) -> impl Iterator<Item = &[i64]> {
        self.starts.iter().map(|&start| self.row(start))
    }

    fn possible_rows(&self, terms: &[IntVar], store: &Store) -> impl Iterator<Item = &[i64]> {
        self.rows().filter(|row| terms.iter().zip(*row).all(|(&term, &value)| store.contains(term, value)))
    }
}

impl Global for Table {
    fn name(&self) -> &str {
        if self.allowed { "table" } else { "forbidden_table" }
    }

    fn check(&self, values: &[i64]) -> bool {
        self.starts.binary_search_by(|&start| self.row(start).cmp(values)).is_ok() == self.allowed
    }

    fn states(&self, _: &[Expr], states: &mut States) -> bool {
        let rows = Vec::from_iter(self.rows().map(<[i64]>::to_vec));
        let allowed = self.allowed;
        states.in_any_order(move |reads| machines::Rows::new(rows.iter().map(Vec::as_slice), allowed, reads));
        true
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        compact::post(builder, terms, self.rows(), self.allowed);
    }

    fn parameters(&self) -> Vec<i64> {
        std::iter::once(self.starts.len() as i64).chain(self.rows().flatten().copied()).collect()
    }

    fn validate(&self, bounds: &[(i64, i64)]) -> Result<(), String> {
        let terms = bounds.len();
        let first = (!self.starts.is_empty() && self.width != terms).then_some((0, self.width));
        first.or(self.ragged).map_or(Ok(()), |(row, length)| {
            Err(format!("the row at index {row} has length {length}, but the number of terms is {terms}"))
        })
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        let rows: Vec<_> = self.possible_rows(terms, into.store()).collect();
        if !into.has_room_for(rows.len() as u128 * terms.len() as u128) {
            return None;
        }
        let is_row = |row: &[i64]| {
            let cells: Vec<_> = terms.iter().zip(row).map(|(&term, &value)| into.is(term, value)).collect();
            into.all_of(cells)
        };
        let listed = any(rows.into_iter().map(is_row));
        Some(if self.allowed { listed } else { !listed })
    }

    fn opposite(&self) -> Option<Arc<dyn Global>> {
        Some(Arc::new(Self { allowed: !self.allowed, ..self.clone() }))
    }

    fn witness(&self, terms: &[IntVar], store: &Store) -> Option<Vec<Option<i64>>> {
        let row = self.possible_rows(terms, store).next().filter(|_| self.allowed)?;
        Some(row.iter().copied().map(Some).collect())
    }
}

/// A finite automaton, for [`regular`]. States are any numbers, and a state may have several transitions on one
/// value, or none.
///
/// Clones, and the constraints made from them, share their memory.
#[derive(Clone)]
pub struct Automaton(Arc<Definition>);

#[derive(Clone, Default)]
struct Definition {
    start: usize,
    transitions: BTreeSet<(usize, i64, usize)>,
    accepting: BTreeSet<usize>,
    /// Made when a constraint is first compiled.
    graph: OnceLock<Arc<Graph>>,
    /// Made when a constraint is first a condition, unless it would be too large.
    reified: OnceLock<Option<ReifiedAutomaton>>,
}

impl Automaton {
    /// An automaton that begins in `start_state`, and as yet accepts nothing.
    pub fn new(start_state: usize) -> Self {
        Self(Arc::new(Definition { start: start_state, ..Definition::default() }))
    }

    /// Lets it move from the state `from` to the state `to` on reading `value`.
    pub fn transition(&mut self, from: usize, value: i64, to: usize) -> &mut Self {
        self.edit().transitions.insert((from, value, to));
        self
    }

    /// Lets a word end in `state`.
    pub fn accept(&mut self, state: usize) -> &mut Self {
        self.edit().accepting.insert(state);
        self
    }

    fn edit(&mut self) -> &mut Definition {
        let definition = Arc::make_mut(&mut self.0);
        definition.graph.take();
        definition.reified.take();
        definition
    }
}

impl fmt::Debug for Automaton {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Automaton")
            .field("start", &self.0.start)
            .field("transitions", &self.0.transitions)
            .field("accepting", &self.0.accepting)
            .finish()
    }
}

/// The values of `terms`, read in order, can take `automaton` from its start to an accepting state.
///
/// ```
/// // No two ones in a row: the state is the last bit read.
/// let mut automaton = ferz::Automaton::new(0);
/// automaton.transition(0, 0, 0).transition(0, 1, 1).transition(1, 0, 0).accept(0).accept(1);
///
/// let mut model = ferz::Model::new();
/// let bits = model.int_vars("bit", 5, 0..=1);
/// model.require(ferz::regular(&bits, &automaton));
/// assert_eq!(model.solver()?.count().value, 13);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn regular(terms: impl IntoIterator<Item = impl Into<Expr>>, automaton: &Automaton) -> Constraint {
    global(terms, Regular(automaton.clone()))
}

#[derive(Debug)]
struct Regular(Automaton);

impl Global for Regular {
    fn name(&self) -> &str {
        "regular"
    }

    fn check(&self, values: &[i64]) -> bool {
        let Definition { start, transitions, accepting, .. } = &*self.0.0;
        let last = values.iter().fold(BTreeSet::from([*start]), |states, &value| {
            let leaving = |&state: &usize| transitions.range((state, value, 0)..=(state, value, usize::MAX));
            states.iter().flat_map(leaving).map(|&(_, _, to)| to).collect()
        });
        !last.is_disjoint(accepting)
    }

    fn states(&self, terms: &[Expr], states: &mut States) -> bool {
        let automaton = self.0.clone();
        let last = terms.len() - 1;
        states.in_order(
            SmallVec::<[usize; 2]>::from_elem(automaton.0.start, 1),
            move |current, position, value| {
                let Definition { transitions, accepting, .. } = &*automaton.0;
                let leaving =
                    |&state: &usize| transitions.range((state, value, 0)..=(state, value, usize::MAX));
                let reached = current.iter().flat_map(leaving).map(|&(_, _, to)| to);
                let mut next =
                    SmallVec::from_iter(reached.filter(|state| position < last || accepting.contains(state)));
                next.sort_unstable();
                next.dedup();
                (!next.is_empty()).then_some(next)
            },
        );
        true
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        let Definition { start, transitions, accepting, graph, .. } = &*self.0.0;
        let compile = || Arc::new(Graph::new(*start, transitions.iter().copied(), accepting.iter().copied()));
        layered::post(builder, terms, graph.get_or_init(compile));
    }

    fn parameters(&self) -> Vec<i64> {
        let Definition { start, transitions, accepting, .. } = &*self.0.0;
        let states = [*start, accepting.len()].into_iter().chain(accepting.iter().copied());
        let moves = transitions.iter().flat_map(|&(from, value, to)| [from as i64, value, to as i64]);
        states.map(|state| state as i64).chain(moves).collect()
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        let Definition { start, transitions, accepting, reified, .. } = &*self.0.0;
        if let Some(reified) = reified.get_or_init(|| ReifiedAutomaton::new(*start, transitions, accepting)) {
            return Some(reified.accepts(terms, into));
        }
        let mut edges = BTreeMap::<(usize, usize), Vec<i64>>::new();
        for &(from, value, to) in transitions {
            edges.entry((from, to)).or_default().push(value);
        }
        if !into.has_room_for(terms.len() as u128 * (transitions.len() + edges.len()) as u128) {
            return None;
        }
        // For each state, whether the terms so far can lead to it.
        let mut reached = BTreeMap::from([(*start, into.truth(true))]);
        for term in terms {
            let mut ways = BTreeMap::<usize, Vec<BoolVar>>::new();
            for (&(from, to), values) in &edges {
                if let Some(&is_reached) = reached.get(&from) {
                    let reads = into.flag(term.is_in(&values[..]));
                    ways.entry(to).or_default().push(into.all_of([is_reached, reads]));
                }
            }
            reached = ways.into_iter().map(|(state, ways)| (state, into.any_of(ways))).collect();
        }
        Some(any(accepting.iter().filter_map(|state| reached.get(state))))
    }
}
