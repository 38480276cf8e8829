//! Solves a linear program roughly, by the primal-dual hybrid gradient method with Halpern's anchor and restarts.
//!
//! An iteration is two passes over the coefficients (Applegate et al., 2021; Lu and Yang, 2024). Variables are scaled
//! to run from 0 to 1, and step sizes are those of Pock and Chambolle (2011).

use rustc_hash::FxHashMap;

use crate::domain::Lists;
use crate::learning::kernel::{Row, Term, Trail};
use crate::run::{Meter, Stop};

/// It restarts once the residual has fallen to this share, or a run has taken the next share of all iterations.
const SUFFICIENT_FALL: f64 = 0.2;
const LONGEST_RUN: f64 = 0.36;
const TOLERANCE: f64 = 1e-10;

/// One variable of the primal or of the dual.
#[derive(Clone, Copy, Default)]
struct Coordinate {
    /// A column's cost, or a row's bound.
    constant: f64,
    step: f64,
    now: f64,
    anchor: f64,
    /// Where the latest plain step led.
    next: f64,
}

pub(super) struct PrimalDual {
    /// Each row's coefficients, with their columns.
    coefficients: Lists<(u32, f64)>,
    columns: Vec<Coordinate>,
    /// Each column's variable, and the values at its two ends.
    meanings: Vec<(usize, i64, i64)>,
    rows: Vec<Coordinate>,
    /// What turns each scaled dual into that of the original row.
    units: Vec<f64>,
    /// How much longer the dual's steps are, and the primal's shorter, than their plain size.
    balance: f64,
    iterations: u64,
    run: u64,
    first_residual: f64,
}

impl PrimalDual {
    /// Minimises `cost` subject to `rows` and the trail's bounds.
    pub fn new(rows: &[Row], cost: &[(i64, Term)], trail: &Trail) -> Self {
        let mut meanings = Vec::new();
        let (mut columns, mut places) = (Vec::<Coordinate>::new(), FxHashMap::default());
        // A sum as its coefficients, their largest size, and its value where every column is 0.
        let mut scaled = |terms: &[(i64, Term)], columns: &mut Vec<Coordinate>| {
            let (mut coefficients, mut largest, mut base) = (Vec::new(), f64::MIN_POSITIVE, 0i128);
            for &(weight, term) in terms {
                let (min, max) = (trail.min(term), trail.max(term));
                let (from, to) = if term.side & 1 == 0 { (min, max) } else { (max, min) };
                base = base.saturating_add(i128::from(weight) * i128::from(from));
                if min < max && weight != 0 {
                    let column = *places.entry(term.variable()).or_insert(columns.len());
                    if column == columns.len() {
                        let variable = Term::of_variable(term.variable());
                        meanings.push((term.variable(), trail.min(variable), trail.max(variable)));
                        columns.push(Coordinate::default());
                    }
                    let coefficient = weight as f64 * (to - from) as f64;
                    largest = largest.max(coefficient.abs());
                    coefficients.push((column as u32, coefficient));
                }
            }
            (coefficients, if largest < 1.0 { 1.0 } else { largest }, base)
        };
        let (costs, cost_unit, _) = scaled(cost, &mut columns);
        for (column, coefficient) in costs {
            columns[column as usize].constant += coefficient / cost_unit;
        }
        let mut coefficients = Lists::default();
        let mut duals = Vec::new();
        let mut units = Vec::new();
        for row in rows {
            let (own, largest, base) = scaled(&row.terms, &mut columns);
            coefficients.push(own.iter().map(|&(column, coefficient)| (column, coefficient / largest)));
            let mut size = 0.0;
            for (column, coefficient) in own {
                columns[column as usize].step += (coefficient / largest).abs();
                size += (coefficient / largest).abs();
            }
            let constant = row.bound.saturating_sub(base) as f64 / largest;
            duals.push(Coordinate { constant, step: 1.0 / f64::max(size, 1.0), ..Coordinate::default() });
            units.push(cost_unit / largest);
        }
        for column in &mut columns {
            column.step = 0.99 / column.step.max(1e-9);
        }
        Self {
            coefficients,
            columns,
            meanings,
            rows: duals,
            units,
            balance: 1.0,
            iterations: 0,
            run: 0,
            first_residual: 0.0,
        }
    }

