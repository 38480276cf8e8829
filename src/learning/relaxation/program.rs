//! The linear program in exact integers, beside the simplex that works on its floats.
//!
//! The simplex only proposes multiples of the rows. They are rounded, and their sum is worked out exactly, so an
//! inexact solution makes an inequality weaker and never wrong.

use rustc_hash::FxHashMap;

use super::line::Line;
use super::simplex::{Coefficients, Simplex};
use crate::learning::encode::Cost;
use crate::learning::kernel::{Kernel, Lit, Row, Term, Trail};
use crate::run::{Meter, Stop};

/// The simplex's units of work that take as long as one of the kernel's ticks.
const WORK_PER_TICK: usize = 4;
/// The weights of a sum of rows add up to about this, so that they fit, and so does the sum.
const SUM_NORM: f64 = (1u64 << 56) as f64;
/// A term of a sum that spans less than this share of its unit is rounding, and is left out.
const NOISE: f64 = 1e-9;
/// Random costs break ties, at which the simplex would stall. Together they move the objective by this much at most,
/// or by a part of the usual cost.
const PERTURBATION: f64 = 0.05;
const RELATIVE_PERTURBATION: f64 = 1e-3;

/// The cost, as a sum of variables.
#[derive(Clone)]
pub(super) struct Objective {
    pub term: Term,
    /// Its `upper` is what the sum exceeds the cost by.
    sum: Line,
    /// What one in the simplex's objective is worth.
    unit: f64,
}

#[derive(Clone)]
pub(super) struct Program {
    pub simplex: Simplex,
    pub lines: Vec<Line>,
    pub objective: Option<Objective>,
    /// The variables that were open at the root and are in some row. Each is the column of its own number.
    pub columns: Vec<u32>,
    costs: Coefficients,
    /// Zero, except while rows are added up.
    totals: Vec<i64>,
    touched: Vec<u32>,
}

/// Whole multiples of some rows, where a negative one means the row's lower bound.
pub(super) struct Multiples {
    pub rows: Vec<(usize, i64)>,
    /// What has become of a multiple of one.
    pub unit: i64,
}

/// Rows that are multiples of each other become one, with two bounds.
pub(super) fn merged(lines: impl Iterator<Item = Line>) -> Vec<Line> {
    let (mut merged, mut places) = (Vec::<Line>::new(), FxHashMap::default());
    for line in lines {
        let place = *places.entry(line.terms.clone()).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(twin) => (twin.lower, twin.upper) = (twin.lower.max(line.lower), twin.upper.min(line.upper)),
            None => merged.push(line),
        }
    }
    merged
}

impl Objective {
    /// There is none if a term of the cost is too large.
    pub fn new(cost: &Cost, trail: &Trail) -> Option<Self> {
        let sum = Line::plain(&Row { terms: cost.penalties.clone(), bound: -cost.constant }, trail)?;
        let unit = (sum.norm / sum.terms.len().max(1) as f64).max(1.0);
        (sum.upper.abs() < 1 << 64).then_some(Self { term: cost.term, sum, unit })
    }

    /// The cost that a value of the simplex's objective stands for.
    pub fn cost(&self, objective: f64) -> f64 {
        objective * self.unit - self.sum.upper as f64
    }
}

impl Program {
    /// Only at the root. The rows in `later` are not added, but their variables become columns.
    pub fn new(lines: Vec<Line>, later: &[Line], objective: Option<Objective>, trail: &Trail) -> Self {
        let sums = lines.iter().chain(later).chain(objective.as_ref().map(|objective| &objective.sum));
        let mut columns = Vec::from_iter(sums.flat_map(|line| line.terms.iter().map(|term| term.0)));
        columns.sort_unstable();
        columns.dedup();
        let (mut costs, mut size) = (vec![0.0; trail.variables()], 1.0);
        if let Some(Objective { sum, unit, .. }) = &objective {
            sum.terms.iter().for_each(|&(column, weight)| costs[column as usize] = weight as f64 / unit);
            size = (PERTURBATION / unit).max(RELATIVE_PERTURBATION) / columns.len() as f64;
        }
        let mut random = fastrand::Rng::with_seed(0);
        let perturbed = |&column: &u32| {
            let (cost, (min, max)) = (costs[column as usize], trail.root_bounds(column as usize));
            (column, cost + (size * (1.0 + random.f64()) / (2 * (max - min)) as f64).copysign(cost))
        };
        let costs = columns.iter().map(perturbed).collect();
        let (simplex, totals, touched) = (Simplex::default(), vec![0; trail.variables()], Vec::new());
        let mut program = Self { simplex, lines, objective, columns, costs, totals, touched };
        program.rebuild(trail, |_| true);
        program
    }

