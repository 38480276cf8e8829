//! Pencil puzzles as users meet them: files, addresses, new puzzles, and the genre that the manual builds.

mod common;
#[allow(dead_code)]
#[path = "../examples/kurodoko.rs"]
mod kurodoko;

use common::{assert_refuses, ferz, ferz_with_input, mutated, seeds};
use ferz::models::pencil::genres::*;
use ferz::models::pencil::{Genre, Pencil, Puzzle, Setter, generate};
use ferz::{Cancel, ClueSymmetry, Stop, Wanted};
use kurodoko::Kurodoko;

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("tests/fixtures/pencil/{name}")).unwrap()
}

fn solutions<G: Genre>(puzzle: &Puzzle<G::Clue>) -> usize {
    Pencil::new::<G>(puzzle).model.solver().unwrap().any_solutions().take(2).count()
}

/// The fixtures were made by `--generate`, and their addresses by pzpr 0.10.1.
fn reads<G: Genre>() {
    let (text, address) = (fixture(&format!("{}.txt", G::NAME)), fixture(&format!("{}.url", G::NAME)));
    let read = |text: &str| {
        Puzzle::read::<G>(text.as_bytes()).unwrap_or_else(|error| panic!("{text}\n{error}")).to_string()
    };
    let rows = |write: &dyn Fn(Vec<&str>) -> String| {
        text.lines().map(|line| write(line.split(' ').collect())).collect::<String>()
    };
    let quoted = |words: Vec<&str>| {
        Vec::from_iter(
            words.iter().map(|word| if word.contains(',') { format!("\"{word}\"") } else { (*word).into() }),
        )
    };
    for variant in [
        text.clone(),
        address.clone(),
        format!("My puzzle\n{address}"),
        format!("\u{feff}A title\r\n\r\n# set on Monday\r\n{}\r\n", text.replace('\n', " \r\n")),
        format!("```\n{}```", text.to_uppercase().replace('-', "–").replacen(' ', "x", 1)),
        rows(&|words| format!("  {}\n\n", words.join("   "))),
        rows(&|words| words.join("\t") + "\t\n"),
        rows(&|words| words.join(";") + ";;\n") + ";;;\n",
        rows(&|words| format!("| {} |\n", words.join(" | "))),
        rows(&|words| quoted(words).join(",") + "\n"),
    ] {
        assert_eq!(read(&variant), text, "{variant}");
    }
    // No slip makes a reader panic, and what it accepts is a puzzle that prints as itself.
    for (seed, source) in seeds(300).flat_map(|seed| [(seed, &text), (seed, &address)]) {
        if let Ok(puzzle) = Puzzle::read::<G>(&mutated(source, seed)[..]) {
            assert_eq!(read(&puzzle.to_string()), puzzle.to_string());
        }
    }
    let run = ferz(&format!("{} {} --format line", G::NAME, address.trim()));
    let puzzle = Puzzle::from_address::<G>(&address).unwrap();
    assert_eq!(
        (run.status, run.out.split(' ').count()),
        (0, puzzle.height() * puzzle.width()),
        "{}",
        run.out
    );
    let steps = ferz_with_input(&format!("{} - --steps", G::NAME), &text);
    assert!(steps.out.lines().last().unwrap().starts_with("difficulty: "), "{}", steps.err);

    // A file may hold several, as they are printed in any format.
    let (solve, new) = (format!("{} - --count", G::NAME), format!("{} --generate 2 --size 5x5", G::NAME));
    for format in ["text", "line", "json"] {
        assert_eq!(
            ferz_with_input(&solve, &ferz(&format!("{new} --format {format}")).out).out,
            "1\n1\n",
            "{format}"
        );
    }
    assert_eq!(
        ferz_with_input(&solve, &format!("The first\n{text}\nThe second\n{text}{text}")).out,
        "1\n1\n1\n"
    );
    assert_eq!(ferz_with_input(&solve, &address.repeat(2)).out, "1\n1\n");
    let book = ferz(&format!("{new} --format html")).out;
    assert_eq!((book.matches("<svg").count(), book.matches("<span>").count()), (4, 2));
    assert!(
        ferz_with_input(&format!("{} - --hint --format svg", G::NAME), &text)
            .out
            .contains("font-weight='normal'>")
    );

    // The answer is progress with nothing left to do, and with two words exchanged it has a mistake.
    let pencil = Pencil::new::<G>(&puzzle);
    let solver = pencil.model.solver().unwrap();
    let mut words = pencil.answer.words(&solver.first().value.unwrap());
    let hints_from = |words: &ferz::Grid<String>| {
        let text = String::from_iter(words.rows().map(|row| row.join(" ") + "\n"));
        let marks = pencil.answer.read_progress(text.as_bytes()).ok()?;
        Some(Vec::from_iter(solver.hints_from(marks).unwrap().map(|hint| hint.technique)))
    };
    assert!(!hints_from(&words).unwrap().contains(&"mistake".into()));
    let (first, last) =
        ((2, 2), words.positions().filter(|&cell| words[cell] != words[(2, 2)] && words[cell] != "-").last());
    let last = last.or(words.positions().find(|&cell| words[cell] != words[first])).unwrap();
    (words[first], words[last]) = (words[last].clone(), words[first].clone());
    assert!(hints_from(&words).is_none_or(|steps| steps == ["mistake"]), "{words:?}");
}

