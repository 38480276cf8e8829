//! Whether a word can be traced on a board, from side to side of its cells, using none twice.

use ferz::{Error, Grid, Model, all_different, element, table};

/// Whether `word` is on `board`, whose rows are equally long. The empty word is on every board.
pub fn word_search(board: &[&str], word: &str) -> Result<bool, Error> {
    let letters: Vec<u32> = board.concat().chars().map(u32::from).collect();
    let width = board.first().map_or(0, |row| row.chars().count());
    let cells = Grid::from_fn(board.len(), width, |row, column| (row * width + column) as i64);
    let steps_from = |(row, column)| {
        let from = cells[(row, column)];
        cells.neighbours(row, column).into_iter().map(move |to| [from, to])
    };
    let steps: Vec<_> = cells.positions().flat_map(steps_from).collect();

    let mut model = Model::new();
    let path = model.int_vars("cell", word.chars().count(), cells.cells());
    for (cell, letter) in path.iter().zip(word.chars()) {
        model.require(element(&letters, cell).eq(u32::from(letter)));
    }
    for step in path.windows(2) {
        model.require(table(step, &steps));
    }
    model.require(all_different(&path));
    Ok(model.solver()?.first().value.is_some())
}

fn main() -> Result<(), Error> {
    for word in ["ABCCED", "SEE", "ABCB"] {
        println!("{word}: {}", word_search(&["ABCE", "SFCS", "ADEE"], word)?);
    }
    Ok(())
}