    /// Starts afresh from the same basis, without what the root has decided. Of the rows with slack it has only those
    /// that pass `keep`. Only at the root.
    pub fn rebuild(&mut self, trail: &Trail, keep: impl Fn(&Line) -> bool) {
        let bounds = (0..self.totals.len()).map(|column| trail.root_bounds(column));
        let bounds = bounds.map(|(min, max)| (min as f64, max as f64));
        let old = std::mem::replace(&mut self.simplex, Simplex::new(bounds, self.costs.clone()));
        let (mut was_tight, mut tight) = (vec![false; self.lines.len()], Vec::new());
        old.duals().for_each(|(row, _)| was_tight[row] = true);
        for (line, was_tight) in std::mem::take(&mut self.lines).into_iter().zip(was_tight) {
            if let Some(line) = (was_tight || keep(&line)).then(|| line.simplified(trail)).flatten() {
                tight.extend(was_tight.then_some(self.lines.len()));
                self.add(line);
            }
        }
        self.columns.retain(|&column| trail.is_open(Lit::new(2 * column, trail.root_lower(2 * column) + 1)));
        self.simplex.work += old.work;
        self.simplex.set_basis(old.basic_columns(), &tight);
    }

    pub fn add(&mut self, line: Line) {
        let scale = line.scale;
        let row = line.terms.iter().map(|&(column, weight)| (column, weight as f64 * scale)).collect();
        self.simplex.add_row(row, line.lower as f64 * scale, line.upper as f64 * scale);
        self.simplex.work += 64 + 8 * line.terms.len();
        self.lines.push(line);
    }

    /// Gives the simplex the trail's bounds, and tells whether that makes a difference to its solution.
    pub fn follow(&mut self, trail: &Trail) -> bool {
        self.simplex.work += self.columns.len();
        self.columns.iter().fold(false, |is_changed, &column| {
            let (min, max) = (trail.lower(2 * column), trail.upper(2 * column));
            self.simplex.set_bounds(column as usize, min as f64, max as f64) | is_changed
        })
    }

    pub fn report_work(&mut self, kernel: &mut Kernel, meter: &mut Meter) -> Result<(), Stop> {
        kernel.ticks += (std::mem::take(&mut self.simplex.work) / WORK_PER_TICK) as u64;
        kernel.report_work(meter)
    }

    /// The simplex's value of a term.
    pub fn value(&self, term: Term) -> f64 {
        term.signed(self.simplex.value(term.variable())) + term.offset as f64
    }

    /// Each column whose value is not whole, with that value.
    pub fn fractional(&self) -> impl Iterator<Item = (usize, f64)> {
        let basic = self.simplex.basic_columns().iter().map(|&column| column as usize);
        basic.map(|column| (column, self.simplex.value(column))).filter(|own| super::is_fractional(own.1))
    }

    /// The cost of the simplex's solution.
    pub fn cost(&self) -> f64 {
        self.objective.as_ref().map_or(0.0, |objective| objective.cost(self.simplex.objective))
    }