    pub fn steps_per_iteration(&self) -> u64 {
        1 + (self.coefficients.entries().len() + 2 * (self.rows.len() + self.columns.len())) as u64 / 16
    }

    /// The multiple of each original row.
    pub fn duals(&self) -> Vec<f64> {
        self.rows.iter().zip(&self.units).map(|(row, unit)| row.next * unit).collect()
    }

    /// Each variable with its value, rounded up or down at random by how near each is.
    pub fn rounded(&self, random: &mut fastrand::Rng) -> Vec<(usize, i64)> {
        let round = |(&(variable, min, max), column): (&(usize, i64, i64), &Coordinate)| {
            (variable, min + ((max - min) as f64 * column.next + random.f64()).min((max - min) as f64) as i64)
        };
        self.meanings.iter().zip(&self.columns).map(round).collect()
    }

    /// Tells whether it has converged.
    pub fn iterate(&mut self, iterations: u64, meter: &mut Meter) -> Result<bool, Stop> {
        let mut buffer = vec![0.0; self.columns.len()];
        for _ in 0..iterations {
            meter.work(self.steps_per_iteration())?;
            self.step(&mut buffer);
            let moved =
                |all: &[Coordinate]| all.iter().map(|at| (at.next - at.now).powi(2) / at.step).sum::<f64>();
            let residual = (moved(&self.columns) * self.balance + moved(&self.rows) / self.balance).sqrt();
            if residual < TOLERANCE {
                return Ok(true);
            }
            if self.run == 0 {
                self.first_residual = residual;
            }
            (self.run, self.iterations) = (self.run + 1, self.iterations + 1);
            let is_long = self.run as f64 > 8.0 + LONGEST_RUN * self.iterations as f64;
            if residual < SUFFICIENT_FALL * self.first_residual || is_long {
                self.restart();
                continue;
            }
            let pull = 1.0 / (self.run + 1) as f64;
            for at in self.columns.iter_mut().chain(&mut self.rows) {
                at.now = (1.0 - pull) * (2.0 * at.next - at.now) + pull * at.anchor;
            }
        }
        Ok(false)
    }

    fn step(&mut self, buffer: &mut [f64]) {
        buffer.fill(0.0);
        for (index, row) in self.rows.iter().enumerate().filter(|(_, row)| row.now != 0.0) {
            for &(column, coefficient) in self.coefficients.of(index) {
                buffer[column as usize] += coefficient * row.now;
            }
        }
        for (column, value) in self.columns.iter_mut().zip(buffer.iter_mut()) {
            column.next =
                (column.now - column.step / self.balance * (column.constant + *value)).clamp(0.0, 1.0);
            *value = 2.0 * column.next - column.now;
        }
        for (index, row) in self.rows.iter_mut().enumerate() {
            let terms = self.coefficients.of(index).iter();
            let activity: f64 =
                terms.map(|&(column, coefficient)| coefficient * buffer[column as usize]).sum();
            row.next = (row.now + row.step * self.balance * (activity - row.constant)).max(0.0);
        }
    }

    /// Anchors at the latest point, and balances the steps by how far each side has come.
    fn restart(&mut self) {
        let travelled = |all: &[Coordinate]| {
            all.iter().map(|at| (at.next - at.anchor).powi(2) / at.step).sum::<f64>().sqrt()
        };
        let (primal, dual) = (travelled(&self.columns), travelled(&self.rows));
        if primal > TOLERANCE && dual > TOLERANCE {
            self.balance = (self.balance * dual / primal).sqrt().clamp(1e-6, 1e6);
        }
        for at in self.columns.iter_mut().chain(&mut self.rows) {
            (at.now, at.anchor) = (at.next, at.next);
        }
        self.run = 0;
    }
}
