//! Cuts a line of a grid into cells, however a person, a spreadsheet or a word processor wrote it.
//!
//! A line can be cut into the [`fields`] of a table, into [`words`] or into characters. Each reader knows what its
//! cells look like, and so chooses among these.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{Cursor, SeekFrom};

pub(super) type Fields<'a> = Vec<Cow<'a, str>>;

/// What may stand between the fields of a table.
pub(super) const DELIMITERS: [char; 4] = ['|', ',', ';', '\t'];

thread_local! {
    /// A reader for each delimiter. Setting one up takes longer than solving ten Sudokus.
    static READERS: RefCell<BTreeMap<char, csv::Reader<Cursor<String>>>> = RefCell::default();
}

/// Replaces box drawing, and what word processors substitute, with plain counterparts.
pub(super) fn plain(line: &str) -> Cow<'_, str> {
    if line.is_ascii() && !line.contains('\u{c}') {
        return line.into();
    }
    let plain = |c: char| match c {
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' | '\u{c}' => None,
        '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '¦' | '‖' => Some('|'),
        '\u{2500}'..='\u{257f}' => Some('+'),
        '·' | '⋅' | '・' => Some('.'),
        '‐'..='—' | '−' => Some('-'),
        '‘' | '’' => Some('\''),
        '“' | '”' => Some('"'),
        '×' => Some('x'),
        '！'..='～' => char::from_u32(c as u32 - 0xfee0),
        _ if c.is_whitespace() && c != '\t' => Some(' '),
        _ => Some(c),
    };
    line.replace('…', "...").chars().filter_map(plain).collect()
}

/// What lies between spaces, delimiters, quotes and the like.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    let separates = |c: char| {
        c.is_whitespace()
            || matches!(
                c,
                '|' | ',' | ';' | ':' | '=' | '<' | '>' | '"' | '\'' | '`' | '“' | '”' | '\u{200b}'
            )
    };
    line.split(separates).filter(|word| !word.is_empty())
}

/// The line without the bars at both its ends, if it has them.
pub(super) fn unframed(line: &str) -> &str {
    line.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|')).unwrap_or(line)
}

/// A field without the spaces and quotes around it. A lone `'` stays, as in `a'`.
pub(super) fn unquoted(field: &str) -> &str {
    let field = field.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '“' | '”'));
    let inside = |quote| field.strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or_else(|| inside('`')).map_or(field, str::trim)
}

/// The fields of a line of CSV with this delimiter.
pub(super) fn fields_between(line: &str, delimiter: char) -> Fields<'_> {
    // Only quotes make CSV more than splitting. Bars rule a drawing, where quotes protect nothing.
    if delimiter == '|' || !line.contains('"') {
        return line.split(delimiter).map(|field| unquoted(field).into()).collect();
    }
    READERS.with_borrow_mut(|readers| {
        let reader = readers.entry(delimiter).or_insert_with(|| {
            let mut builder = csv::ReaderBuilder::new();
            builder
                .has_headers(false)
                .flexible(true)
                .delimiter(delimiter as u8)
                .from_reader(Cursor::default())
        });
        *reader.get_mut() = Cursor::new(line.into());
        let mut record = csv::StringRecord::new();
        let read = reader
            .seek_raw(SeekFrom::Start(0), csv::Position::new())
            .and_then(|()| reader.read_record(&mut record));
        read.expect("text in memory can be read");
        record.iter().map(|field| unquoted(field).to_owned().into()).collect()
    })
}

/// The line's fields by each delimiter that it has.
fn tables(line: &str) -> impl DoubleEndedIterator<Item = Fields<'_>> {
    let present = DELIMITERS.into_iter().filter(|&delimiter| line.contains(delimiter));
    present.map(|delimiter| fields_between(unframed(line), delimiter))
}

/// The line's fields by the delimiter that gives the most. With no delimiter it is one field.
pub(super) fn fields(line: &str) -> Fields<'_> {
    tables(line).max_by_key(Vec::len).unwrap_or_else(|| vec![unquoted(line).into()])
}

/// The character in each field, or `empty`, if the line is a row of a table and no field has more.
pub(super) fn symbols(line: &str, empty: char) -> Option<Vec<char>> {
    let symbol = |field: &Cow<str>| if field.is_empty() { Some(empty) } else { field.parse().ok() };
    // Between spaces, two bars are a heavy border and not an empty field.
    tables(&line.replace(" || ", " | ")).max_by_key(Vec::len)?.iter().map(symbol).collect()
}

/// Every way to cut a row whose cells may hold a delimiter, as `3,4` does in a Kakuro. The likeliest comes first.
pub(super) fn cuts(line: &str) -> Vec<Fields<'_>> {
    let mut cuts = Vec::from_iter(tables(line).rev());
    let spaced = Fields::from_iter(unframed(line).split_whitespace().map(|word| unquoted(word).into()));
    if let [word] = &spaced[..]
        && !word.contains(DELIMITERS)
    {
        cuts.push(word.chars().map(|symbol| symbol.to_string().into()).collect());
    }
    cuts.push(spaced);
    cuts
}