    /// Rounds multiples of the simplex's rows, leaving room for a further row of size `extra`.
    fn whole(&self, multiples: impl Iterator<Item = (usize, f64)>, extra: f64) -> Multiples {
        let real = Vec::from_iter(multiples.map(|(row, multiple)| (row, multiple * self.lines[row].scale)));
        let norm =
            real.iter().map(|&(row, multiple)| multiple.abs() * self.lines[row].norm).sum::<f64>() + extra;
        if !(f64::MIN_POSITIVE..SUM_NORM).contains(&norm) {
            return Multiples { rows: Vec::new(), unit: 1 };
        }
        let unit = (SUM_NORM / norm).min(SUM_NORM).floor();
        // Rounding can no more than double a multiple, so the weights stay far below 2^63.
        let rows = real.into_iter().map(|(row, multiple)| (row, (multiple * unit).round() as i64));
        Multiples { rows: rows.filter(|own| own.1 != 0).collect(), unit: unit as i64 }
    }

    /// The multiples of the rows that show why a basic variable cannot be within its bounds.
    pub fn refutation(&mut self, basic: usize) -> Multiples {
        let multiples = self.simplex.refutation(basic);
        self.whole(multiples.into_iter(), 0.0)
    }

    /// Each variable's weight in a sum of multiples of rows, and of the objective.
    fn weights(&mut self, multiples: &Multiples, of_objective: i64) -> Vec<(u32, i64)> {
        let rows = multiples.rows.iter().map(|&(row, multiple)| (&self.lines[row], multiple));
        let objective = self.objective.iter().map(|objective| (&objective.sum, of_objective));
        for (line, multiple) in rows.chain(objective.filter(|own| own.1 != 0)) {
            for &(column, weight) in line.terms.iter() {
                let total = &mut self.totals[column as usize];
                if *total == 0 {
                    self.touched.push(column);
                }
                *total += multiple * weight;
            }
            self.simplex.work += 8 + 2 * line.terms.len();
        }
        let totals =
            self.touched.drain(..).map(|column| (column, std::mem::take(&mut self.totals[column as usize])));
        totals.filter(|total| total.1 != 0).collect()
    }

    /// The inequality that the multiples add up to. With `of_objective`, that many times the cost bounds it.
    pub fn sum(&mut self, multiples: &Multiples, of_objective: i64, trail: &Trail) -> Row {
        let limit = |&(row, multiple): &(usize, i64)| i128::from(multiple) * self.lines[row].bound(multiple);
        let mut sum = Row { terms: Vec::new(), bound: multiples.rows.iter().map(limit).sum() };
        let mut weights = self.weights(multiples, of_objective);
        if let Some(Objective { term, sum: own, .. }) = self.objective.as_ref().filter(|_| of_objective != 0)
        {
            sum.bound += i128::from(of_objective) * (own.upper + i128::from(term.offset));
            let (variable, weight) = (term.variable() as u32, term.signed(-of_objective));
            match weights.iter_mut().find(|own| own.0 == variable) {
                Some(own) => own.1 += weight,
                None => weights.push((variable, weight)),
            }
        }
        let noise = NOISE * multiples.unit as f64;
        self.simplex.work += 4 * weights.len();
        for (variable, weight) in weights {
            let term = Term { side: 2 * variable + u32::from(weight < 0), offset: 0 };
            let (min, max) = (trail.root_lower(term.side), -trail.root_lower(term.side ^ 1));
            if weight.abs() as f64 * (max - min) as f64 <= noise {
                sum.bound -= i128::from(weight.abs()) * i128::from(min);
            } else {
                sum.terms.push((weight.abs(), term));
            }
        }
        sum
    }

    /// The multiples of the rows that, with the objective, give the best bound on the cost that the basis knows.
    /// At the root it is worth the time to work them out for the true costs, without the random ones.
    pub fn duals(&mut self, is_root: bool) -> Option<Multiples> {
        let Objective { sum, unit, .. } = self.objective.as_ref()?;
        let costs = sum.terms.iter().map(|&(column, weight)| (column, weight as f64 / unit));
        let duals = if is_root { self.simplex.duals_for(costs) } else { self.simplex.duals().collect() };
        Some(self.whole(duals.into_iter().map(|(row, dual)| (row, -dual * unit)), sum.norm + 1.0))
    }

    pub fn is_column(&self, variable: usize) -> bool {
        self.columns.binary_search(&(variable as u32)).is_ok()
    }
}
