//! Reads puzz.link addresses. Nothing is fetched.

use std::fmt;

use ferz::cell_name;

use super::super::reading::{is_number, quoted};
use super::genres::{ENTRIES, Entry};
use super::line::clue;
use super::packing::{Body, Packing};
use super::{Frame, Genre, Notation, Puzzle};

/// Why an address was refused. It names the character or the cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AddressError(String);

impl fmt::Display for AddressError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for AddressError {}

pub(super) fn is_address(text: &str) -> bool {
    ["/p?", "/p.html?"].iter().any(|page| text.contains(page))
        || text.trim_start().starts_with("http") && text.contains("://")
}

/// Settings, such as `type=editor&`, may come before the genre.
fn genre_name(head: &str) -> &str {
    head.rsplit('&').next().unwrap_or(head).trim_end_matches("_edit").trim_end_matches("_play")
}

/// The genre that a text names, if it is nothing but an address.
pub(in super::super) fn addressed_genre(text: &str) -> Option<&str> {
    let address = Some(text.trim()).filter(|text| is_address(text) && !text.contains('\n'))?;
    Some(genre_name(address.split_once('?')?.1.split('/').next()?))
}

/// The size, any count, and the body of an address of one genre.
fn split<'a>(address: &'a str, names: &[&str], frame: Frame) -> Result<(Vec<usize>, Body<'a>), String> {
    let address = address.split(['#', ' ']).next().unwrap_or(address);
    let example = || {
        format!(
            "expected an address such as https://puzz.link/p?{}/COLUMNS/ROWS/CLUES, found {}",
            names[0],
            quoted(address)
        )
    };
    let query = address.split_once('?').ok_or_else(example)?.1;
    let (head, _) = query.split_once('/').ok_or_else(example)?;
    let name = genre_name(head);
    if !names.contains(&name) {
        return Err(match ENTRIES.iter().find(|entry| entry.name == name || entry.aliases.contains(&name)) {
            Some(Entry { name: command, .. }) => {
                format!("this is an address of {command}, not of {}; use `ferz {command}`", names[0])
            }
            None => format!(
                "this is an address of {}, not of {}, and ferz reads no address of that genre",
                quoted(name),
                names[0]
            ),
        });
    }
    let (mut rest, mut numbers) = (&query[head.len() + 1..], Vec::new());
    while numbers.len() < if let Frame::Counted(_) = frame { 3 } else { 2 } {
        let (part, after) = rest.split_once('/').unwrap_or((rest, &rest[rest.len()..]));
        match part {
            "" => return Err(example()),
            _ if is_number(part) => numbers.push(part.parse().unwrap_or(usize::MAX)),
            // `b` only shades the clue cells. Any other letter here turns on a variant's rules.
            "b" if numbers.is_empty() => {}
            _ => {
                return Err(format!(
                    "expected a number in the address, found {}; variants of the rules are not read",
                    quoted(part)
                ));
            }
        }
        rest = after;
    }
    let (position, length) =
        (address.len() - rest.len(), rest.split('&').next().unwrap_or(rest).trim_end_matches('/').len());
    Ok((numbers, Body::new(&address[..position + length], position)))
}

impl<C: Notation> Puzzle<C> {
    /// Decodes a puzz.link address.
    pub fn from_address<G: Genre<Clue = C>>(address: &str) -> Result<Self, AddressError> {
        let address = address.trim().trim_matches(['"', '<', '>']);
        let puzzle = Self::decode(address, &[&[G::NAME], G::ALIASES].concat(), G::FRAME, G::PACKING);
        puzzle.and_then(|puzzle| G::check(&puzzle).map(|()| puzzle)).map_err(AddressError)
    }

    fn decode(address: &str, names: &[&str], frame: Frame, packing: Packing) -> Result<Self, String> {
        let (numbers, body) = split(address, names, frame)?;
        let edge = usize::from(packing == Packing::Sums);
        let size = (numbers[1].saturating_add(edge), numbers[0].saturating_add(edge));
        frame.check((numbers[1], numbers[0])).and(frame.check(size))?;
        let mut puzzle = Self::blank(frame, size);
        puzzle.count = numbers.get(2).copied().or(puzzle.count);
        let (margins, cells) = body.unpack(packing, size, puzzle.margins.cells().len())?;
        for (grid, words, is_margin) in
            [(&mut puzzle.margins, margins, true), (&mut puzzle.cells, cells, false)]
        {
            for (cell, word) in grid.positions().zip(words) {
                let place = || if is_margin { "a clue outside the grid".into() } else { cell_name(cell) };
                grid[cell] = clue(&word).ok_or_else(|| {
                    format!("{} in the address: expected {}, found {word}", place(), C::expected())
                })?;
            }
        }
        Ok(puzzle)
    }
}
