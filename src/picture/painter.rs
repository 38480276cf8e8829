//! Boards as SVG.

use std::fmt::Write;

use itertools::iproduct;

use super::drawing::{Board, Point};
use super::svg::{INK, MARGIN, PALE, Svg, document, tint, write_text};
use super::{Badge, Mark, Ruling, Side, Stroke};

/// The height of a cell, in pixels.
const UNIT: f64 = 40.0;
const ANSWER: &str = "#1859b4";
const TUBE: &str = "#d4d4d4";
const GUIDE: &str = "#6f6f6f";
/// How far inside its cells a cage is drawn, as a share of a cell.
const CAGE_INSET: f64 = 0.09;

/// What is painted in turn: colours, then lines, then text and symbols.
pub(super) type Layers = [String; 3];
/// The left, the top, the width and the height, in pixels.
pub(super) type Rectangle = [f64; 4];

pub(super) struct Painter<'a> {
    board: &'a Board,
    /// The cell at the top left of the page.
    origin: Point,
    /// The width of a cell, which long words widen.
    width: f64,
    height: f64,
    out: String,
}

impl Board {
    pub(super) fn to_svg(&self) -> Svg {
        let painter = self.painter(0);
        let (x, y) = painter.at((self.rows.end, self.columns.end), (0.0, 0.0));
        document((x + MARGIN, y + MARGIN), &painter.paint().concat())
    }
}

impl<'a> Painter<'a> {
    pub fn new(board: &'a Board, origin: Point, longest_text: usize) -> Self {
        let width = if longest_text <= 4 { UNIT } else { (10 * longest_text + 16) as f64 };
        Self { board, origin, width, height: UNIT, out: String::new() }
    }

    /// The same with wide cells made tall, so that they have room for several words as pencil marks.
    pub fn roomy(self) -> Self {
        Self { height: UNIT.max((0.6 * self.width).round()), ..self }
    }

    pub fn paint(mut self) -> Layers {
        self.chequer();
        self.each_mark(Self::background);
        self.each_mark(Self::pale_shape);
        self.lines(|stroke| stroke < Stroke::Border);
        self.each_mark(Self::outline);
        let colours = std::mem::take(&mut self.out);
        self.ruling();
        self.board.cages.iter().for_each(|cage| self.cage(cage));
        self.lines(|stroke| stroke >= Stroke::Border);
        let lines = std::mem::take(&mut self.out);
        self.each_mark(Self::foreground);
        [colours, lines, self.out]
    }

    /// Where the cells from one corner to another lie.
    pub fn span(&self, from: Point, to: Point) -> Rectangle {
        let ((left, top), (right, bottom)) = (self.at(from, (0.0, 0.0)), self.at(to, (0.0, 0.0)));
        [left, top, right - left, bottom - top]
    }

    /// The numbers of the rows and the columns, in the margin around all else.
    pub fn numbering(mut self, first: usize) -> String {
        let (Board { size: (height, width), rows, columns, .. }, style) = (self.board, "fill='#555'");
        for (row, number) in (0..*height).zip(first..).filter(|_| *height > 1) {
            self.text((row, columns.start), (0.5, -14.0 / self.width), 14.0, style, &number.to_string());
        }
        for (column, number) in (0..*width).zip(first..) {
            self.text((rows.start, column), (-13.0 / self.height, 0.5), 14.0, style, &number.to_string());
        }
        self.out
    }

    /// The point that lies these shares of a cell down and right of a corner.
    pub fn at(&self, (row, column): Point, (down, right): (f64, f64)) -> (f64, f64) {
        let (row, column) = (row as f64 - self.origin.0 as f64, column as f64 - self.origin.1 as f64);
        (MARGIN + (column + right) * self.width, MARGIN + (row + down) * self.height)
    }

    fn segment(&self, from: Point, to: Point, offset: (f64, f64)) -> String {
        let ((x1, y1), (x2, y2)) = (self.at(from, offset), self.at(to, offset));
        format!("M{x1} {y1}L{x2} {y2}")
    }

    fn path(&mut self, data: &str, colour: &str, width: f64, style: &str) {
        if !data.is_empty() {
            self.out +=
                &format!("<path d='{data}' fill='none' stroke='{colour}' stroke-width='{width}' {style}/>\n");
        }
    }

    fn rectangle(&mut self, corner: Point, (height, width): Point, style: &str) {
        let (x, y) = self.at(corner, (0.0, 0.0));
        let (width, height) = (width as f64 * self.width, height as f64 * self.height);
        _ = writeln!(self.out, "<rect x='{x}' y='{y}' width='{width}' height='{height}' {style}/>");
    }

    fn circle(&mut self, cell: Point, radius: f64, style: &str) {
        let (x, y) = self.at(cell, (0.5, 0.5));
        _ = writeln!(self.out, "<circle cx='{x}' cy='{y}' r='{radius}' {style}/>");
    }

    fn each_mark(&mut self, paint: fn(&mut Self, Point, &Mark, bool)) {
        for (&cell, marks) in &self.board.marks {
            marks.iter().for_each(|mark| paint(self, cell, mark, marks.iter().any(Mark::is_dark)));
        }
    }

