//! Telling what a stretch of text without brackets is: cells, a border or prose.

use super::symbol::{EMPTY, Symbol, fills_puzzle, is_complete, nearest_size};
use super::{MIN_PUZZLE_CELLS, SIZES};

/// Fewer cells than this are a count or a page number.
const MIN_ROW_CELLS: usize = 4;
const QUOTES: [char; 3] = ['"', '\'', '`'];

pub(super) enum Content {
    Nothing,
    Border,
    Prose,
    /// Too few cells for a row: a number between grids, or what is left of a row.
    Fragment(Vec<Symbol>),
    /// Rows or whole puzzles.
    Cells(Vec<Vec<Symbol>>),
}

pub(super) fn classify(text: &str) -> Content {
    if text.chars().all(|c| c == ' ' || QUOTES.contains(&c)) {
        return Content::Nothing;
    }
    let puzzles = puzzle_words(text);
    if !puzzles.is_empty() {
        return Content::Cells(puzzles);
    }
    if is_numeric_title(text) {
        return Content::Prose;
    }
    let cells = positioned(text).or_else(|| delimited(text)).or_else(|| spaced(text));
    if text.chars().any(char::is_alphanumeric) {
        return match cells {
            Some(cells) if cells.len() >= MIN_ROW_CELLS => Content::Cells(vec![cells]),
            Some(cells) => Content::Fragment(cells),
            None => Content::Prose,
        };
    }
    // With no clue to go by, only a line of one kind of blank is a row.
    let is_row = |cells: &Vec<Symbol>| {
        let width_fits = match cells.first() {
            Some(Symbol::Blank('.' | '?')) => cells.len() >= MIN_ROW_CELLS,
            Some(&EMPTY) => (MIN_ROW_CELLS..MIN_PUZZLE_CELLS).contains(&cells.len()),
            Some(Symbol::Blank(_)) => SIZES.contains(&cells.len()),
            _ => false,
        };
        width_fits && cells.iter().all(|&cell| cell == cells[0]) && !text.contains(['+', ':'])
    };
    match cells {
        Some(cells) if is_row(&cells) => Content::Cells(vec![cells]),
        Some(cells) if cells == [Symbol::Blank('.'); 3] => Content::Fragment(cells),
        _ => Content::Border,
    }
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let separates =
        |c| matches!(c, ' ' | '\t' | ',' | ';' | ':' | '|' | '=' | '<' | '>') || QUOTES.contains(&c);
    text.split(separates).filter(|word| !word.is_empty())
}

fn symbols(text: &str) -> Vec<Symbol> {
    text.chars().map(Symbol::from_char).collect()
}

fn count(cells: &[Symbol], test: impl Fn(Symbol) -> bool) -> usize {
    cells.iter().filter(|&&cell| test(cell)).count()
}

/// Whether these symbols are more likely cells, perhaps with a slip, than prose.
fn looks_like_cells(cells: &[Symbol]) -> bool {
    let plain = count(cells, |cell| cell.is_blank() || matches!(cell, Symbol::Number(_)));
    if plain * 3 >= cells.len() * 2 {
        return true;
    }
    // Large puzzles use letters: from the start of the alphabet, in one case, and once in each row.
    let size = match cells.len() {
        0..14 | MIN_PUZZLE_CELLS..200 => return false,
        14..MIN_PUZZLE_CELLS => nearest_size(cells.len(), |size| size),
        _ => nearest_size(cells.len(), |size| size * size),
    };
    let mut uses = [0usize; 128];
    for cell in cells {
        if let Symbol::Letter(letter) = cell {
            uses[*letter as usize] += 1;
        }
    }
    let rows = (cells.len() / size).max(1);
    let fitting = |first: u8| {
        let letters = (first..first + size as u8).filter(|letter| !letter.eq_ignore_ascii_case(&b'x'));
        letters.map(|letter| uses[usize::from(letter)].min(rows)).sum::<usize>()
    };
    plain + fitting(b'A').max(fitting(b'a')) + rows >= cells.len()
}

