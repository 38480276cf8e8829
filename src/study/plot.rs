//! A comparison as an SVG plot of nodes, on a logarithmic scale.

use std::fmt::Write;

use super::{Comparison, Strategy};
use crate::picture::Escaped;

const WIDTH: f64 = 900.0;
const HEIGHT: f64 = 480.0;
const LEFT: f64 = 70.0;
const RIGHT: f64 = 600.0;
const TOP: f64 = 50.0;
const BOTTOM: f64 = 420.0;
/// Okabe and Ito's colours, which stay distinct to the colour-blind, each with a dash pattern for print.
const STYLES: [(&str, &str); 9] = [
    ("#000000", "none"),
    ("#777777", "7 4"),
    ("#0072b2", "none"),
    ("#56b4e9", "7 4"),
    ("#009e73", "2 3"),
    ("#d55e00", "none"),
    ("#cc79a7", "10 3 2 3"),
    ("#e69f00", "10 3 2 3"),
    ("#882255", "2 3"),
];

impl Comparison {
    /// A plot of each strategy's nodes against the swept parameter. A hollow point marks a search that was stopped.
    pub fn to_svg(&self, title: &str) -> String {
        let xs: Vec<f64> =
            self.groups.iter().enumerate().map(|(index, group)| group.0.unwrap_or(index as f64)).collect();
        let (first, last) = xs.iter().fold((f64::MAX, f64::MIN), |(low, high), &x| (low.min(x), high.max(x)));
        let rows = || self.groups.iter().flat_map(|group| &group.1);
        let decades = rows().map(|row| row.stats.nodes).max().unwrap_or(1).max(1).ilog10() + 1;
        let across = |x: f64| {
            LEFT + 20.0
                + (RIGHT - LEFT - 40.0) * if last > first { (x - first) / (last - first) } else { 0.5 }
        };
        let up = |decade: f64| BOTTOM - (BOTTOM - TOP) * decade / f64::from(decades);

        let title = Escaped(title);
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {HEIGHT}' font-family='sans-serif' font-size='14'>\n\
             <title>{title}</title>\n<rect width='{WIDTH}' height='{HEIGHT}' fill='white'/>\n\
             <text x='{LEFT}' y='28' font-size='18'>Nodes searched: {title}</text>\n"
        );
        for decade in 0..=decades {
            let y = up(decade.into());
            let _ = writeln!(svg, "<path d='M{LEFT} {y:.1}H{RIGHT}' stroke='#ddd'/>");
            let _ = writeln!(
                svg,
                "<text x='{}' y='{:.1}' text-anchor='end'>10<tspan dy='-6' font-size='10'>{decade}</tspan></text>",
                LEFT - 8.0,
                y + 5.0
            );
        }
        for x in self.groups.iter().filter_map(|group| group.0).step_by(xs.len().div_ceil(12).max(1)) {
            let _ = writeln!(
                svg,
                "<text x='{:.1}' y='{}' text-anchor='middle'>{x}</text>",
                across(x),
                BOTTOM + 24.0
            );
        }

        let mut strategies: Vec<Strategy> = Vec::new();
        for row in rows() {
            if !strategies.contains(&row.strategy) {
                strategies.push(row.strategy);
            }
        }
        for ((index, strategy), (colour, dashes)) in strategies.iter().enumerate().zip(STYLES.iter().cycle())
        {
            let own =
                self.groups.iter().zip(&xs).filter_map(|(group, &x)| {
                    Some((x, group.1.iter().find(|row| row.strategy == *strategy)?))
                });
            let points: Vec<_> = own
                .map(|(x, row)| (across(x), up((row.stats.nodes.max(1) as f64).log10()), row.stopped))
                .collect();
            let line: Vec<_> = points.iter().map(|(x, y, _)| format!("{x:.1},{y:.1}")).collect();
            let (stroke, key) = (
                format!("fill='none' stroke='{colour}' stroke-width='2' stroke-dasharray='{dashes}'"),
                TOP + 10.0 + 24.0 * index as f64,
            );
            let _ = writeln!(
                svg,
                "<polyline points='{}' {stroke}/>\n<path d='M{} {key}h36' {stroke}/>",
                line.join(" "),
                RIGHT + 14.0
            );
            let _ = writeln!(svg, "<text x='{}' y='{}'>{strategy}</text>", RIGHT + 58.0, key + 5.0);
            for (x, y, stopped) in points {
                let fill = if stopped.is_some() { "white" } else { colour };
                let _ = writeln!(
                    svg,
                    "<circle cx='{x:.1}' cy='{y:.1}' r='3.5' fill='{fill}' stroke='{colour}' stroke-width='1.5'/>"
                );
            }
        }
        if rows().any(|row| row.stopped.is_some()) {
            let _ = writeln!(
                svg,
                "<text x='{}' y='{BOTTOM}' fill='#555'>○ stopped at its limit</text>",
                RIGHT + 14.0
            );
        }
        svg + "</svg>\n"
    }
}
