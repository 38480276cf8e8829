//! A comparison as an SVG plot of nodes, on a logarithmic scale.

use itertools::Itertools;

use super::{Comparison, Row};
use crate::picture::Escaped;

const WIDTH: f64 = 1120.0;
const HEIGHT: f64 = 630.0;
const LEFT: f64 = 100.0;
const RIGHT: f64 = 720.0;
/// The left of the key.
const KEY: f64 = RIGHT + 14.0;
const TOP: f64 = 70.0;
const BOTTOM: f64 = 540.0;
/// Each series has a colour that the colour-blind can tell apart (most are Okabe and Ito's), a dash pattern, and a
/// marker's outline around the origin. Strategies whose lines tend to coincide get a large marker and a small one.
const STYLES: [(&str, &str, &str); 10] = [
    ("#000000", "none", "M-8-8H8V8H-8Z"),
    ("#e69f00", "9 7", "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0Z"),
    ("#0072b2", "none", "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0Z"),
    ("#f0b6d8", "9 7", "M-4-4H4V4H-4Z"),
    ("#009e73", "none", "M0-10L9 7H-9Z"),
    ("#d55e00", "3 5", "M0 8L7-6H-7Z"),
    ("#882255", "14 5 3 5", "M0-10L8 0L0 10L-8 0Z"),
    ("#56b4e9", "none", "M-2-8H2V-2H8V2H2V8H-2V2H-8V-2H-2Z"),
    ("#777777", "3 5", "M0-9L2.5-3L9-3L4 1.5L6 8L0 4L-6 8L-4 1.5L-9-3L-2.5-3Z"),
    ("#332288", "14 5 3 5", "M-7-4L-4-7L0-3L4-7L7-4L3 0L7 4L4 7L0 3L-4 7L-7 4L-3 0Z"),
];

impl Comparison {
    /// A plot of each strategy's nodes against the swept parameter. A hollow point marks a search that was stopped.
    pub fn to_svg(&self, title: &str) -> String {
        let xs: Vec<f64> =
            self.groups.iter().enumerate().map(|(index, group)| group.0.unwrap_or(index as f64)).collect();
        let (first, last) = xs.iter().fold((f64::MAX, f64::MIN), |(low, high), &x| (low.min(x), high.max(x)));
        let rows = || self.groups.iter().flat_map(|group| &group.1);
        let decades = rows().map(|row| row.stats.nodes).max().unwrap_or(1).max(1).ilog10() + 1;
        let share = |x: f64| if last > first { (x - first) / (last - first) } else { 0.5 };
        let across = |x: f64| LEFT + 20.0 + (RIGHT - LEFT - 40.0) * share(x);
        let up = |decade: f64| BOTTOM - (BOTTOM - TOP) * decade / f64::from(decades);

        let title = Escaped(title);
        let ticks = Vec::from_iter(self.groups.iter().filter_map(|group| group.0));
        let axis = self.parameter_name.as_deref().unwrap_or(if ticks.is_empty() { "" } else { "parameter" });
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {HEIGHT}' font-family='sans-serif' font-size='18'>\n\
             <title>{title}</title>\n<rect width='{WIDTH}' height='{HEIGHT}' fill='white'/>\n\
             <text x='{LEFT}' y='40' font-size='26'>Nodes searched: {title}</text>\n\
             <text transform='translate(32 {}) rotate(-90)' text-anchor='middle' font-size='20'>nodes (log scale)</text>\n\
             <text x='{}' y='{}' text-anchor='middle' font-size='20'>{}</text>\n",
            (TOP + BOTTOM) / 2.0,
            (LEFT + RIGHT) / 2.0,
            BOTTOM + 66.0,
            Escaped(axis)
        );
        for decade in 0..=decades {
            let y = up(decade.into());
            let power = format!("10<tspan dy='-8' font-size='14'>{decade}</tspan>");
            svg += &format!("<path d='M{LEFT} {y:.1}H{RIGHT}' stroke='#ddd'/>\n");
            svg += &format!("<text x='{}' y='{:.1}' text-anchor='end'>{power}</text>\n", LEFT - 8.0, y + 5.0);
        }
        for &x in ticks.iter().step_by(xs.len().div_ceil(12).max(1)) {
            let y = BOTTOM + 30.0;
            svg += &format!("<text x='{:.1}' y='{y}' text-anchor='middle'>{x}</text>\n", across(x));
        }

        let mut strategies = Vec::new();
        for row in rows() {
            if !strategies.contains(&row.strategy) {
                strategies.push(row.strategy);
            }
        }
        for (index, strategy) in strategies.into_iter().enumerate() {
            let (colour, dashes, marker) = STYLES[index % STYLES.len()];
            let point = |((_, rows), &x): (&(_, Vec<Row>), _)| {
                let row = rows.iter().find(|row| row.strategy == strategy)?;
                Some((across(x), up((row.stats.nodes.max(1) as f64).log10()), row.stopped))
            };
            let points = Vec::from_iter(self.groups.iter().zip(&xs).filter_map(point));
            let line = points.iter().map(|(x, y, _)| format!("{x:.1},{y:.1}")).join(" ");
            let stroke =
                format!("fill='none' stroke='{colour}' stroke-width='3' stroke-dasharray='{dashes}'");
            let key = TOP + 10.0 + 34.0 * index as f64;
            svg += &format!("<polyline points='{line}' {stroke}/>\n<path d='M{KEY} {key}h56' {stroke}/>\n");
            svg += &format!("<text x='{}' y='{}'>{strategy}</text>\n", KEY + 66.0, key + 6.0);
            for (x, y, stopped) in points.into_iter().chain([(KEY + 28.0, key, None)]) {
                let fill = if stopped.is_some() { "white" } else { colour };
                let style = format!("fill='{fill}' stroke='{colour}' stroke-width='1.5'");
                svg += &format!("<path transform='translate({x:.1} {y:.1})' d='{marker}' {style}/>\n");
            }
        }
        if rows().any(|row| row.stopped.is_some()) {
            svg += &format!("<text x='{KEY}' y='{BOTTOM}' fill='#555'>hollow: stopped at its limit</text>\n");
        }
        svg + "</svg>\n"
    }
}
