//! SVG documents, their colours and their text, and sheets of them.

use std::fmt::{self, Write};

/// The white around a drawing, in pixels.
pub(super) const MARGIN: f64 = 12.0;
pub(super) const INK: &str = "#1b1b1b";
pub(super) const PALE: &str = "#a9a9a9";
/// Light enough for black text. Further colours are spread round the colour wheel.
const TINTS: [&str; 12] = [
    "#8ec6ee", "#f6b26b", "#93d3a2", "#f3a3b5", "#f7e479", "#c2a8e4", "#7fd6d2", "#d9b99b", "#c9de7c",
    "#e98f7f", "#a9b4f2", "#cfcfcf",
];

/// A user's text as the content of an XML element.
pub(crate) struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '&' => formatter.write_str("&amp;"),
            '<' => formatter.write_str("&lt;"),
            '>' => formatter.write_str("&gt;"),
            _ if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') => {
                formatter.write_char(' ')
            }
            _ => formatter.write_char(letter),
        })
    }
}

pub(super) fn tint(number: i64) -> String {
    match usize::try_from(number).ok().and_then(|number| TINTS.get(number)) {
        Some(&colour) => colour.into(),
        None if number < 0 => "#e4e4e4".into(),
        None => {
            let channel = |shift: f64| (200.0 + 50.0 * (number as f64 * 2.4 + shift).cos()) as u8;
            format!("#{:02x}{:02x}{:02x}", channel(0.0), channel(2.1), channel(4.2))
        }
    }
}

/// A whole document, and its width and height in pixels.
pub(crate) struct Svg {
    pub text: String,
    pub size: (f64, f64),
}

/// A whole document of this size.
pub(super) fn document((width, height): (f64, f64), body: &str) -> Svg {
    let [width, height] = [width, height].map(f64::ceil);
    let text = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' viewBox='0 0 {width} {height}' \
         font-family='Helvetica, Arial, sans-serif' text-anchor='middle'>\n\
         <rect width='{width}' height='{height}' fill='white'/>\n{body}</svg>\n"
    );
    Svg { text, size: (width, height) }
}

/// A document with lines of text below it, of up to about 80 letters.
pub(super) fn captioned(svg: &Svg, caption: &str) -> Svg {
    let (mut body, mut bottom) = (svg.text.clone(), svg.size.1);
    for line in caption.lines() {
        let weight = if line.starts_with(' ') { "normal" } else { "bold" };
        write_text(
            &mut body,
            (MARGIN, bottom + 7.0),
            11.0,
            &format!("fill='{INK}' text-anchor='start' font-weight='{weight}'"),
            line.trim(),
        );
        bottom += 15.0;
    }
    let longest = caption.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    document((svg.size.0.max(2.0 * MARGIN + 5.8 * longest as f64), bottom + MARGIN), &body)
}

/// Several documents in rows, as one.
#[cfg(feature = "cli")]
pub(crate) fn sheet(documents: &[Svg]) -> String {
    if documents.len() < 2 {
        return documents.iter().map(|only| only.text.as_str()).collect();
    }
    let width = MARGIN + documents.iter().map(|svg| svg.size.0).fold(0.0, f64::max);
    let height = MARGIN + documents.iter().map(|svg| svg.size.1).fold(0.0, f64::max);
    // About as wide as it is tall.
    let columns =
        ((documents.len() as f64 * height / width).sqrt().ceil() as usize).clamp(1, documents.len());
    let place = |(index, svg): (usize, &Svg)| {
        let (x, y) = ((index % columns) as f64 * width, (index / columns) as f64 * height);
        format!("<g transform='translate({x} {y})'>\n{}</g>\n", svg.text)
    };
    let whole = (columns as f64 * width - MARGIN, documents.len().div_ceil(columns) as f64 * height - MARGIN);
    document(whole, &documents.iter().enumerate().map(place).collect::<String>()).text
}

/// Text whose middle is at a point.
pub(super) fn write_text(out: &mut String, (x, y): (f64, f64), size: f64, style: &str, text: &str) {
    let baseline = y + 0.35 * size;
    _ = writeln!(
        out,
        "<text x='{x:.1}' y='{baseline:.1}' font-size='{size:.1}' {style}>{}</text>",
        Escaped(text)
    );
}
