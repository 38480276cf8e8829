//! The dual simplex method, for a program that is solved again and again under changing bounds.
//!
//! Each row's sum is a variable too, and every variable has two bounds. So any basis is dual feasible once each
//! variable outside it rests on the bound that its reduced cost favours, and no first phase is needed. The ratio test
//! flips bounds and has Harris's tolerance, and pricing is by Devex weights (Koberstein, 2005, describes them all).

mod inverse;
mod sparse;
mod tableau;

use std::sync::Arc;

use inverse::Inverse;
use sparse::Sparse;

const PRIMAL_TOLERANCE: f64 = 1e-7;
const DUAL_TOLERANCE: f64 = 1e-10;
const MIN_PIVOT: f64 = 1e-7;
/// The basis is rebuilt if a pivot's row and its column disagree on it by this share.
const MAX_DISAGREEMENT: f64 = 1e-7;
/// Else it is rebuilt after this many pivots, and as many more for each tight row as the next.
const MAX_AGE: usize = 1000;
const AGE_PER_ROW: usize = 8;
/// One ratio test passes at most this many breakpoints, as each takes a look at all.
const MAX_BREAKPOINTS: usize = 32;
/// The inverse has the square of this many cells at most, which is about 50 MB.
const MAX_TIGHT: usize = 2400;

/// Columns, each with its coefficient.
pub(super) type Coefficients = Arc<[(u32, f64)]>;

/// A column, or the sum of a row.
#[derive(Clone, Copy, Default)]
struct Variable {
    lower: f64,
    upper: f64,
    value: f64,
    reduced_cost: f64,
    /// About the squared length of its row of the tableau.
    weight: f32,
    /// Its place in the inverse, if it is a basic column or a tight row.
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
    /// It cannot go on, as the basis is too large.
    Stuck,
}

#[derive(Clone, Default)]
pub(super) struct Simplex {
    /// It never exceeds the optimum.
    pub objective: f64,
    /// Operations on sparse vectors, and whatever else takes as long, that have not been accounted for.
    pub work: usize,
    costs: Coefficients,
    rows: Vec<Coefficients>,
    /// For each column, the variables of the rows that have it, with its coefficient there.
    uses: Vec<Vec<(u32, f64)>>,
    /// The columns, and then the rows.
    variables: Vec<Variable>,
    inverse: Inverse,
    /// The pivots since the basis was rebuilt.
    age: usize,
    suspects: Vec<u32>,
    /// Moves of variables outside the basis, which the basic ones have yet to follow.
    moves: Vec<(usize, f64)>,
    pivot_row: Sparse,
    pivot_column: Sparse,
    /// The parts of those two that lie in the inverse.
    of_tight: Vec<f64>,
    of_basic: Vec<(usize, f64)>,
    /// What some moves add to each tight row.
    strain: Sparse,
    candidates: Vec<Candidate>,
}

impl Simplex {
    /// Minimises `costs` over columns with these bounds. It needs a basis once its first rows have been added.
    pub fn new(bounds: impl Iterator<Item = (f64, f64)>, costs: Coefficients) -> Self {
        let column = |(lower, upper)| Variable { lower, upper, value: lower, weight: 1.0, ..Variable::default() };
        let variables = Vec::from_iter(bounds.map(column));
        Self { costs, uses: vec![Vec::new(); variables.len()], variables, ..Self::default() }
    }

    pub fn add_row(&mut self, row: Coefficients, lower: f64, upper: f64) {
        self.pass_on_moves();
        let (index, mut value) = (self.variables.len() as u32, 0.0);
        for &(column, coefficient) in row.iter() {
            self.uses[column as usize].push((index, coefficient));
            value += coefficient * self.value(column as usize);
        }
        self.work += 16 + 4 * row.len();
        self.rows.push(row);
        self.suspects.push(index);
        let (is_basic, is_suspect) = (true, true);
        self.variables.push(Variable { lower, upper, value, weight: 1.0, is_basic, is_suspect, ..Variable::default() });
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
        &self.inverse.basic
    }

    /// Each tight row, with what the objective gains as its sum rises by one.
    pub fn duals(&self) -> impl Iterator<Item = (usize, f64)> {
        let tight = self.inverse.tight.iter().map(|&tight| tight as usize);
        tight.map(|tight| (tight - self.uses.len(), self.variables[tight].reduced_cost))
    }