/// The puzzles that are written as one word each, leaving out identifiers and solutions beside them.
pub(super) fn puzzle_words(text: &str) -> Vec<Vec<Symbol>> {
    let is_puzzle = |word: &&str| {
        // Rules such as `-----12-----` and `+-----+` have no more than a number in them.
        let is_rule = word.contains(['-', '*', '_', '#', '+'])
            && word.bytes().filter(u8::is_ascii_digit).count() < if fills_puzzle(word.len()) { 1 } else { 5 };
        let is_uuid = word.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
        word.len() >= MIN_PUZZLE_CELLS && !is_rule && !is_uuid
    };
    let without_row_marks = |word: &str| {
        let whole = symbols(word);
        if fills_puzzle(whole.len()) { whole } else { symbols(&word.replace("\\n", "").replace('/', "")) }
    };
    let mut found: Vec<_> = words(text).filter(is_puzzle).map(without_row_marks).collect();
    // A word as long as a 9x9 puzzle is meant as one, however garbled.
    let is_garbled = |cells: &[Symbol]| {
        cells.len() == 81
            && !cells.iter().any(|cell| matches!(cell, Symbol::Stray(_) | Symbol::Blank('-' | '_')))
    };
    found.retain(|cells| cells.len() >= MIN_PUZZLE_CELLS && (looks_like_cells(cells) || is_garbled(cells)));

    if found.iter().any(|cells| cells.len() > 64 && !is_complete(cells)) {
        found.retain(|cells| cells.len() > 64 || count(cells, Symbol::is_blank) * 3 > cells.len());
    }
    without_solutions(found)
}

/// A one-line 9x9 puzzle that one stray character, such as a comma or a bracket, would cut in two.
pub(super) fn cut_puzzle(text: &str) -> Option<Vec<Symbol>> {
    let is_cell = |c: char| c.is_ascii_digit() || matches!(c, '.' | '_' | '*' | '-');
    let (before, after) = text.split_once(|c| !is_cell(c))?;
    let is_cut = matches!(text.len(), 81 | 82)
        && !before.is_empty()
        && !after.is_empty()
        && after.chars().all(is_cell);
    let symbol = |c| if c == ' ' { Symbol::Stray(c) } else { Symbol::from_char(c) };
    (is_cut && text.contains(char::is_numeric)).then(|| text.chars().map(symbol).collect())
}

fn without_solutions(mut found: Vec<Vec<Symbol>>) -> Vec<Vec<Symbol>> {
    if found.iter().all(|cells| is_complete(cells)) {
        found.truncate(1);
    } else {
        found.retain(|cells| !is_complete(cells));
    }
    found
}

/// Reads a row in which a blank is a space, so that position counts.
fn positioned(text: &str) -> Option<Vec<Symbol>> {
    if !text.contains('|') {
        let digits = text.bytes().filter(|byte| (b'1'..=b'9').contains(byte)).count();
        let only_digits = digits + text.matches(' ').count() == text.len();
        // Nine characters could also be a padded row of a smaller grid.
        let is_smaller =
            |size: u8| digits == usize::from(size) && text.bytes().all(|byte| byte <= b'0' + size);
        let fits = text.len() == 81 || (text.len() == 9 && !is_smaller(4) && !is_smaller(6));
        return (only_digits && fits).then(|| symbols(text));
    }
    let framed = text.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
    // In a padded frame, `||` is a heavy border and not an empty cell.
    let has_heavy_borders = framed.is_some() && text.contains(' ');
    let parts: Vec<&str> =
        framed.unwrap_or(text).split('|').filter(|part| !(has_heavy_borders && part.is_empty())).collect();
    let one_each = || parts.iter().map(|part| Symbol::from_word(part.trim())).collect::<Option<Vec<_>>>();
    if parts.len() > 5 || (parts.len() == 4 && parts.iter().all(|part| part.len() < 8)) {
        return one_each().filter(|cells| looks_like_cells(cells));
    }
    if !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" |".contains(&byte)) {
        return None;
    }
    let width = parts.iter().map(|part| part.len()).max()?;
    let per_box = match (parts.len(), width) {
        (2, 3 | 6..) => 3,
        (boxes @ 2.., _) if width >= boxes => boxes,
        _ => return None,
    };
    let pitch = (width + 1) / per_box;
    let mut cells = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        // Without a frame, the outer boxes lack their outer padding.
        let padded = match index {
            _ if part.len() == width => part.to_string(),
            0 if framed.is_none() && pitch > 1 && part.len() + 1 == width => format!(" {part}"),
            _ if framed.is_none() && index + 1 == parts.len() && (pitch > 1 || part.contains(' ')) => {
                format!("{part:width$}")
            }
            _ => return None,
        };
        let slot = |at: usize| padded[width.min(at * pitch)..width.min((at + 1) * pitch)].trim();
        for at in 0..per_box {
            cells.push(Symbol::from_word(slot(at))?);
        }
        if !slot(per_box).is_empty() {
            return None;
        }
    }
    // Where zeros are the blanks, a space is a missing cell; and two digits run together only in large grids.
    let doubtful = |cell| matches!(cell, Symbol::Number(0) | Symbol::Number(10..));
    (looks_like_cells(&cells) && (cells.len() > 9 || count(&cells, doubtful) == 0)).then_some(cells)
}

