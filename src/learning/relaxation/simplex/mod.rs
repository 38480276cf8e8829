//! The dual simplex method, for a program that is solved again and again under changing bounds.
//!
//! Each row's sum is a variable too, and every variable has two bounds. So any basis is dual feasible once each
//! variable outside it rests on the bound that its reduced cost favours, and no first phase is needed. The ratio test
//! flips bounds and has Harris's tolerance, and pricing is by steepest edge (Koberstein, 2005, describes them all).

mod basis;
mod elimination;
mod factors;
mod sparse;
mod tableau;

use std::sync::Arc;

use basis::Basis;
use sparse::Sparse;

const PRIMAL_TOLERANCE: f64 = 1e-7;
const DUAL_TOLERANCE: f64 = 1e-10;
const MIN_PIVOT: f64 = 1e-7;
/// The values are worked out afresh if a pivot's row and its column disagree on it by this share, and else after the
/// next number of pivots.
const MAX_DISAGREEMENT: f64 = 1e-7;
const MAX_AGE: usize = 1000;
const MIN_WEIGHT: f64 = 1e-4;
/// One ratio test passes at most this many breakpoints, as each takes a look at all.
const MAX_BREAKPOINTS: usize = 32;

/// Columns, each with its coefficient.
pub(super) type Coefficients = Arc<[(u32, f64)]>;

#[derive(Clone, Default)]
struct Matrix {
    rows: Vec<Coefficients>,
    /// For each column, the variables of the rows that have it, with its coefficient there.
    uses: Vec<Vec<(u32, f64)>>,
}

/// A column, or the sum of a row.
#[derive(Clone, Copy, Default)]
struct Variable {
    lower: f64,
    upper: f64,
    value: f64,
    reduced_cost: f64,
    /// The squared length of its row of the basis's inverse.
    weight: f64,
    /// Its place among the basic columns or the tight rows.
    slot: u32,
    is_basic: bool,
    /// Whether it is listed as perhaps outside its bounds.
    is_suspect: bool,
}

impl Variable {
    /// Where it belongs while it is outside the basis.
    fn resting_value(&self) -> f64 {
        let is_indifferent = self.reduced_cost.abs() <= DUAL_TOLERANCE;
        let is_high = if is_indifferent { self.value >= self.upper } else { self.reduced_cost < 0.0 };
        if is_high { self.upper } else { self.lower }
    }

    /// How far it must rise to be within its bounds, or if that is negative fall.
    #[inline(always)]
    fn shortfall(&self) -> f64 {
        (self.lower - self.value).max(0.0) + (self.upper - self.value).min(0.0)
    }
}

/// A variable that could enter the basis.
#[derive(Clone, Copy)]
struct Candidate {
    variable: usize,
    /// The sizes of its pivot and of its reduced cost.
    pivot: f64,
    price: f64,
    /// Its other bound, and how far that is.
    far: f64,
    range: f64,
}

/// Where a pivot has left the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    /// The duals bound the objective, and more pivots may raise it.
    Unfinished,
    Optimal,
    /// This basic variable cannot be brought within its bounds.
    Infeasible(usize),
}

#[derive(Clone, Default)]
pub(super) struct Simplex {
    /// It never exceeds the optimum.
    pub objective: f64,
    /// Operations on sparse vectors, and whatever else takes as long, that have not been accounted for.
    pub work: usize,
    costs: Coefficients,
    matrix: Matrix,
    /// The columns, and then the rows.
    variables: Vec<Variable>,
    /// The columns that are in the basis, and as many rows that are not.
    basic: Vec<u32>,
    tight: Vec<u32>,
    basis: Basis,
    /// The pivots since the values were worked out afresh.
    age: usize,
    suspects: Vec<u32>,
    /// Moves of variables outside the basis, which the basic ones have yet to follow.
    moves: Vec<(usize, f64)>,
    /// The latest row of the tableau, and the multiples of the rows that make it up.
    pivot_row: Sparse,
    multiples: Vec<(u32, f64)>,
    /// By position in the basis: the latest column of the tableau, and each row of the inverse times those multiples.
    changes: Sparse,
    overlaps: Sparse,
    candidates: Vec<Candidate>,
}

impl Simplex {
    /// Minimises `costs` over columns with these bounds. It needs a basis once its first rows have been added.
    pub fn new(bounds: impl Iterator<Item = (f64, f64)>, costs: Coefficients) -> Self {
        let column =
            |(lower, upper)| Variable { lower, upper, value: lower, weight: 1.0, ..Variable::default() };
        let variables = Vec::from_iter(bounds.map(column));
        let matrix = Matrix { rows: Vec::new(), uses: vec![Vec::new(); variables.len()] };
        Self { costs, matrix, variables, ..Self::default() }
    }

    /// Takes as much of a basis as is one.
    pub fn set_basis(&mut self, basic: &[u32], tight: &[usize]) {
        self.basic = basic.to_vec();
        self.tight = tight.iter().map(|row| (row + self.matrix.uses.len()) as u32).collect();
        self.factorise();
        self.refresh();
    }