    /// Each row's dark squares are one dashed line, so a large board stays a small file.
    fn chequer(&mut self) {
        let (height, width) = self.board.size;
        if self.board.ruling == Ruling::Chequered {
            self.rectangle((0, 0), self.board.size, "fill='#f3e6cf'");
            let rows: String =
                (0..height).map(|row| self.segment((row, 1 - row % 2), (row, width), (0.5, 0.0))).collect();
            self.path(&rows, "#c9a57b", self.height, &format!("stroke-dasharray='{}'", self.width));
        }
    }

    fn ruling(&mut self) {
        let (height, width) = self.board.size;
        let rows: String = (0..=height).map(|row| self.segment((row, 0), (row, width), (0.0, 0.0))).collect();
        let columns: String =
            (0..=width).map(|column| self.segment((0, column), (height, column), (0.0, 0.0))).collect();
        match self.board.ruling {
            Ruling::None => return,
            Ruling::Dots => {
                let corners = iproduct!(0..=height, 0..=width);
                let dots: String = corners.map(|corner| self.segment(corner, corner, (0.0, 0.0))).collect();
                return self.path(&dots, INK, 5.0, "stroke-linecap='round'");
            }
            Ruling::Lines => self.path(&(rows + &columns), PALE, 1.0, ""),
            Ruling::Chequered => {}
        }
        self.rectangle((0, 0), self.board.size, &format!("fill='none' stroke='{INK}' stroke-width='3'"));
    }

    fn lines(&mut self, is_due: fn(Stroke) -> bool) {
        for lines in self.board.lines.chunk_by(|a, b| a.0 == b.0).filter(|lines| is_due(lines[0].0)) {
            let offset = if lines[0].0.joins_corners() { (0.0, 0.0) } else { (0.5, 0.5) };
            let mut data: String =
                lines.iter().map(|&(_, from, to)| self.segment(from, to, offset)).collect();
            if lines[0].0 == Stroke::Arrow {
                data.extend(lines.iter().map(|&(_, from, to)| self.arrowhead(from, to)));
            }
            let (colour, width, cap) = match lines[0].0 {
                Stroke::Tube => (TUBE.into(), 12.0, "round"),
                Stroke::Ribbon(colour) => (tint(colour.into()), 8.0, "round"),
                Stroke::Guide | Stroke::Arrow => (GUIDE.into(), 1.2, "round"),
                Stroke::Border => (INK.into(), 3.0, "square"),
                Stroke::Fence | Stroke::Path => (ANSWER.into(), 5.0, "round"),
            };
            self.path(&data, &colour, width, &format!("stroke-linecap='{cap}'"));
        }
    }

    fn arrowhead(&self, from: Point, to: Point) -> String {
        let [tail, tip] = [from, to].map(|cell| self.at(cell, (0.5, 0.5)));
        let back = (tail.1 - tip.1).atan2(tail.0 - tip.0);
        let barb = |turn: f64| {
            format!("{:.1} {:.1}", tip.0 + 11.0 * (back + turn).cos(), tip.1 + 11.0 * (back + turn).sin())
        };
        format!("M{}L{} {}L{}", barb(0.6), tip.0, tip.1, barb(-0.6))
    }

    fn cage(&mut self, cells: &[Point]) {
        let mut data = String::new();
        for (&cell, out) in iproduct!(cells, [(-1, 0), (1, 0), (0, -1), (0, 1)]) {
            let has = |(down, right): Point| cells.contains(&(cell.0 + down, cell.1 + right));
            // A side stops short at an outer corner, and runs on at an inner one.
            let end = |along: Point| {
                let reach = match (has(along), has((along.0 + out.0, along.1 + out.1))) {
                    (false, _) => 0.5 - CAGE_INSET,
                    (true, false) => 0.5,
                    (true, true) => 0.5 + CAGE_INSET,
                };
                let share =
                    |out: i64, along: i64| 0.5 + out as f64 * (0.5 - CAGE_INSET) + along as f64 * reach;
                self.at(cell, (share(out.0, along.0), share(out.1, along.1)))
            };
            if !has(out) {
                let ((x1, y1), (x2, y2)) = (end((out.1, out.0)), end((-out.1, -out.0)));
                _ = write!(data, "M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}");
            }
        }
        self.path(&data, INK, 1.0, "stroke-dasharray='3 2'");
    }

    fn background(&mut self, cell: Point, mark: &Mark, _: bool) {
        let colour = match mark {
            Mark::Wall | Mark::Split(..) => INK.into(),
            Mark::Shade => "#3d4f6b".into(),
            Mark::Tint(number) => tint(*number),
            Mark::Paint([red, green, blue], _) => format!("#{red:02x}{green:02x}{blue:02x}"),
            _ => return,
        };
        self.rectangle(cell, (1, 1), &format!("fill='{colour}' shape-rendering='crispEdges'"));
    }