fn generates<G: Setter>() {
    let blank =
        Puzzle::blank(G::FRAME, if G::FRAME == ferz::models::pencil::Frame::Plain { (5, 6) } else { (5, 5) });
    let new = |seed| generate::<G>(&blank, seed, Wanted::default(), &Cancel::new()).unwrap();
    for puzzle in seeds(3).map(new) {
        assert_eq!(solutions::<G>(&Puzzle::read::<G>(puzzle.to_string().as_bytes()).unwrap()), 1, "{puzzle}");
        let places = puzzle
            .cells
            .positions()
            .map(|cell| (false, cell))
            .chain(puzzle.margins.positions().map(|cell| (true, cell)));
        for (is_margin, cell) in places {
            let mut weaker = puzzle.clone();
            let clue = if is_margin { &mut weaker.margins[cell] } else { &mut weaker.cells[cell] };
            *clue = G::weaken(clue).unwrap_or(clue.clone());
            assert!(weaker == puzzle || solutions::<G>(&weaker) == 2, "{weaker}");
        }
    }
    assert!(new(1) == new(1) && new(1) != new(2));

    let wanted = Wanted::new(None, ClueSymmetry::HalfTurn);
    let puzzle = generate::<G>(&Puzzle::blank(G::FRAME, (6, 6)), 0, wanted, &Cancel::new()).unwrap();
    assert_eq!(solutions::<G>(&puzzle), 1, "{puzzle}");
    // A Kakuro's first row and column lie outside the pattern, and its clues are what is not to be filled.
    let is_kakuro = G::NAME == "kakuro";
    let cells = puzzle.cells.entries().filter(|((row, column), _)| !is_kakuro || *row.min(column) > 0);
    let pattern = Vec::from_iter(
        cells.map(|(_, clue)| if is_kakuro { clue.to_string() == "0" } else { *clue == G::Clue::default() }),
    );
    assert!(pattern.iter().eq(pattern.iter().rev()), "{puzzle}");
    for (side, place) in puzzle.margins.positions() {
        let is_blank = |position| puzzle.margins[position] == G::Clue::default();
        assert_eq!(is_blank((side, place)), is_blank((side ^ 1, 5 - place)), "{puzzle}");
    }
}

macro_rules! genres {
    ($($name:ident: $genre:ty),*) => {$(
        #[test]
        fn $name() {
            reads::<$genre>();
            generates::<$genre>();
        }
    )*};
}
genres!(akari: Akari, fillomino: Fillomino, hitori: Hitori, kakuro: Kakuro, masyu: Masyu, nurikabe: Nurikabe);
genres!(shikaku: Shikaku, skyscrapers: Skyscrapers, slitherlink: Slitherlink, starbattle: StarBattle, yajilin: Yajilin);

#[test]
fn short_forms_of_a_file() {
    for text in ["3 . 1\n. 2 ?\n", "2x3\n3-1\n-2?\n", "2.0,3,\n3,,1\n,2.0,?\n", "2 3\n3, -, 1\n_, 2, ?"] {
        assert_eq!(
            Puzzle::read::<Slitherlink>(text.as_bytes()).unwrap().to_string(),
            "2 3\n3 - 1\n- 2 ?\n",
            "{text}"
        );
    }
    assert_eq!(Puzzle::read::<Slitherlink>(&b"2,2\n,\n1,\n,\n"[..]).unwrap().to_string(), "2 2\n- -\n1 -\n");
    assert_eq!(Puzzle::read::<Hitori>(&b"121\n211\n"[..]).unwrap().to_string(), "2 3\n1 2 1\n2 1 1\n");
}

