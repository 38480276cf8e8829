//! Feeds a reader, chosen by the input's first byte, and briefly solves what it accepts.
//! A panic, a hang or runaway memory is a finding. `fuzz/run` gives its seeds the same letters.
#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs, process};

use ferz::flatzinc::{Program, Purpose};
use ferz::models::colour::{Colouring, Graph};
use ferz::models::cryptarithm::{Cryptarithm, Equation};
use ferz::models::csp::Csp;
use ferz::models::nonogram::{Clues, Nonogram};
use ferz::models::pencil::genres::*;
use ferz::models::pencil::{Genre, Pencil, Puzzle};
use ferz::models::queens::Queens;
use ferz::models::sudoku::Reader;
use ferz::models::sudoku::variant::Variant;
use ferz::models::tiling::{Piece, Tiling, Turning, read_board};
use ferz::scale::{Job, ShardResult, merge};
use ferz::{Model, Options, Solver};
use serde_json::{Map, Value};

/// A short file can declare a large puzzle. Those are read and not solved, to keep the fuzzer quick.
const MAX_SOLVED_SIZE: usize = 100;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // While one reader has its turn, a mutation may not choose another.
    static READER: LazyLock<String> = LazyLock::new(|| env::var("FERZ_READER").unwrap_or_default());
    match input {
        _ if !input.starts_with(READER.as_bytes()) => {}
        [b's', text @ ..] => sudoku(text),
        [b'v', text @ ..] => variant(text),
        [b'j', text @ ..] => variant(f_puzzles_address(text).as_bytes()),
        [b'd', text @ ..] => graph(text),
        [b'n', text @ ..] => nonogram(text),
        [b'x', text @ ..] => _ = Csp::read(text).map(|csp| solve(&csp.model)),
        [b'e', text @ ..] => equation(text),
        [b'p', genre, text @ ..] => GENRES[usize::from(*genre) % GENRES.len()](text),
        [b'q', text @ ..] => _ = Queens::read(text).map(|queens| solve(&queens.model)),
        [b't', text @ ..] => tiling(text),
        [b'f', text @ ..] => flatzinc(text),
        [b'r', text @ ..] => shard_results(text),
        [b'c', text @ ..] => checkpoint(text),
        _ => {}
    }
});

fn brief(model: &Model) -> Option<Solver> {
    model.solver_with(Options::new().node_limit(30).time_limit(Duration::from_millis(10))).ok()
}

fn solve(model: &Model) {
    brief(model).map(|solver| solver.any_solutions().next());
}

fn sudoku(text: &[u8]) {
    for puzzle in Reader::new(text).flatten() {
        assert_eq!(puzzle.cells().len(), puzzle.size().pow(2));
        assert!(puzzle.cells().iter().all(|&cell| usize::from(cell) <= puzzle.size()));
        puzzle.clashes();
    }
}

/// What is read must print as the same puzzle.
fn variant(text: &[u8]) {
    let Ok(variant) = Variant::read(text) else { return };
    let rules = |variant: &Variant| {
        Vec::from_iter(variant.to_string().lines().filter(|line| !line.starts_with('#')).map(String::from))
    };
    assert_eq!(rules(&Variant::read(variant.to_string().as_bytes()).unwrap()), rules(&variant));
    let sudoku = variant.sudoku();
    sudoku.diagram().unsolved(&[]).unwrap().to_string();
    if sudoku.cells.len() <= MAX_SOLVED_SIZE {
        sudoku.model.solver().unwrap();
        solve(&sudoku.model);
    }
}

/// Mutation would only damage compressed text, so the JSON is compressed afterwards.
fn f_puzzles_address(json: &[u8]) -> String {
    format!("https://f-puzzles.com/?load={}", lz_str::compress_to_base64(&*String::from_utf8_lossy(json)))
}

fn graph(text: &[u8]) {
    if let Some(graph) = Graph::read(text).ok().filter(|graph| graph.vertices() <= MAX_SOLVED_SIZE) {
        solve(&Colouring::fewest(&graph).model);
    }
}

fn nonogram(text: &[u8]) {
    let is_small = |clues: &Clues| clues.rows().len() * clues.columns().len() <= MAX_SOLVED_SIZE;
    if let Some(clues) = Clues::read(text).ok().filter(is_small) {
        solve(&Nonogram::new(&clues).model);
    }
}