    fn pale_shape(&mut self, cell: Point, mark: &Mark, _: bool) {
        let (x, y) = self.at(cell, (0.5, 0.5));
        match mark {
            Mark::Bulb => self.circle(cell, 15.0, &format!("fill='{TUBE}'")),
            Mark::Square => _ = writeln!(self.out, "<path d='M{x} {y}m-15 -15h30v30h-30z' fill='{TUBE}'/>"),
            _ => {}
        }
    }

    /// These hide the ends of the lines that lead to them.
    fn outline(&mut self, cell: Point, mark: &Mark, _: bool) {
        let (x, y) = self.at(cell, (0.5, 0.5));
        let style = format!("fill='white' stroke='{GUIDE}' stroke-width='1.2'");
        match mark {
            Mark::Ring => self.circle(cell, 16.0, &style),
            Mark::Diamond => {
                _ = writeln!(self.out, "<path d='M{x} {y}m0 -19l19 19l-19 19l-19 -19z' {style}/>")
            }
            _ => {}
        }
    }

    fn badge(&mut self, cell: Point, side: Side, badge: Badge, text: &str) {
        let offset = match side {
            Side::Right => (0.5, 1.0),
            Side::Below => (1.0, 0.5),
            Side::Corner => (1.0, 1.0),
        };
        let (fill, edge, ink) = match badge {
            Badge::White => ("white", INK, INK),
            Badge::Black => (INK, INK, "white"),
            Badge::Bare => ("white", "none", INK),
        };
        let ((x, y), letters) = (self.at(cell, offset), text.chars().count() as f64);
        let (radius, size) = match badge {
            Badge::Bare => (6.0, 13.0),
            _ if side == Side::Corner => (12.0, (36.0 / letters).min(11.0)),
            _ => (5.0 + 2.0 * letters.min(2.0), 10.0),
        };
        _ = writeln!(self.out, "<circle cx='{x}' cy='{y}' r='{radius}' fill='{fill}' stroke='{edge}'/>");
        self.text(cell, offset, size, &format!("fill='{ink}'"), text);
    }

    fn text(&mut self, cell: Point, offset: (f64, f64), size: f64, style: &str, text: &str) {
        let middle = self.at(cell, offset);
        if !text.is_empty() {
            write_text(&mut self.out, middle, size, style, text);
        }
    }

    fn foreground(&mut self, cell: Point, mark: &Mark, is_dark: bool) {
        match mark {
            Mark::Clue(text) | Mark::Word(text) => {
                let size = match text.chars().count() {
                    _ if self.width > UNIT => 17.0,
                    ..=2 => 22.0,
                    letters => 54.0 / letters as f64,
                };
                let (colour, weight) =
                    if let Mark::Clue(_) = mark { (INK, "bold") } else { (ANSWER, "normal") };
                let style =
                    format!("fill='{}' font-weight='{weight}'", if is_dark { "white" } else { colour });
                self.text(cell, (0.5, 0.5), size, &style, text);
            }
            Mark::Note(text) => {
                let ((x, y), width) = (self.at(cell, (0.05, 0.05)), 6 * text.chars().count() + 2);
                _ = writeln!(self.out, "<rect x='{x}' y='{y}' width='{width}' height='10' fill='white'/>");
                self.text(cell, (0.18, 0.07), 10.0, &format!("fill='{INK}' text-anchor='start'"), text);
            }
            Mark::Split(below, above) => {
                self.path(&self.segment(cell, (cell.0 + 1, cell.1 + 1), (0.0, 0.0)), "white", 1.0, "");
                self.text(cell, (0.73, 0.29), 14.0, "fill='white'", below);
                self.text(cell, (0.27, 0.71), 14.0, "fill='white'", above);
            }
            Mark::WhiteCircle => {
                self.circle(cell, 12.0, &format!("fill='white' stroke='{INK}' stroke-width='2'"))
            }
            Mark::BlackCircle => self.circle(cell, 13.0, &format!("fill='{INK}'")),
            Mark::Dot => self.circle(cell, 6.0, &format!("fill='{ANSWER}'")),
            Mark::Lamp => {
                self.circle(cell, 12.0, &format!("fill='#ffd43b' stroke='{INK}' stroke-width='1.5'"))
            }
            Mark::Star => {
                let (x, y) = self.at(cell, (0.54, 0.5));
                let tip = |tip: u8| {
                    let angle = f64::from(tip) * std::f64::consts::PI / 5.0;
                    let radius = if tip.is_multiple_of(2) { 15.0 } else { 6.0 };
                    format!("{:.1},{:.1} ", x + radius * angle.sin(), y - radius * angle.cos())
                };
                let points: String = (0..10).map(tip).collect();
                _ = writeln!(self.out, "<polygon points='{points}' fill='{ANSWER}'/>");
            }
            Mark::Queen => self.text(cell, (0.5, 0.5), 34.0, &format!("fill='{INK}'"), "♛"),
            Mark::Badge(side, badge, text) => self.badge(cell, *side, *badge, text),
            Mark::Wall | Mark::Shade | Mark::Tint(_) | Mark::Paint(..) => {}
            Mark::Bulb | Mark::Ring | Mark::Square | Mark::Diamond => {}
        }
    }
}
