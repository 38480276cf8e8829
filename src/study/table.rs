//! Comparisons as a table, as CSV and as JSON.

use std::fmt;

use serde_json::{Value, json};

use super::Row;
use super::strategy::flag_value;
use crate::Propagation;

/// The columns of the CSV form, which are the keys of the JSON form.
const KEYS: [&str; 15] = [
    "parameter",
    "strategy",
    "propagation",
    "variable",
    "backjump",
    "engine",
    "solutions",
    "nodes",
    "consistent",
    "failures",
    "checks",
    "seconds",
    "stopped",
    "node_ratio",
    "time_ratio",
];

/// The rows of [`compare`](super::compare) for one problem, or for each of a sweep. It prints as a table.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub(super) groups: Vec<(Option<f64>, Vec<Row>)>,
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
    let with_comma = |(index, digit): (usize, char)| {
        [(index > 0 && (digits.len() - index).is_multiple_of(3)).then_some(','), Some(digit)]
    };
    digits.char_indices().flat_map(with_comma).flatten().collect()
}

impl Comparison {
    /// Adds one problem's rows. In a sweep, `parameter` is the number that was varied.
    pub fn add(&mut self, parameter: Option<f64>, rows: Vec<Row>) {
        self.groups.push((parameter, rows));
    }

    /// Whether nothing has been added.
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    fn records(&self) -> impl Iterator<Item = [Value; KEYS.len()]> + '_ {
        self.groups.iter().flat_map(|(parameter, rows)| {
            rows.iter().map(move |row @ Row { strategy, stats, stopped }| {
                let ratios = ratios(row, rows);
                [
                    parameter.map_or(Value::Null, |number| {
                        if number.fract() == 0.0 { json!(number as i64) } else { json!(number) }
                    }),
                    json!(strategy.to_string()),
                    json!(if strategy.local {
                        strategy.to_string()
                    } else {
                        flag_value(strategy.propagation)
                    }),
                    json!(if strategy.local { "conflicted".into() } else { flag_value(strategy.variable) }),
                    json!(strategy.backjump),
                    json!(stats.engine),
                    json!(stats.solutions as u64),
                    json!(stats.nodes),
                    json!(stats.consistent()),
                    json!(stats.failures),
                    json!(stats.checks),
                    json!(stats.time.as_secs_f64()),
                    json!(stopped.is_some()),
                    json!(ratios.map(|ratios| ratios.0)),
                    json!(ratios.map(|ratios| ratios.1)),
                ]
            })
        })
    }

    /// A JSON list with an object for each row.
    pub fn to_json(&self) -> String {
        let object = |record: [Value; KEYS.len()]| {
            let entries: Vec<_> =
                KEYS.iter().zip(record).map(|(key, value)| format!("\"{key}\":{value}")).collect();
            format!("{{{}}}", entries.join(","))
        };
        format!("[{}]\n", self.records().map(object).collect::<Vec<_>>().join(",\n"))
    }

    /// CSV with a header line.
    pub fn to_csv(&self) -> String {
        let field = |value: Value| match value {
            Value::Null => String::new(),
            Value::String(word) if !word.contains(',') => word,
            other => other.to_string(),
        };
        [KEYS.join(",")]
            .into_iter()
            .chain(self.records().map(|record| record.map(field).join(",")))
            .map(|line| line + "\n")
            .collect()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header =
            ["", "strategy", "solutions", "nodes", "failures", "checks", "ms", "fewer nodes", "faster", ""];
        let mut lines = vec![header.map(String::from)];
        for (index, (parameter, rows)) in self.groups.iter().enumerate() {
            lines.extend((index > 0).then(Default::default));
            for row @ Row { strategy, stats, stopped } in rows {
                let ratio = |pick: fn((f64, f64, bool)) -> f64| {
                    let ratios = ratios(row, rows);
                    ratios.map_or("-".into(), |ratios| {
                        format!("{}{:.1}x", if ratios.2 { ">" } else { "" }, pick(ratios))
                    })
                };
                lines.push([
                    parameter.map_or(String::new(), |number| number.to_string()),
                    strategy.to_string(),
                    grouped(stats.solutions),
                    grouped(stats.nodes),
                    grouped(stats.failures),
                    stats.checks.map_or("-".into(), grouped),
                    format!("{:.2}", stats.time.as_secs_f64() * 1e3),
                    ratio(|ratios| ratios.0),
                    ratio(|ratios| ratios.1),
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