/// In alphabetical order. A file that holds an address reaches the address decoder.
const GENRES: [fn(&[u8]); 11] = [
    pencil::<Akari>,
    pencil::<Fillomino>,
    pencil::<Hitori>,
    pencil::<Kakuro>,
    pencil::<Masyu>,
    pencil::<Nurikabe>,
    pencil::<Shikaku>,
    pencil::<Skyscrapers>,
    pencil::<Slitherlink>,
    pencil::<StarBattle>,
    pencil::<Yajilin>,
];

/// What is read, as text or as an address, must print as the same puzzle.
fn pencil<G: Genre>(text: &[u8]) {
    let as_address = Puzzle::from_address::<G>(&String::from_utf8_lossy(text)).ok();
    for puzzle in Puzzle::read::<G>(text).ok().into_iter().chain(as_address) {
        let printed = Puzzle::read::<G>(puzzle.to_string().as_bytes()).unwrap();
        assert!(printed.cells == puzzle.cells && printed.margins == puzzle.margins);
        assert_eq!(printed.count, puzzle.count);
        if puzzle.height() * puzzle.width() <= MAX_SOLVED_SIZE {
            let pencil = Pencil::new::<G>(&puzzle);
            Pencil::picture::<G>(&puzzle, &pencil.answer).unsolved(&[]).unwrap().to_string();
            solve(&pencil.model);
        }
    }
}

/// The text is both a board and its pieces.
fn tiling(text: &[u8]) {
    if let (Ok(board), Ok(pieces)) = (read_board(text), Piece::read(text))
        && board.cells().len() <= MAX_SOLVED_SIZE
    {
        _ = Tiling::new(&board, &pieces, Turning::TurnAndFlip).map(|tiling| solve(&tiling.model));
    }
}

fn equation(text: &[u8]) {
    if let Ok(equation) = String::from_utf8_lossy(text).parse::<Equation>() {
        solve(&Cryptarithm::new(&equation).model);
    }
}

fn flatzinc(text: &[u8]) {
    for purpose in [Purpose::Distinct, Purpose::One] {
        let Ok(program) = Program::read(text, purpose) else { return };
        let Some(solver) = brief(&program.model) else { return };
        for solution in solver.any_solutions().take(3) {
            program.outputs.to_text(&solution);
        }
    }
}

fn shard_results(text: &[u8]) {
    if let Ok(results) = ShardResult::read(&resealed(text, &Map::new())[..]) {
        for result in &results {
            assert_eq!(
                ShardResult::read(result.to_string().as_bytes()).unwrap(),
                std::slice::from_ref(result)
            );
        }
        let _ = merge(&results.into_iter().map(|result| ("file", result)).collect::<Vec<_>>());
    }
}

/// Resumes a small count. A checkpoint that is refused must be left as it was.
fn checkpoint(text: &[u8]) {
    static COUNT: LazyLock<(Solver, PathBuf, Map<String, Value>)> = LazyLock::new(|| {
        let solver = Queens::new(5).model.solver().unwrap();
        let path = env::temp_dir().join(format!("ferz-fuzz-{}.checkpoint", process::id()));
        let _ = fs::remove_file(&path);
        let _ = Job::new().checkpoint(&path).run(&solver).unwrap();
        let genuine = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        (solver, path, genuine)
    });
    let (solver, path, genuine) = &*COUNT;
    let text = resealed(text, genuine);
    fs::write(path, &text).unwrap();
    if Job::new().checkpoint(path).run(solver).is_err() {
        assert_eq!(fs::read(path).unwrap(), text);
    }
    fs::remove_file(path).unwrap();
}

/// Mutation cannot guess a checksum or a fingerprint, so JSON objects get the fields they lack and a right checksum.
fn resealed(text: &[u8], defaults: &Map<String, Value>) -> Vec<u8> {
    let seal = |given: Map<String, Value>| {
        let mut fields = defaults.clone();
        fields.extend(given);
        fields.remove("checksum");
        let mut lines: Vec<_> = fields.iter().map(|(key, value)| format!("{key}={value}\n")).collect();
        lines.sort();
        fields.insert("checksum".into(), sha1_smol::Sha1::from(lines.concat()).digest().to_string().into());
        Value::Object(fields).to_string()
    };
    let objects = serde_json::Deserializer::from_slice(text).into_iter().map(|object| object.map(seal));
    objects.collect::<Result<String, _>>().map_or_else(|_| text.to_vec(), String::into_bytes)
}
