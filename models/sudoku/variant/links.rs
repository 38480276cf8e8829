//! Tells the links of other programs from the text format, and takes the puzzle out of an address. Nothing is fetched.

use ferz::ReadError;
use percent_encoding::percent_decode_str;

use super::super::super::address;
use super::super::super::reading::quoted;
use super::super::link::{Link, unwrapped};
use super::{Variant, fpuzzles, iss};

/// Text can grow with the square of its compressed length, so that is what bounds the memory.
const MAX_COMPRESSED: usize = 16 << 10;
const MAX_DECOMPRESSED: usize = 1 << 20;

/// `None` if the lines are no link.
pub(super) fn read(lines: &[String]) -> Option<Result<Variant, ReadError>> {
    let is_said = |line: &(&str, usize)| !line.0.is_empty() && !line.0.starts_with('#');
    let said = Vec::from_iter(lines.iter().map(|line| line.trim()).zip(1..).filter(is_said));
    let &(first, line) = said.first()?;
    let is_address = |text: &str| text.contains("://");
    if let Some(second) = said[1..].iter().find(|later| is_address(first) && is_address(later.0)) {
        return Some(Err(ReadError::new(second.1, "found a second address; a file holds one puzzle")));
    }
    // Mail programs and terminals wrap a long address.
    let text = String::from_iter(said.iter().map(|line| line.0));
    let text = unwrapped(&text);
    let variant = match Link::of(first).or(Link::of(text)) {
        Some(Link::Iss) => iss::read(text),
        Some(Link::Address) => from_address(text),
        None if address::within(first).is_some() => {
            return Some(text.parse().map(|puzzle: super::Puzzle| puzzle.into()));
        }
        None if address::is_address(unwrapped(first)) => Err(needs_server()),
        None => return None,
    };
    Some(variant.map_err(|reason| ReadError::new(line, reason)))
}

fn needs_server() -> String {
    "this address holds no puzzle, but points to a server, and nothing is fetched. Open it in f-puzzles or the Interactive \
     Sudoku Solver, and paste the long address that has `?load=`, `/fpuzzles` or `?q=`"
        .into()
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

fn from_address(address: &str) -> Result<Variant, String> {
    let address = address.split('#').next().unwrap_or(address);
    let value_of = |name: &str| {
        address.split(['?', '&']).skip(1).find_map(|part| part.strip_prefix(name)?.strip_prefix('='))
    };
    if let Some(string) = value_of("q") {
        return iss::read(&decoded(&string.replace('+', " ")));
    }
    let path = address
        .rsplit("://")
        .next()
        .and_then(|rest| rest.split(['?', '&']).next()?.split_once('/'))
        .map_or("", |parts| parts.1);
    let id = value_of("puzzleid").unwrap_or(path.strip_prefix("sudoku/").unwrap_or(path));
    match value_of("load").or(id.strip_prefix("fpuzzles")).or(id.strip_prefix("fpuz")) {
        Some(data) => fpuzzles::read(&decompressed(&decoded(data).replace(' ', "+"))?),
        None if (id.starts_with("scl") || id.starts_with("ctc")) && id.len() > 40 => Err(
            "this SudokuPad address holds only a drawing, with no rules. Paste the puzzle's f-puzzles address, or type its rules".into(),
        ),
        None => Err(needs_server()),
    }
}

fn decompressed(data: &str) -> Result<String, String> {
    if let Some(symbol) =
        data.matches(|symbol: char| !symbol.is_ascii_alphanumeric() && !"+/=".contains(symbol)).next()
    {
        return Err(format!("the puzzle in this address has {}, which is not Base64", quoted(symbol)));
    }
    if data.len() > MAX_COMPRESSED {
        return Err(format!(
            "the puzzle in this address is longer than the limit of {} KiB",
            MAX_COMPRESSED >> 10
        ));
    }
    let units = lz_str::decompress_from_base64(data).filter(|units| !units.is_empty());
    let units = units.ok_or("the puzzle in this address is cut short or damaged; copy all of it")?;
    if units.len() > MAX_DECOMPRESSED {
        return Err(format!(
            "the puzzle in this address unpacks to more than the limit of {} MiB",
            MAX_DECOMPRESSED >> 20
        ));
    }
    Ok(String::from_utf16_lossy(&units))
}