    /// It must have been solved since the bounds last changed, or be given a basis afterwards.
    pub fn add_row(&mut self, row: Coefficients, lower: f64, upper: f64) {
        let (index, mut value) = (self.variables.len() as u32, 0.0);
        for &(column, coefficient) in row.iter() {
            self.matrix.uses[column as usize].push((index, coefficient));
            value += coefficient * self.value(column as usize);
        }
        self.work += 16 + 4 * row.len();
        self.matrix.rows.push(row);
        self.suspects.push(index);
        let (is_basic, is_suspect) = (true, true);
        self.variables.push(Variable {
            lower,
            upper,
            value,
            weight: 1.0,
            is_basic,
            is_suspect,
            ..Variable::default()
        });
    }

    /// Tells whether that makes a difference to the solution.
    #[inline]
    pub fn set_bounds(&mut self, column: usize, lower: f64, upper: f64) -> bool {
        let variable = &mut self.variables[column];
        if (variable.lower, variable.upper) == (lower, upper) {
            return false;
        }
        let is_wider = lower < variable.lower || upper > variable.upper;
        (variable.lower, variable.upper) = (lower, upper);
        if variable.is_basic {
            self.suspect(column);
            return is_wider || self.variables[column].shortfall().abs() > PRIMAL_TOLERANCE;
        }
        let (before, after) = (variable.value, variable.resting_value());
        if before != after {
            self.shift(column, after);
        }
        is_wider || before != after
    }

    pub fn value(&self, column: usize) -> f64 {
        self.variables[column].value
    }

    /// Only these can have values between their bounds.
    pub fn basic_columns(&self) -> &[u32] {
        &self.basic
    }

    /// Each tight row, with what the objective gains as its sum rises by one.
    pub fn duals(&self) -> impl Iterator<Item = (usize, f64)> {
        let tight = self.tight.iter().map(|&tight| tight as usize);
        tight.map(|tight| (tight - self.matrix.uses.len(), self.variables[tight].reduced_cost))
    }

    /// The multiples of the rows that show why a basic variable cannot be within its bounds. A negative one means a
    /// row's lower bound.
    pub fn refutation(&mut self, basic: usize) -> Vec<(usize, f64)> {
        self.express(basic);
        let sign = if self.variables[basic].shortfall() < -PRIMAL_TOLERANCE { -1.0 } else { 1.0 };
        self.multiples
            .iter()
            .map(|&(row, multiple)| (row as usize - self.matrix.uses.len(), -sign * multiple))
            .collect()
    }

    /// Widens a basic variable's bounds to its value, when only rounding has kept it outside them.
    pub fn tolerate(&mut self, basic: usize) {
        let variable = &mut self.variables[basic];
        (variable.lower, variable.upper) =
            (variable.lower.min(variable.value), variable.upper.max(variable.value));
    }

    #[inline(always)]
    fn suspect(&mut self, index: usize) {
        if !std::mem::replace(&mut self.variables[index].is_suspect, true) {
            self.suspects.push(index as u32);
        }
    }

    /// Moves a variable that is outside the basis.
    fn shift(&mut self, index: usize, bound: f64) {
        let variable = &mut self.variables[index];
        let amount = bound - std::mem::replace(&mut variable.value, bound);
        self.objective += variable.reduced_cost * amount;
        self.moves.push((index, amount));
    }

    fn pass_on_moves(&mut self) {
        if !self.moves.is_empty() {
            let mut moves = std::mem::take(&mut self.moves);
            self.follow(&moves);
            self.advance(1.0);
            moves.clear();
            self.moves = moves;
        }
    }

    /// Moves the basic variables by a multiple of `changes`.
    fn advance(&mut self, step: f64) {
        for (position, change) in self.changes.iter() {
            let index = self.basis.owners[position];
            let variable = &mut self.variables[index as usize];
            variable.value += step * change;
            if !variable.is_suspect && variable.shortfall().abs() > PRIMAL_TOLERANCE {
                variable.is_suspect = true;
                self.suspects.push(index);
            }
        }
        self.work += 3 * self.changes.len();
    }

    /// Brings the weights up to date for a pivot (Forrest and Goldfarb, 1992), and gives that of the entering variable.
    fn reweigh(&mut self, pivot: f64) -> f64 {
        let length: f64 = self.multiples.iter().map(|own| own.1 * own.1).sum();
        self.work += self.basis.follow(&self.matrix, self.multiples.iter().copied(), &mut self.overlaps);
        for (position, change) in self.changes.iter() {
            let (variable, ratio) =
                (&mut self.variables[self.basis.owners[position] as usize], change / pivot);
            variable.weight = (variable.weight
                + ratio * (ratio * length - 2.0 * self.overlaps.get(position)))
            .max(MIN_WEIGHT);
        }
        self.work += 4 * self.changes.len();
        (length / (pivot * pivot)).max(MIN_WEIGHT)
    }

