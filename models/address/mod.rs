//! Reads puzz.link addresses, such as `https://puzz.link/p?shikaku/3/2/2j4`. Nothing is fetched.

mod packing;

use packing::Body;
pub use packing::Packing;

use super::reading::{is_number, quoted};

/// An address taken apart.
pub(super) struct Address {
    /// The columns, the rows and any further count.
    pub numbers: Vec<usize>,
    pub body: Body,
}

fn is_player(text: &str) -> bool {
    text.contains("/p?") || text.contains("/p.html?")
}

/// Whether a text is meant as an address, of puzz.link or not.
pub(super) fn is_address(text: &str) -> bool {
    is_player(text) || text.trim_start().starts_with("http") && text.contains("://")
}

/// The puzz.link address among the words of a line.
pub(super) fn within(line: &str) -> Option<&str> {
    if !line.contains('?') {
        return None;
    }
    line.split(|c: char| c.is_whitespace() || "\"'`<>()[],;|".contains(c)).find(|word| is_player(word))
}

/// Refuses the first line of puzz.link's other format, whose grids of a player's marks would pass for clues.
pub(super) fn check_not_saved_game(line: &str) -> Result<(), String> {
    if line.starts_with("pzprv3") {
        return Err("this is a game saved as pzprv3, which Ferz does not read; open it in puzz.link, and export its URL".into());
    }
    Ok(())
}

/// The address without its fragment, and with the characters that mail programs escape.
fn unescaped(address: &str) -> String {
    address.split('#').next().unwrap_or(address).replace("%2F", "/").replace("%2B", "+")
}

/// The genre's name and what follows it. Settings, such as `type=editor&` or `m+`, may come before.
fn split_genre(address: &str) -> Option<(&str, &str)> {
    let (head, rest) = address.split_once('?')?.1.split_once('/')?;
    let name = head.rsplit(['&', '+']).next()?;
    Some((name.trim_end_matches("_edit").trim_end_matches("_play"), rest))
}

/// The genre that a text names, if it is nothing but an address.
pub(super) fn genre_of(text: &str) -> Option<String> {
    let address = within(text).filter(|_| text.split_whitespace().count() == 1)?;
    Some(split_genre(&unescaped(address))?.0.into())
}

impl Address {
    /// Reads the address in `text`, of a genre with these names and with so many numbers before its clues.
    pub fn parse(text: &str, names: &[&str], count: usize) -> Result<Self, String> {
        let address = unescaped(within(text).unwrap_or(text.trim()));
        let own = names[0];
        let example = || {
            format!(
                "expected an address such as https://puzz.link/p?{own}/COLUMNS/ROWS/CLUES, found {}",
                quoted(&address)
            )
        };
        let (name, mut rest) =
            split_genre(&address).filter(|(name, _)| !name.contains('=')).ok_or_else(example)?;
        check_not_saved_game(name)?;
        if !names.contains(&name) {
            return Err(format!(
                "this is an address of {}, not of {own}; each genre has a command of its name",
                quoted(name)
            ));
        }
        let mut numbers = Vec::new();
        while numbers.len() < count {
            let (part, after) = rest.split_once('/').unwrap_or((rest, ""));
            match part {
                "" => return Err(example()),
                _ if is_number(part) => numbers.push(part.parse().unwrap_or(usize::MAX)),
                // `b` only shades the clue cells. Any other letter here turns on a variant's rules.
                "b" if numbers.is_empty() => {}
                _ => {
                    let found = quoted(part);
                    return Err(format!(
                        "expected a number in the address, found {found}; variants of the rules are not read"
                    ));
                }
            }
            rest = after;
        }
        let start = address.len() - rest.len();
        let clues = rest.split('&').next().unwrap_or(rest).trim_end_matches(['/', '=']);
        Ok(Self { numbers, body: Body::new(address[..start + clues.len()].into(), start) })
    }
}
