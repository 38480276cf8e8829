//! Comparisons as a table, as CSV and as JSON.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;
use serde_json::Number;

use super::Row;
use crate::Propagation;

/// A line of the CSV form, which is an object of the JSON form.
#[derive(Serialize)]
struct Record {
    parameter: Option<Number>,
    strategy: String,
    propagation: String,
    variable: String,
    backjump: bool,
    engine: &'static str,
    solutions: u128,
    nodes: u64,
    consistent: u64,
    failures: u64,
    checks: Option<u64>,
    seconds: f64,
    stopped: bool,
    node_ratio: Option<f64>,
    time_ratio: Option<f64>,
}

/// The rows of [`compare`](super::compare) for one problem, or for each of a sweep. It prints as a table.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub(super) groups: Vec<(Option<f64>, Vec<Row>)>,
    pub(super) parameter_name: Option<String>,
}

/// How many times fewer nodes, and less time, than plain backtracking a row took. If backtracking was stopped
/// these are lower bounds, and if the row was they are unknown.
fn ratios(row: &Row, rows: &[Row]) -> Option<(f64, f64, bool)> {
    let plain = rows
        .iter()
        .find(|plain| plain.strategy.propagation == Propagation::None && !plain.strategy.backjump)?;
    let nodes = plain.stats.nodes.max(1) as f64 / row.stats.nodes.max(1) as f64;
    let time = plain.stats.time.as_secs_f64() / row.stats.time.as_secs_f64().max(1e-9);
    row.stopped.is_none().then_some((nodes, time, plain.stopped.is_some()))
}

fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

impl Comparison {
    /// Adds one problem's rows. In a sweep, `parameter` is the number that was varied.
    pub fn add(&mut self, parameter: Option<f64>, rows: Vec<Row>) {
        self.groups.push((parameter, rows));
    }

    /// Says what a sweep varies, for the axis of its plot.
    pub fn name_parameter(&mut self, name: impl Into<String>) {
        self.parameter_name = Some(name.into());
    }

    /// Whether nothing has been added.
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    fn records(&self) -> impl Iterator<Item = Record> + '_ {
        let number = |number: f64| {
            if number.fract() == 0.0 { Some((number as i64).into()) } else { Number::from_f64(number) }
        };
        self.groups.iter().flat_map(move |(parameter, rows)| {
            rows.iter().map(move |row @ Row { strategy, stats, stopped }| Record {
                parameter: parameter.and_then(number),
                strategy: strategy.to_string(),
                propagation: if strategy.local {
                    strategy.to_string()
                } else if strategy.learning {
                    "learning".into()
                } else {
                    strategy.propagation.to_string()
                },
                variable: if strategy.local { "conflicted".into() } else { strategy.variable_flag() },
                backjump: strategy.backjump,
                engine: stats.engine,
                solutions: stats.solutions.to_u128().expect("a study meets every solution"),
                nodes: stats.nodes,
                consistent: stats.consistent(),
                failures: stats.failures,
                checks: stats.checks,
                seconds: stats.time.as_secs_f64(),
                stopped: stopped.is_some(),
                node_ratio: ratios(row, rows).map(|ratios| ratios.0),
                time_ratio: ratios(row, rows).map(|ratios| ratios.1),
            })
        })
    }

    /// A JSON list with an object for each row.
    pub fn to_json(&self) -> String {
        let object = |record| serde_json::to_string(&record).expect("a record is plain data");
        format!("[{}]\n", self.records().map(object).join(",\n"))
    }

    /// CSV with a header line, if there is any row.
    pub fn to_csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        self.records().for_each(|record| writer.serialize(record).expect("a record is plain data"));
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any text")).into_owned()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header =
            ["", "strategy", "solutions", "nodes", "failures", "checks", "ms", "fewer nodes", "faster", ""];
        let mut lines = vec![header.map(String::from)];
        for (index, (parameter, rows)) in self.groups.iter().enumerate() {
            if index > 0 {
                lines.push(Default::default());
            }
            for row @ Row { strategy, stats, stopped } in rows {
                let [fewer_nodes, faster] =
                    ratios(row, rows).map_or(["-".into(), "-".into()], |(nodes, time, is_bound)| {
                        [nodes, time].map(|ratio| format!("{}{ratio:.1}x", if is_bound { ">" } else { "" }))
                    });
                lines.push([
                    parameter.map_or(String::new(), |number| number.to_string()),
                    strategy.to_string(),
                    grouped(&stats.solutions),
                    grouped(stats.nodes),
                    grouped(stats.failures),
                    stats.checks.map_or("-".into(), grouped),
                    format!("{:.2}", stats.time.as_secs_f64() * 1e3),
                    fewer_nodes,
                    faster,
                    stopped.map_or(String::new(), |stop| stop.to_string()),
                ]);
            }
        }
        let widths: [usize; 10] =
            std::array::from_fn(|column| lines.iter().map(|line| line[column].len()).max().unwrap_or(0));
        lines.iter().try_for_each(|line| {
            let cells = line.iter().zip(widths).enumerate().filter(|(_, (_, width))| *width > 0);
            let cells = cells.map(|(column, (cell, width))| {
                if matches!(column, 1 | 9) { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
            });
            writeln!(formatter, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())
        })
    }
}
