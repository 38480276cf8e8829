//! Recognises the links in which setters pass a variant around.

const HOSTS: [&str; 4] =
    ["f-puzzles.com", "sudokupad.app", "crackingthecryptic.com", "interactive-sudoku-solver"];
/// What the address of a copy of one of those sites has.
const MARKS: [&str; 4] = ["?load=N4", "/fpuz", "?q=.", "&q=."];

#[derive(Clone, Copy)]
pub(in super::super) enum Link {
    /// A string of the Interactive Sudoku Solver.
    Iss,
    Address,
}

/// The text without the quotes or brackets that people put round a link.
pub(super) fn unwrapped(text: &str) -> &str {
    let text = text.trim();
    let text =
        text.strip_suffix(')').and_then(|rest| rest.split_once("](")).map_or(text, |markdown| markdown.1);
    text.trim_matches(|symbol: char| symbol.is_whitespace() || "\"'`<>“”‘’".contains(symbol))
}

impl Link {
    /// Whether a line is nothing but a link with a puzzle in it. A shorter address may only credit a source.
    pub fn holds_puzzle(text: &str) -> bool {
        match Self::of(text) {
            Some(Self::Iss) => true,
            Some(Self::Address) => {
                MARKS.iter().any(|mark| text.contains(mark)) && !text.contains([',', ';', '\t'])
            }
            None => false,
        }
    }

    /// What kind of link a text begins with.
    pub fn of(text: &str) -> Option<Self> {
        let text = unwrapped(text);
        let word = text.split_whitespace().next()?;
        if text.starts_with('.') {
            // A row of a large Sudoku may begin with a dot too, but its letters are of one case.
            let has_name = text.as_bytes().windows(4).any(|four| {
                four[0] == b'.'
                    && four[1].is_ascii_uppercase()
                    && four[2..].iter().all(|byte| byte.is_ascii_lowercase() && *byte != b'x')
            });
            return (has_name || text.contains("~R") || text.contains("~r") || text.contains("~C"))
                .then_some(Self::Iss);
        }
        let start = word.get(..word.len().min(200)).unwrap_or(word);
        let is_address =
            HOSTS.iter().any(|host| start.to_ascii_lowercase().contains(host)) && start.contains('/');
        (is_address || MARKS.iter().any(|mark| start.contains(mark))).then_some(Self::Address)
    }
}