#[test]
fn a_row_that_begins_with_a_wall_is_no_comment() {
    let puzzle = Puzzle::read::<Akari>(&b"# puzzle of the day\n# - 1\n- - #\n"[..]).unwrap();
    assert_eq!(puzzle.to_string(), "2 3\nx - 1\n- - x\n");
}

#[test]
fn addresses_with_unknown_and_large_clues() {
    fn decodes<G: Genre>(address: &str, text: &str) {
        assert_eq!(Puzzle::from_address::<G>(address).unwrap().to_string(), text);
    }
    decodes::<Nurikabe>("http://pzv.jp/p.html?nurikabe_edit/3/2/.g-12+100h/#top", "2 3\n? - 18\n256 - -\n");
    decodes::<Slitherlink>("puzz.link/p?type=editor&slither/3/2/.5d", "2 3\n? 0 -\n3 - -\n");
    decodes::<Hitori>("https://puzz.link/p?hitori/2/2/z%.-10", "2 2\n35 ?\n- 36\n");
    decodes::<Yajilin>("https://puzz.link/p?yajilin/b/3/2/4.+6100.b", "2 3\n?e ? 16n\n? - -\n");
    decodes::<Skyscrapers>(
        "https://puzz.link/p?skyscrapers/2/2/2l.g1h",
        "2 2 2\n2 -\n- -\n- -\n- ?\n- 1\n- -\n",
    );
    decodes::<Hitori>("Try <https://puzz.link/p?m+hitori%2F2%2F1%2F@1=>", "1 2\n? 1\n");
    decodes::<Akari>("https://puzz.link/p?bijutsukan/2/1/.g", "1 2\nx -\n");
    decodes::<Masyu>("https://puzz.link/p?masyu/2/2", "2 2\n- -\n- -\n");
}

#[test]
fn a_fillomino_keeps_the_borders_of_its_address() {
    let answers = |clues: &str| {
        ferz(&format!("fillomino01 puzz.link/p?fillomino01/2/2/{clues} --all --format line")).out
    };
    let all = answers("j");
    // Each border in turn, as the two cells that it parts.
    for (borders, a, b) in [("g0", 0, 1), ("80", 2, 3), ("0g", 0, 2), ("08", 1, 3)] {
        let parted = all.lines().filter(|line| line.split(' ').nth(a) != line.split(' ').nth(b));
        let found = answers(&format!("j{borders}"));
        assert!(found != all && found.lines().eq(parted), "{borders}: {found}");
    }
}

#[test]
fn a_malformed_puzzle_is_refused_by_its_cell() {
    assert_refuses(
        "slitherlink -",
        &[
            ("", "the input holds no puzzle"),
            ("hello\n", "line 1: expected the rows and the columns"),
            ("2 3\n1 - 2\n- 7 -\n", "line 3: r2c2: expected a number from 0 to 4, ? or -, found \"7\""),
            (
                "2 3\n1 - \u{1b}[2J\n- 1 -\n",
                "r1c3: expected a number from 0 to 4, ? or -, found \"\\u{1b}[2J\"",
            ),
            ("2 3\n1 - 2\n- 1\n", "line 3: expected 3 cells, from r2c1 to r2c3, found 2"),
            ("3 3\n1 - 2\n- 1 -\n", "line 1 calls for 3 rows, and the file ends after 2"),
            ("1 3\n1 - 2\n- 1 -\n", "line 3: line 1 calls for 1 rows, and this is one more"),
            ("201 3\n", "from 1 to 200 rows and columns, and at most 16384 cells"),
            ("99999999999999999999 99999999999999999999\n", "from 1 to 200 rows"),
            ("https://puzz.link/p?mashu/2/2/00", "this is an address of \"mashu\", not of slitherlink"),
            ("https://puzz.link/p?pzprv3/slither/1/1/./", "saved as pzprv3"),
            ("pzprv3.1\nslither\n1\n1\n.\n", "line 1: this is a game saved as pzprv3"),
            ("https://puzz.link/p?slither/2/2/1111\n2 2\n1 1\n1 7\n", "line 4: r2c2: expected a number"),
            ("https://puzz.link/p?slither/2/2/1f1", "character 34 of the address, 'f', stands for no clue"),
            ("https://puzz.link/p?slither/2/2/11", "was it cut short?"),
            (
                "https://puzz.link/p?slither/2/2/11111",
                "character 37 of the address, '1', comes after the last cell",
            ),
            ("https://puzz.link/p?slither/2/2/1z", "'z', reaches past the last cell"),
            ("https://puzz.link/p?slither/f/2/2/1111", "variants of the rules are not read"),
            ("https://example.org/", "expected an address such as"),
        ],
    );
    assert_refuses(
        "kakuro -",
        &[
            ("2 2\n- 3,\n3, 0\n", "r2c1 has the sum 3, but no cell to fill is below it"),
            ("2 2\n- 3,\n,3 .\n", "r2c2: expected 0 for a cell"),
        ],
    );
    assert_refuses(
        "starbattle -",
        &[
            ("2 2\n1 1\n2 2\n", "the rows, the columns and the stars"),
            ("2 2 1\n1 1\n2 3\n", "there are 3 regions"),
        ],
    );
    assert_refuses(
        "skyscrapers -",
        &[
            ("1 1 1\n-\n-\nq\n-\n-\n", "left clue 1: expected"),
            ("1 1 1\n-\n-\n-\n-\n2\n", "r1c1 is 2, and the tallest height is 1"),
        ],
    );
    assert_refuses(
        "nurikabe -",
        &[
            ("https://puzz.link/p?nurikabe/2/1/g0", "r1c2 in the address: expected a number from 1"),
            (&format!("100 100\n{}", format!("{}\n", "? ".repeat(100)).repeat(100)), "the limit is 500000"),
        ],
    );
}

