//! Tells from a text what kind of puzzle it is.

use ferz::ReadError;

use super::{KINDS, Kind};

/// Kinds whose readers take so much that any other reading is likelier, the least likely last.
const LENIENT: [&str; 2] = ["sudoku-variant", "colour"];

impl Kind {
    /// Whether it reads a text, or the first puzzle of several.
    fn reads(&self, text: &str) -> bool {
        let first = self.editor.and_then(|editor| editor.split(text).into_iter().next());
        let read =
            |text: &str| (self.read)(text).is_ok_and(|puzzle| puzzle.model.variables().next().is_some());
        // The zebra puzzle has no text.
        !self.example.is_empty()
            && first.map_or_else(|| read(text), |first| first.is_ok_and(|first| read(&first)))
    }

    fn is_named_in(&self, line: &str) -> bool {
        let line = line.to_lowercase();
        line.contains(self.name) || line.contains(&self.title.to_lowercase())
    }
}

/// The kinds of puzzle that a text may be. A link has one, but the grids of many genres look alike, unless a title above
/// them names theirs. It is an error if the text is an address of an unknown kind.
///
/// ```
/// use ferz::models::catalogue::recognise;
///
/// let names = |text| recognise(text).map(|kinds| Vec::from_iter(kinds.iter().map(|kind| kind.name)));
/// assert_eq!(names("2..1.....32.....")?, ["sudoku"]);
/// assert_eq!(names("Shikaku\n2 2\n2 -\n- 2")?, ["shikaku"]);
/// assert!(names("2 2\n2 -\n- 2")?.contains(&"nurikabe"));
/// # Ok::<(), ferz::ReadError>(())
/// ```
pub fn recognise(text: &str) -> Result<Vec<&'static Kind>, ReadError> {
    if let Some(linked) = Kind::of_link(text) {
        return Ok(vec![linked?]);
    }
    let mut kinds =
        Vec::from_iter(KINDS.iter().filter(|kind| !LENIENT.contains(&kind.name) && kind.reads(text)));
    let first_line = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    if kinds.iter().any(|kind| kind.is_named_in(first_line)) {
        kinds.retain(|kind| kind.is_named_in(first_line));
    }
    // A genre's grid may do without its size, but then a Sudoku is likelier.
    let has_size =
        first_line.split(|letter: char| !letter.is_ascii_digit()).filter(|word| !word.is_empty()).count()
            == 2
            && first_line.len() <= "200 x 200".len()
            && !first_line.contains(['.', '-', '_']);
    if !has_size && kinds.iter().any(|kind| kind.name == "sudoku") {
        kinds.retain(|kind| kind.name == "sudoku");
    }
    if kinds.is_empty() {
        kinds.extend(LENIENT.into_iter().filter_map(Kind::named).find(|kind| kind.reads(text)));
    }
    Ok(kinds)
}