/// Reads fields between commas, semicolons or tabs: one for each cell, or a column that holds them all.
fn delimited(text: &str) -> Option<Vec<Symbol>> {
    let outside_quotes = |delimiter: char| {
        let mut quoted = false;
        move |c: char| {
            quoted ^= c == '"';
            c == delimiter && !quoted
        }
    };
    let delimiter = [',', ';', '\t'].into_iter().max_by_key(|&c| text.matches(outside_quotes(c)).count())?;
    let fields: Vec<&str> = text
        .split(outside_quotes(delimiter))
        .map(|field| field.trim_matches(|c: char| c.is_whitespace() || QUOTES.contains(&c)))
        .collect();
    if fields.len() == 1 {
        return None;
    }
    let columns = fields.iter().filter(|field| field.len() >= 16).filter_map(|field| spaced(field));
    let puzzles = columns.filter(|cells| cells.len() >= MIN_PUZZLE_CELLS).collect();
    if let Some(puzzle) = without_solutions(puzzles).pop() {
        return Some(puzzle);
    }
    let single: Vec<_> = fields.iter().map(|field| Symbol::from_word(field)).collect();
    let others = single.iter().filter(|cell| cell.is_none()).count();
    if fields.len() < MIN_ROW_CELLS || others * 4 > fields.len() {
        return None;
    }
    let inner =
        &single[single.iter().position(Option::is_some)?..=single.iter().rposition(Option::is_some)?];
    let mut cells: Vec<_> = inner.iter().flatten().copied().collect();
    if others > 0 {
        // Other fields are a label or a rating beside a full row, a slip within one, or a padded title.
        let is_beside =
            cells.len() == inner.len() && (SIZES.contains(&cells.len()) || fills_puzzle(cells.len()));
        let is_padded = is_prose(fields[0]) && count(&cells, |cell| cell != EMPTY) < 2;
        if is_padded || (count(&cells, |cell| cell != EMPTY) == 0 && !is_beside) {
            return None;
        }
        if !is_beside {
            let stray =
                |field: &str| Symbol::Stray(field.chars().find(|c| !c.is_ascii_digit()).unwrap_or('…'));
            cells = single
                .iter()
                .zip(&fields)
                .map(|(cell, field)| cell.unwrap_or_else(|| stray(field)))
                .collect();
        }
    }
    let (puzzle, solution) = cells.split_at(cells.len() / 2);
    if puzzle.len() == solution.len() && fills_puzzle(puzzle.len()) && is_complete(solution) {
        cells.truncate(cells.len() / 2);
    }
    looks_like_cells(&cells).then_some(cells)
}

