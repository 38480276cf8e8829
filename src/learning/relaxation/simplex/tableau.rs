//! The rows and the columns of the tableau, and the values that a basis gives the variables.

use super::Simplex;

/// A reduced cost that is on the wrong side of zero by less than this counts as zero, and moves nothing.
const MAX_DRIFT: f64 = 1e-7;

impl Simplex {
    /// Writes the sum in `changes` in terms of the variables outside the basis, into `pivot_row`. What that holds for
    /// the basic ones means nothing.
    fn express_sum(&mut self) {
        self.work += self.basis.express(&self.matrix, &mut self.changes, &mut self.multiples);
        self.pivot_row.reset(self.variables.len());
        for &(variable, multiple) in &self.multiples {
            let row = &self.matrix.rows[variable as usize - self.matrix.uses.len()];
            self.pivot_row.add(variable, -multiple);
            row.iter().for_each(|&(column, coefficient)| self.pivot_row.add(column, multiple * coefficient));
            self.work += 4 + row.len();
        }
    }

    /// The same for one basic variable.
    pub(super) fn express(&mut self, variable: usize) {
        self.changes.reset(self.variables.len());
        self.changes.add(self.basis.positions[variable], 1.0);
        self.express_sum();
    }

    /// The same for the basic columns among some costs.
    fn express_costs(&mut self, costs: impl Iterator<Item = (u32, f64)>) {
        self.changes.reset(self.variables.len());
        for (column, cost) in costs.filter(|own| self.variables[own.0 as usize].is_basic) {
            self.changes.add(self.basis.positions[column as usize], cost);
        }
        self.express_sum();
    }

    /// The duals that the basis has for slightly different costs, except those that would turn a row's side.
    pub fn duals_for(&mut self, costs: impl Iterator<Item = (u32, f64)>) -> Vec<(usize, f64)> {
        self.express_costs(costs);
        let fits = |&&(row, multiple): &&(u32, f64)| {
            let row = &self.variables[row as usize];
            !row.is_basic && row.value == if multiple > 0.0 { row.upper } else { row.lower }
        };
        self.multiples
            .iter()
            .filter(fits)
            .map(|&(row, multiple)| (row as usize - self.matrix.uses.len(), -multiple))
            .collect()
    }

    /// Writes how the basic variables follow some moves of others, into `changes`.
    pub(super) fn follow(&mut self, moves: &[(usize, f64)]) {
        let excesses = moves.iter().flat_map(|&(moved, amount)| {
            let uses = self.matrix.uses.get(moved);
            let own = uses.is_none().then_some((moved as u32, -amount));
            uses.into_iter().flatten().map(move |&(row, coefficient)| (row, coefficient * amount)).chain(own)
        });
        self.work += self.basis.follow(&self.matrix, excesses, &mut self.changes);
    }

    /// Factorises the basis, and tells whether all of it was one.
    pub(super) fn factorise(&mut self) -> bool {
        let size = self.basic.len().max(self.tight.len());
        self.work += self.basis.factorise(&self.matrix, &mut self.basic, &mut self.tight);
        for list in [&self.basic, &self.tight] {
            list.iter().zip(0..).for_each(|(&variable, slot)| self.variables[variable as usize].slot = slot);
        }
        self.basic.len() == size
    }

    /// Works the values and the reduced costs out afresh, so that rounding errors start from nothing. The basis must
    /// just have been factorised.
    pub(super) fn refresh(&mut self) {
        let columns = self.matrix.uses.len();
        self.variables
            .iter_mut()
            .enumerate()
            .for_each(|(index, variable)| variable.is_basic = index >= columns);
        for &index in self.basic.iter().chain(&self.tight) {
            self.variables[index as usize].is_basic ^= true;
        }
        self.express_costs(self.costs.clone().iter().copied());
        self.costs.iter().for_each(|&(column, cost)| self.pivot_row.add(column, cost));
        self.moves.clear();
        self.suspects.clear();
        self.objective = 0.0;
        for (index, variable) in self.variables.iter_mut().enumerate() {
            variable.is_suspect = variable.is_basic;
            if variable.is_basic {
                (variable.value, variable.reduced_cost) = (0.0, 0.0);
                self.suspects.push(index as u32);
                continue;
            }
            variable.reduced_cost = self.pivot_row.get(index);
            if variable.reduced_cost.abs() < MAX_DRIFT && variable.resting_value() != variable.value {
                variable.reduced_cost = 0.0;
            }
            variable.value = variable.resting_value();
            self.objective += self.pivot_row.get(index) * variable.value;
            self.moves.extend((variable.value != 0.0).then_some((index, variable.value)));
        }
        self.work += 8 * self.variables.len();
        self.age = 0;
        self.pass_on_moves();
    }
}