    fn exchange(&mut self, leaving: usize, entering: usize) {
        self.basis.exchange(leaving, entering, &self.changes);
        for index in [leaving, entering] {
            let (is_column, variable) = (index < self.matrix.uses.len(), &mut self.variables[index]);
            let (list, slot) = (if is_column { &mut self.basic } else { &mut self.tight }, variable.slot);
            variable.is_basic ^= true;
            if variable.is_basic == is_column {
                variable.slot = list.len() as u32;
                list.push(index as u32);
            } else {
                list.swap_remove(slot as usize);
                list.get(slot as usize)
                    .into_iter()
                    .for_each(|&moved| self.variables[moved as usize].slot = slot);
            }
        }
    }

    /// The basic variable that is furthest outside its bounds, for its weight.
    fn leaving(&mut self) -> Option<usize> {
        let (mut best, mut best_score) = (None, 0.0);
        self.work += 2 * self.suspects.len();
        self.suspects.retain(|&index| {
            let variable = &mut self.variables[index as usize];
            let shortfall = variable.shortfall();
            variable.is_suspect = variable.is_basic && shortfall.abs() > PRIMAL_TOLERANCE;
            let score = shortfall * shortfall / variable.weight;
            if variable.is_suspect && (best.is_none() || score > best_score) {
                (best, best_score) = (Some(index as usize), score);
            }
            variable.is_suspect
        });
        best
    }

    /// The ratio test. Variables that are cheaper, and do not make up the shortfall, go to their other bounds.
    fn entering(&mut self, shortfall: f64) -> Option<usize> {
        self.candidates.clear();
        for (index, pivot) in self.pivot_row.iter() {
            let variable = &self.variables[index];
            let far = if pivot * shortfall > 0.0 { variable.upper } else { variable.lower };
            let flip = far - variable.value;
            if !variable.is_basic && flip != 0.0 && pivot.abs() > MIN_PIVOT {
                let price = (variable.reduced_cost * flip.signum()).max(0.0);
                self.candidates.push(Candidate {
                    variable: index,
                    pivot: pivot.abs(),
                    price,
                    far,
                    range: flip.abs(),
                });
            }
        }
        self.work += 2 * self.pivot_row.len();
        let (mut left, mut flips) = (shortfall.abs(), Vec::new());
        for passed in 0.. {
            self.work += 2 * self.candidates.len();
            let ratio = |own: &Candidate| (own.price + DUAL_TOLERANCE) / own.pivot;
            let limit = self.candidates.iter().map(ratio).reduce(f64::min)?;
            let (mut sturdiest, first) = (None::<Candidate>, flips.len());
            for own in
                self.candidates.extract_if(.., |own| own.price <= limit * own.pivot || ratio(own) <= limit)
            {
                left -= own.pivot * own.range;
                sturdiest = sturdiest.filter(|other| other.pivot >= own.pivot).or(Some(own));
                flips.push((own.variable, own.far));
            }
            if left <= PRIMAL_TOLERANCE || passed == MAX_BREAKPOINTS {
                flips[..first].iter().for_each(|&(variable, far)| self.shift(variable, far));
                return sturdiest.map(|own| own.variable);
            }
        }
        None
    }

    /// Makes one pivot, unless it has finished.
    pub fn pivot(&mut self) -> Status {
        let is_old = self.age >= MAX_AGE;
        if is_old || self.basis.is_stale(&self.matrix) {
            let is_whole = self.factorise();
            if is_old || !is_whole {
                self.refresh();
            }
        }
        self.pass_on_moves();
        let Some(leaving) = self.leaving() else { return Status::Optimal };
        let Variable { lower, upper, value, .. } = self.variables[leaving];
        let bound = if value < lower { lower } else { upper };
        self.express(leaving);
        let Some(entering) = self.entering(bound - value) else { return Status::Infeasible(leaving) };
        self.pass_on_moves();
        self.follow(&[(entering, 1.0)]);
        let pivot = self.pivot_row.get(entering);
        let check = self.changes.get(self.basis.positions[leaving] as usize);
        if (check / pivot - 1.0).abs() > MAX_DISAGREEMENT && self.age > 0 {
            self.age = MAX_AGE;
            return Status::Unfinished;
        }
        if check.abs() < MIN_PIVOT / 2.0 {
            return Status::Infeasible(leaving);
        }
        let (step, weight) = ((bound - self.variables[leaving].value) / pivot, self.reweigh(pivot));
        self.advance(step);
        let variable = &mut self.variables[entering];
        // A reduced cost that is just on the wrong side counts as zero.
        let dual_step = if variable.reduced_cost * step > 0.0 { variable.reduced_cost / pivot } else { 0.0 };
        self.objective += variable.reduced_cost * step;
        (variable.value, variable.weight) = (variable.value + step, weight);
        for (index, entry) in self.pivot_row.iter() {
            self.variables[index].reduced_cost -= dual_step * entry;
        }
        self.work += 64 + self.pivot_row.len();
        (self.variables[leaving].value, self.variables[leaving].reduced_cost) = (bound, dual_step);
        self.exchange(leaving, entering);
        self.suspect(entering);
        self.age += 1;
        Status::Unfinished
    }
}