#[test]
fn the_command_tells_none_from_one_from_several() {
    let line = |puzzle| ferz_with_input("slitherlink - --format line", puzzle).out;
    assert_eq!([line("1 2\n3 3"), line("1 2\n0 0")], ["x x\n", "none\n"]);
    assert!(line("1 2\n- -").ends_with(" multiple\n"));
    assert_eq!(ferz_with_input("slitherlink - --all --format line", "1 2\n- -").out, "- x\nx -\nx x\n");
    assert_eq!(
        ["2 2\n- -\n- -", "3 3\n- - -\n- - -\n- - -"].map(|blank| ferz_with_input(
            "slitherlink - --count",
            blank
        )
        .out),
        ["13\n", "213\n"]
    );
}

#[test]
fn new_puzzles_are_the_same_on_any_number_of_threads() {
    let [one, two] = [1, 2]
        .map(|threads| ferz(&format!("akari --generate 3 --size 4x6 --seed 5 --threads {threads}")).out);
    assert_eq!((one.matches("4 6\n").count(), &one), (3, &two));
    assert!(ferz("starbattle --generate --size 6 --stars 1").out.starts_with("6 6 1\n"));
    for (words, message) in [
        ("masyu --generate --size 1x4", "no masyu puzzle of 1 by 4"),
        ("masyu --generate --size 31x4", "at most 30"),
        ("skyscrapers --generate --size 4x5", "is square"),
        ("masyu --generate --count", "cannot go with"),
    ] {
        assert_refuses(words, &[("", message)]);
    }
    let cancel = Cancel::new();
    cancel.cancel();
    assert_eq!(
        generate::<Masyu>(&Puzzle::blank(Masyu::FRAME, (9, 9)), 0, Wanted::default(), &cancel),
        Err(Stop::Cancelled)
    );
}

#[test]
fn the_manual_s_genre_does_what_its_page_shows() {
    generates::<Kurodoko>();
    let (page, program) = (include_str!("../docs/new-genre.md"), include_str!("../examples/kurodoko.rs"));
    let blocks = |kind: &str| {
        Vec::from_iter(
            page.split(&format!("```{kind}\n")).skip(1).map(|rest| rest.split("```").next().unwrap()),
        )
    };
    assert_eq!(blocks("rust,ignore").iter().filter(|block| program.contains(**block)).count(), 5);
    let [text, hint, picture] = blocks("text")[..] else { panic!("a puzzle, its hint and its picture") };
    let puzzle = Puzzle::read::<Kurodoko>(text.as_bytes()).unwrap();
    let pencil = Pencil::new::<Kurodoko>(&puzzle);
    let solver = pencil.model.solver().unwrap();
    let ferz::Uniqueness::Unique(solution) = solver.unique().value else { panic!("not one solution") };
    assert_eq!(solver.hints().next().unwrap().to_string(), hint);
    assert_eq!(
        Pencil::picture::<Kurodoko>(&puzzle, &pencil.answer).solved(&solution, &[]).unwrap().to_string(),
        picture
    );
}
