//! Tables and automata, as clauses whose propagation is domain consistent (Bacchus, 2007; Abío et al., 2016).

use std::collections::BTreeMap;

use super::Encoder;
use super::combinations::sets_of;
use crate::domain::IntVar;
use crate::learning::kernel::Lit;
use crate::propagation::Moves;

/// The moves that one variable can make on the way to an accepting state: from, to and value, in ascending order.
type Layer = Vec<(usize, usize, i64)>;

impl Encoder {
    pub(super) fn table(&mut self, variables: &[IntVar], cells: &[i64], allowed: bool) {
        let columns = variables.iter().cycle();
        let lits: Vec<Lit> = columns.zip(cells).map(|(&view, &value)| self.equals(view, value)).collect();
        let rows = || lits.chunks(variables.len());
        if !allowed {
            for row in rows() {
                self.add(&row.iter().map(|&lit| !lit).collect::<Vec<_>>());
            }
            return;
        }
        // The rows that have each value of each column.
        let mut supports = vec![BTreeMap::<i64, Vec<usize>>::new(); variables.len()];
        for (position, &value) in cells.iter().enumerate() {
            supports[position % variables.len()].entry(value).or_default().push(position / variables.len());
        }
        let mut chosen = Vec::new();
        for (row, values) in rows().zip(cells.chunks(variables.len())).filter(|_| variables.len() != 2) {
            let key = (0..row.len()).find(|&column| supports[column][&values[column]].len() == 1);
            let lit = key.map_or_else(|| self.kernel.new_flag(), |column| row[column]);
            for &cell in row {
                self.add(&[!lit, cell]);
            }
            chosen.push(lit);
        }
        for (column, &view) in variables.iter().enumerate() {
            for (value, lit) in self.literals(view) {
                // Of two columns, each value of one stands for its row.
                let row = |&row: &usize| {
                    if variables.len() == 2 { lits[2 * row + 1 - column] } else { chosen[row] }
                };
                self.add_options(lit, supports[column].get(&value).into_iter().flatten().map(row));
            }
        }
    }

    fn unfold(&self, variables: &[IntVar], moves: &Moves) -> Vec<Layer> {
        let (mut layers, mut states) = (Vec::new(), vec![moves.start]);
        for &view in variables {
            let leaving =
                |&from: &usize| moves.leaving[from].iter().map(move |&(to, value)| (from, to, value));
            let is_possible = |step: &(usize, usize, i64)| self.domain(view).contains(view.unshift(step.2));
            let layer: Layer = states.iter().flat_map(leaving).filter(is_possible).collect();
            states = layer.iter().map(|step| step.1).collect();
            states.sort_unstable();
            states.dedup();
            layers.push(layer);
        }
        states.retain(|state| moves.accepting.contains(state));
        for layer in layers.iter_mut().rev() {
            layer.retain(|step| states.binary_search(&step.1).is_ok());
            states = layer.iter().map(|step| step.0).collect();
            states.dedup();
        }
        layers
    }

    pub(super) fn regular(&mut self, variables: &[IntVar], moves: &Moves) {
        if let Some(sets) = sets_of(moves, variables.len()).filter(|_| variables.len() > 1) {
            self.distinct(variables, None);
            self.combination(variables, &sets);
            let mut totals = sets.iter().map(|set| set.iter().map(|&value| i128::from(value)).sum::<i128>());
            if let Some(total) = totals.next().filter(|&first| totals.all(|total| total == first)) {
                let terms: Vec<_> = variables.iter().map(|&view| (1, view.into())).collect();
                self.add_equation(&terms, total);
                self.sums.note_part(variables, total);
            }
            return;
        }
        let layers = self.unfold(variables, moves);
        let mut sources = BTreeMap::from([(moves.start, Lit::TRUE)]);
        for (position, (&view, layer)) in variables.iter().zip(&layers).enumerate() {
            // The edges that enter each state, and those that read each value.
            let (mut entering, mut reading) =
                (BTreeMap::<usize, Vec<Lit>>::new(), BTreeMap::<i64, Vec<Lit>>::new());
            for leaving in layer.chunk_by(|first, second| first.0 == second.0) {
                let (source, mut edges) = (sources[&leaving[0].0], Vec::new());
                for steps in leaving.chunk_by(|first, second| first.1 == second.1) {
                    let edge = if steps.len() == leaving.len() { source } else { self.kernel.new_flag() };
                    let values: Vec<Lit> = steps.iter().map(|step| self.equals(view, step.2)).collect();
                    self.add(&[!edge, source]);
                    self.add_options(edge, values);
                    entering.entry(steps[0].1).or_default().push(edge);
                    for step in steps {
                        reading.entry(step.2).or_default().push(edge);
                    }
                    edges.push(edge);
                }
                self.add_options(source, edges);
            }
            for (value, lit) in self.literals(view) {
                self.add_options(lit, reading.remove(&value).unwrap_or_default());
            }
            if position + 1 < variables.len() {
                sources = entering.into_iter().map(|(state, edges)| (state, self.either(edges))).collect();
            }
        }
    }

    /// A literal that is true exactly when one of `lits` is.
    pub(super) fn either(&mut self, lits: Vec<Lit>) -> Lit {
        if let [only] = lits[..] {
            return only;
        }
        let either = self.kernel.new_flag();
        for &lit in &lits {
            self.add(&[!lit, either]);
        }
        self.add_options(either, lits);
        either
    }
}