    /// The multiples of the rows whose sum has a basic variable and no other. If that variable is outside its bounds
    /// and cannot be brought within, they are a proof, where a negative multiple means a row's lower bound.
    pub fn isolate(&mut self, basic: usize) -> Vec<(usize, f64)> {
        self.express(basic);
        let sign = if self.variables[basic].shortfall() < -PRIMAL_TOLERANCE { -1.0 } else { 1.0 };
        let tight = self.inverse.tight.iter().zip(&self.of_tight).filter(|own| *own.1 != 0.0);
        let multiples = tight.map(|(&tight, multiple)| (tight as usize - self.uses.len(), sign * multiple));
        multiples.chain(basic.checked_sub(self.uses.len()).map(|row| (row, -sign))).collect()
    }

    pub fn rebuild_basis(&mut self) {
        self.set_basis(&self.inverse.basic.clone(), self.duals().map(|dual| dual.0).collect());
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
            self.advance(1.0, 0.0);
            moves.clear();
            self.moves = moves;
        }
    }

    /// Moves the basic variables along the pivot column, whose squares times `growth` their weights must reach.
    fn advance(&mut self, step: f64, growth: f64) {
        for (index, change) in self.pivot_column.iter() {
            let variable = &mut self.variables[index];
            if variable.is_basic {
                variable.value += step * change;
                variable.weight = variable.weight.max((change * change * growth) as f32);
                if !variable.is_suspect && variable.shortfall().abs() > PRIMAL_TOLERANCE {
                    variable.is_suspect = true;
                    self.suspects.push(index as u32);
                }
            }
        }
        self.work += 2 * self.pivot_column.len();
    }

    /// The basic variable that is furthest outside its bounds, for its weight.
    fn leaving(&mut self) -> Option<usize> {
        let (mut best, mut best_score) = (None, 0.0);
        self.work += 2 * self.suspects.len();
        self.suspects.retain(|&index| {
            let variable = &mut self.variables[index as usize];
            let shortfall = variable.shortfall();
            variable.is_suspect = variable.is_basic && shortfall.abs() > PRIMAL_TOLERANCE;
            let score = shortfall * shortfall / f64::from(variable.weight);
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
                self.candidates.push(Candidate { variable: index, pivot: pivot.abs(), price, far, range: flip.abs() });
            }
        }
        self.work += 2 * self.pivot_row.len();
        let (mut left, mut flips) = (shortfall.abs(), Vec::new());
        for passed in 0.. {
            self.work += 2 * self.candidates.len();
            let ratio = |own: &Candidate| (own.price + DUAL_TOLERANCE) / own.pivot;
            let limit = self.candidates.iter().map(ratio).reduce(f64::min)?;
            let (mut sturdiest, first) = (None::<Candidate>, flips.len());
            for own in self.candidates.extract_if(.., |own| own.price <= limit * own.pivot || ratio(own) <= limit) {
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
        if self.age > MAX_AGE + AGE_PER_ROW * self.inverse.tight.len() {
            self.rebuild_basis();
        }
        self.pass_on_moves();
        let Some(leaving) = self.leaving() else { return Status::Optimal };
        if self.inverse.tight.len() >= MAX_TIGHT {
            return Status::Stuck;
        }
        let Variable { lower, upper, value, .. } = self.variables[leaving];
        let bound = if value < lower { lower } else { upper };
        self.express(leaving);
        let Some(entering) = self.entering(bound - value) else { return Status::Infeasible(leaving) };
        self.pass_on_moves();
        self.follow(&[(entering, 1.0)]);
        let pivot = self.pivot_row.get(entering);
        if self.age > 0 && (self.pivot_column.get(leaving) / pivot - 1.0).abs() > MAX_DISAGREEMENT {
            self.rebuild_basis();
            return Status::Unfinished;
        }
        let length = self.of_tight.iter().map(|cell| cell * cell).sum::<f64>() + f64::from(leaving >= self.uses.len());
        let (step, growth) = ((bound - self.variables[leaving].value) / pivot, length / (pivot * pivot));
        self.advance(step, growth);
        let variable = &mut self.variables[entering];
        // A reduced cost that is just on the wrong side counts as zero.
        let dual_step = if variable.reduced_cost * step > 0.0 { variable.reduced_cost / pivot } else { 0.0 };
        self.objective += variable.reduced_cost * step;
        (variable.value, variable.weight) = (variable.value + step, growth.max(1e-4) as f32);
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