/// Reads cells that are run together or set apart by spaces and bars, with or without prose beside them.
fn spaced(text: &str) -> Option<Vec<Symbol>> {
    let all: Vec<&str> = words(text)
        .filter(|word| !is_date_or_dimensions(word))
        .flat_map(|word| word.split(['/', '!']))
        .filter(|word| !matches!(*word, "" | "+"))
        .collect();
    let cells = cells_of(&all);
    if !all.iter().any(|word| is_prose(word)) {
        return Some(cells).filter(|cells| {
            looks_like_cells(cells) && !(cells.is_empty() && text.contains(char::is_numeric))
        });
    }
    let in_letters = |cells: &[Symbol]| {
        let even = all.iter().all(|word| word.len() == all[0].len());
        cells.len() >= 14 && even && looks_like_cells(cells)
    };
    if in_letters(&cells) {
        return Some(cells);
    }
    // Beside prose, only an unmistakable row counts: titles hold numbers too.
    let is_unmistakable = |cells: &Vec<Symbol>| {
        let blanks = count(cells, |cell| matches!(cell, Symbol::Blank('.' | '_') | Symbol::Number(0)));
        let clues = count(cells, |cell| cell.clue().is_some());
        let is_row =
            cells.len() >= 9 && SIZES.contains(&cells.len()) && blanks * 3 >= cells.len() && clues > 0;
        let is_measure = text.contains('/') || (text.matches('.').count() == 1 && text.contains('0'));
        looks_like_cells(cells)
            && ((is_row && !is_measure) || (cells.len() >= MIN_PUZZLE_CELLS && clues >= 4))
    };
    let labelled = text.split_once(':').filter(|(label, _)| words(label).any(is_prose));
    let after_label = labelled.map(|(_, rest)| cells_of(&words(rest).collect::<Vec<_>>()));
    after_label.into_iter().chain(all.split(|word| is_prose(word)).map(cells_of)).find(is_unmistakable)
}

fn cells_of(words: &[&str]) -> Vec<Symbol> {
    let characters = words.iter().filter(|word| word.chars().count() == 1).count();
    let one_each: Vec<_> = words.iter().map_while(|word| Symbol::from_word(word)).collect();
    let is_all = one_each.len() == words.len();
    let may_be_box =
        |word: &&str| word.len() == 3 && !word.ends_with(".0") && !word.starts_with(char::is_alphabetic);
    if is_all && (characters * 2 >= words.len() || (words.len() >= 8 && !words.iter().any(may_be_box))) {
        return one_each;
    }
    if characters * 2 > words.len() && one_each.len() > 16 && fills_puzzle(one_each.len()) {
        return one_each;
    }
    let together = symbols(&words.concat());
    let fits =
        |cells: &Vec<Symbol>| cells.len() >= 9 && (SIZES.contains(&cells.len()) || fills_puzzle(cells.len()));
    if fits(&together) && words.iter().all(|word| word.len() == words[0].len()) {
        return together;
    }
    // One word may be the row, and the others its number, its rating or, for a 4x4 puzzle, its solution.
    let columns: Vec<_> = words.iter().map(|word| symbols(word)).filter(fits).collect();
    match without_solutions(columns).as_slice() {
        [only] if words.len() <= 6 => only.clone(),
        _ => together,
    }
}

fn is_prose(word: &str) -> bool {
    let letters = word.chars().filter(|&c| c.is_alphabetic() && !matches!(c, 'x' | 'X')).count();
    let longest = word.trim_matches(['-', '*', '_', '.']).chars().count();
    letters >= 2 && letters * 2 >= longest && Symbol::from_word(word).is_none()
}

/// Recognises `*** 12 ***` and a time of day, which would pass for rows.
fn is_numeric_title(text: &str) -> bool {
    let is_time =
        |window: &[u8]| matches!(window, [b'0'..=b'2', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']);
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        [left, number, right] if left == right && left.len() > number.len() => {
            left.trim_matches(['-', '*']).is_empty() && number.parse::<u32>().is_ok()
        }
        _ => {
            text.len() < MIN_PUZZLE_CELLS
                && !text.contains(['.', '_'])
                && text.as_bytes().windows(5).any(is_time)
        }
    }
}

/// Recognises `2024-03-09`, `9.3.2024` and `16x16`, which would pass for rows.
fn is_date_or_dimensions(word: &str) -> bool {
    let is_year = |year: &str| year.len() == 4 && (year.starts_with("19") || year.starts_with("20"));
    let is_small =
        |part: &str| part.len() <= 2 && part.parse::<u8>().is_ok_and(|number| (1..=31).contains(&number));
    match word.splitn(4, ['-', '/', '.']).collect::<Vec<_>>()[..] {
        [year, month, day] | [day, month, year] if is_year(year) => {
            is_small(month) && is_small(day) && (word.len() != 9 || word.contains('/'))
        }
        _ => matches!(word, "16x16" | "25x25"),
    }
}
