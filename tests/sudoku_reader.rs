//! The Sudoku reader, on files as people save them and on broken ones.

mod common;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{fs, iter};

use ferz::models::sudoku::{Puzzle, Reader};

const LINE: &str = "..523.8...639.....4.......5.4....6.3.7..1..9.5.9....7.9.......6.....531...8.237..";
const SMALL: &str = "2..1.....32.....";

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/sudoku").join(name)
}

fn text(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

fn formats() -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(fixture("formats")).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The values of clean text, found without the reader.
fn values(text: &str) -> Vec<u8> {
    if text.contains(' ') {
        return text.split_whitespace().map(|word| word.parse().unwrap_or(0)).collect();
    }
    text.lines().flat_map(str::chars).map(|c| c.to_digit(36).unwrap_or(0) as u8).collect()
}

fn read(text: &str) -> Vec<Result<Vec<u8>, String>> {
    let items = Reader::new(text.as_bytes());
    items.map(|item| item.map(|puzzle| puzzle.cells().to_vec()).map_err(|error| error.to_string())).collect()
}

#[track_caller]
fn assert_reads(text: &str, puzzles: &[&[u8]]) {
    let expected: Vec<_> = puzzles.iter().map(|cells| Ok(cells.to_vec())).collect();
    assert!(read(text) == expected, "{text}\nread as {:?}", read(text));
}

/// Each row of `cells`, written with `blank` and with `separator` between cells.
fn rows(cells: &[u8], blank: &str, separator: &str) -> Vec<String> {
    let write = |&value: &u8| if value == 0 { blank.to_string() } else { value.to_string() };
    let row = |row: &[u8]| row.iter().map(write).collect::<Vec<_>>().join(separator);
    cells.chunks(cells.len().isqrt()).map(row).collect()
}

fn framed(rows: &[String], before: &str, after: &str) -> String {
    rows.iter().map(|row| format!("{before}{row}{after}\n")).collect()
}

/// A solvable 9x9 puzzle with about 30 clues.
fn random_puzzle(rng: &mut fastrand::Rng) -> Vec<u8> {
    let mut names: Vec<u8> = (1..=9).collect();
    rng.shuffle(&mut names);
    let solution = values(&text("formats.solution"));
    solution
        .iter()
        .map(|&value| if rng.usize(..81) < 30 { names[usize::from(value) - 1] } else { 0 })
        .collect()
}

#[test]
fn every_format_reads_alone_in_utf16_and_joined() {
    let puzzle = values(LINE);
    let files: Vec<_> = formats().iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    assert_eq!(files.len(), 24);
    for file in &files {
        assert_reads(file, &[&puzzle]);
        assert_reads(&file.lines().collect::<Vec<_>>().join("\n\n"), &[&puzzle]);
        let utf16: Vec<u8> = file.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(Reader::new(&utf16[..]).next().unwrap().unwrap().cells(), puzzle);
        for next in &files {
            assert_reads(&format!("{}\n\n{next}", file.trim_end_matches(['\r', '\n'])), &[&puzzle, &puzzle]);
        }
        assert_reads(&format!("{}\n", file.trim_end_matches(['\r', '\n'])).repeat(20), &[&puzzle[..]; 20]);
    }
}

#[test]
fn every_size_reads_in_every_general_layout() {
    let (mut all, mut expected) = (String::new(), Vec::new());
    for name in ["4x4", "6x6", "16x16", "25x25"] {
        for file in [text(&format!("sizes/{name}.solution")), text(&format!("sizes/{name}.txt"))] {
            let cells = values(&file);
            for layout in [
                file.to_lowercase(),
                format!("Sudoku {name}\n{name}\n{file}"),
                file.replace('\n', if file.contains(' ') { " " } else { "" }),
                rows(&cells, "0", " ").join(" "),
                rows(&cells, "", ",").join(","),
                rows(&cells, ".", " ").join("\n"),
                rows(&cells, "", "\t").join("\n"),
                framed(&rows(&cells, " ", " | "), "| ", " |"),
                format!("[{}]", framed(&rows(&cells, "0", ", "), "[", "],")),
                format!("{cells:#?}"),
            ] {
                assert_reads(&layout, &[&cells]);
            }
            all += &file;
            expected.push(cells);
        }
    }
    assert_reads(&all, &expected.iter().map(Vec::as_slice).collect::<Vec<_>>());
}

#[test]
fn large_grids_read_in_other_alphabets() {
    for (name, alphabet) in [
        ("16x16", ".0123456789ABCDEF"),
        ("16x16", "0123456789abcdefg"),
        ("16x16", ".ABCDEFGHIJKLMNOP"),
        ("25x25", ".ABCDEFGHIJKLMNOPQRSTUVWXY"),
        ("25x25", ".123456789ABCDEFGHIJKLMNOP"),
    ] {
        for kind in ["txt", "solution"] {
            let cells = values(&text(&format!("sizes/{name}.{kind}")));
            let symbols: Vec<_> = cells.iter().map(|&value| &alphabet[value.into()..=value.into()]).collect();
            let size = cells.len().isqrt();
            let boxed =
                |row: &[&str]| row.chunks(size.isqrt()).map(<[_]>::concat).collect::<Vec<_>>().join("|");
            assert_reads(&symbols.concat(), &[&cells]);
            assert_reads(&symbols.chunks(size).map(|row| row.concat() + "\n").collect::<String>(), &[&cells]);
            assert_reads(
                &symbols.chunks(size).map(|row| row.join(" ") + "\n").collect::<String>(),
                &[&cells],
            );
            assert_reads(&symbols.chunks(size).map(|row| boxed(row) + "\n").collect::<String>(), &[&cells]);
        }
    }
}

#[test]
fn blanks_borders_and_tables() {
    let mut sparse = values(LINE);
    sparse[..9].fill(0);
    sparse[27..36].fill(0);
    let mut counting = vec![0; 81];
    counting[..9].copy_from_slice(&[1, 2, 3, 4, 5, 6, 7, 8, 9]);
    for cells in [values(LINE), sparse, counting] {
        for blank in ["0", ".", "_", "*", "-", "x", "X", "?", "·"] {
            for separator in ["", " ", ",", ", ", ";", "\t", "|", "\u{a0}"] {
                assert_reads(&rows(&cells, blank, separator).join("\n"), &[&cells]);
                assert_reads(&rows(&cells, blank, separator).join(separator), &[&cells]);
            }
        }
        let numbered = |separator: &str, first: usize| -> String {
            let rows = rows(&cells, "0", separator).into_iter().zip(first..);
            rows.map(|(row, number)| format!("{number}{separator}{row}\n")).collect()
        };
        let markdown = framed(&rows(&cells, " ", " | "), "| ", " |");
        for layout in [
            format!("|{}\n|{}\n{markdown}", "   |".repeat(9), "---|".repeat(9)),
            format!("| 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 |\n|{}\n{markdown}", ":-:|".repeat(9)),
            format!("A,B,C,D,E,F,G,H,I\n{}", framed(&rows(&cells, "", "\",\""), "\"", "\"")),
            format!("Week 12,,,,,,,,\n{}", framed(&rows(&cells, "", ","), "", ",")),
            format!(",0,1,2,3,4,5,6,7,8\n{}", numbered(",", 0)),
            format!("  1 2 3 4 5 6 7 8 9\n{}", numbered(" ", 1)),
            framed(&rows(&cells, "0", ".000000e+00 "), "", ".000000e+00"),
            framed(&rows(&cells, "0", ".0,"), "", ".0"),
            framed(&rows(&cells, "", ","), "", "") + &",,,,,,,,\n".repeat(30),
            format!("2024\n=========\n{}---------\n", framed(&rows(&cells, ".", ""), "", "")),
            format!(
                "*** 12 ***\n{}Rating: 7.2/1.2/1.2\nTime: 0.000123 s",
                framed(&rows(&cells, ".", ""), "", "")
            ),
            format!("2024-03-09T12:30:00Z\n{}", framed(&rows(&cells, ".", ""), "", "")),
            format!("2024-03-09\n{}", framed(&rows(&cells, ".", " "), "", "  # 9 cells")),
        ] {
            assert_reads(&layout, &[&cells]);
        }
    }
    let boxed = text("formats/boxed.txt");
    for layout in [
        boxed.replace('.', " "),
        boxed.replace('.', "-"),
        boxed.replace('-', "="),
        boxed.replace('|', "║").replace('-', "═").replace('+', "╬"),
        text("formats/qqwing-readable.txt").replace('.', " "),
        text("formats/simple-sudoku-clipboard.txt").replace('.', " "),
        text("formats/simple-sudoku.ss").replace('|', " ").replace("-----------", ""),
        rows(&values(LINE), " ", "").join("\n"),
        LINE.replace('.', " "),
        LINE.replace('.', "#"),
    ] {
        assert_reads(&layout, &[&values(LINE)]);
    }
}

#[test]
fn other_columns_and_solutions_are_not_puzzles() {
    let (puzzle, solution) = (values(LINE), text("formats.solution").trim().to_string());
    let (spaced, solved) = (rows(&puzzle, "0", " ").join(" "), rows(&values(&solution), "", "").join("\n"));
    for layout in [
        format!("{LINE}:1"),
        format!("{LINE}:1:{solution}"),
        format!("1000000\n{LINE}"),
        format!("#12 {LINE}"),
        format!("0000183b305c {LINE}  1.2 (hard)"),
        format!("id,solution,puzzle\n17,{solution},\"{LINE}\",2.5"),
        format!("123e4567-e89b-12d3-a456-426614174000,{LINE}"),
        format!("7,\"{spaced}\",easy"),
        format!("| 7 | `{LINE}` | easy |"),
        format!("{{\"id\": 1234, \"puzzle\": \"{LINE}\", \"solution\": \"{solution}\"}}"),
        format!("{{\n\"puzzle\": \"{LINE}\",\n\"solution\": \"{solution}\"\n}}"),
        format!("{{\"puzzle\": {puzzle:?}, \"solution\": {:?}}}", values(&solution)),
        format!("{LINE}\nSolution:\n{solved}"),
        format!("# {LINE}\n{}\n{LINE}", "-".repeat(81)),
    ] {
        assert_reads(&layout, &[&puzzle]);
    }
    assert_reads(&format!("{LINE}\n{solution}"), &[&puzzle, &values(&solution)]);
    assert_reads(&format!("id,puzzle,solution\n1,{SMALL},2431314213244213"), &[&values(SMALL)]);
}

#[test]
fn pasted_lists() {
    let cells = values(LINE);
    let nested: Vec<_> = cells.chunks(9).collect();
    let strings = rows(&cells, ".", "");
    for list in [
        format!("{nested:?}"),
        format!("{nested:#?}"),
        format!("{cells:?}"),
        format!("{strings:?}").replace('"', "'"),
        format!("{strings:#?}"),
        format!("{LINE:?}"),
        format!("{nested:?}").replace('0', "None"),
        format!("{nested:?}").replace('0', "null"),
        format!("{nested:?}").replace('0', "''"),
        format!("{nested:?}").replace('[', "(").replace(']', ")"),
        format!("{nested:?}").replace('[', "{").replace(']', "}"),
        format!("np.array({nested:?}, dtype=int8)").replace("], [", "],\n    ["),
        format!("[{}]", framed(&rows(&cells, "0", ". "), " [", ".]")),
        format!("[{}]", rows(&cells, "0", " ").join(";\n")),
    ] {
        assert_reads(&list, &[&cells]);
        assert_reads(&format!("board_1 = {list}  # 27 clues\nint b[9][9] = {list};"), &[&cells, &cells]);
        assert_reads(&format!("[{list}, {list}]"), &[&cells, &cells]);
        assert_reads(&format!("puzzles = [\n{list},\n{list},\n]"), &[&cells, &cells]);
    }
}

#[test]
fn an_address_is_a_puzzle_unless_it_stands_beside_one() {
    let address = "https://puzz.link/p?sudoku/4/4/2h1.j32k";
    for layout in [address.into(), format!("7,\"{address}\",easy"), format!("{SMALL}\n# {address}")] {
        assert_reads(&layout, &[&values(SMALL)]);
    }
    assert_reads(&format!("{LINE},{address}\nhttps://example.org/?page=2"), &[&values(LINE)]);
    let puzzle = ferz::models::catalogue::read("akari", address).unwrap();
    assert_eq!((puzzle.title.as_str(), puzzle.clues.len()), ("Sudoku", 4));
    assert_eq!(
        common::ferz(&format!("sudoku {address} --format line")).out,
        "2 4 3 1 3 1 4 2 1 3 2 4 4 2 1 3\n"
    );
    assert!(
        matches!(&read("pzprv3\nsudoku\n4\n2 . . 1\n")[..], [Err(error)] if error.contains("saved as pzprv3"))
    );
}

#[test]
fn errors_name_line_and_reason() {
    let grid = text("formats/nine-lines.txt");
    let spaces = text("formats/spaces.txt");
    for (broken, message) in [
        (LINE[1..].to_string(), "line 2: found 80 cells, but a 9x9 puzzle has 81"),
        (format!("{LINE}1"), "line 2: found 82 cells, but a 9x9 puzzle has 81"),
        (format!("{},{}", &LINE[1..], text("formats.solution")), "line 2: found 80 cells"),
        (LINE[..40].to_string(), "line 2: found 40 cells, but a 9x9"),
        (LINE[..20].to_string() + &"z".repeat(61), "line 2: 'z' at row 3, column 3"),
        (LINE[..20].to_string(), "line 2: found 20 cells"),
        (SMALL[1..].to_string(), "line 2: found 15 cells, but a 4x4 puzzle has 16"),
        (LINE.replacen('5', "$", 1), "line 2: '$' at row 1, column 3 is neither a blank nor a value"),
        (grid.replace("0639", "639"), "line 3: row 2 has 8 cells, but a row of a 9x9 puzzle has 9"),
        (grid.replace("0639", "O639"), "line 3: 'O' at row 2, column 1"),
        (grid.replace("063900000\n", ""), "line 2: the grid that starts here has 8 rows"),
        (grid.replace("063900000", "see the book"), "line 2: the grid that starts here has 8 rows"),
        (spaces.replace("0 6 3", "0 16 3"), "line 3: 16 at row 2, column 2 is out of the range 1 to 9"),
        (text("sizes/6x6.txt").replace('5', "7"), "line 6: 7 at row 5, column 1 is out of the range 1 to 6"),
        ("puzz.link/p?sudoku/4/4/5u".into(), "line 2: 5 at row 1, column 1 is out of the range 1 to 4"),
        ("puzz.link/p?sudoku/4/4/2h1".into(), "line 2: the address ends after"),
        ("puzz.link/p?sudoku/5/5/".into(), "line 2: the address must be of a square whose side"),
        ("puzz.link/p?mashu/4/4/".into(), "line 2: this is an address of \"mashu\", not of sudoku"),
        ("5.2308E+78,7.95235E+80".to_string(), "line 2: a spreadsheet has rounded"),
    ] {
        let items = read(&format!("{LINE}\n{broken}\n{LINE}"));
        let is_expected = matches!(&items[..], [Ok(_), Err(error), Ok(_)] if error.starts_with(message));
        assert!(is_expected, "{broken}\nread as {items:?}");
    }
}

#[test]
fn a_failed_formula_is_a_bad_cell_and_no_comment() {
    let grid = rows(&values(LINE), "", ",").join("\n").replacen("\n4,", "\n#DIV/0!,", 1);
    let items = read(&grid);
    assert!(
        matches!(&items[..], [Err(error)] if error.contains("line 3: \"#DIV/0!\" at row 3")),
        "{items:?}"
    );
}

#[test]
fn a_slip_in_a_one_line_puzzle_is_one_error() {
    for at in 0..81 {
        for slip in ["a", " ", "x", "é", "$", ",", ":", "|", "(", "]", "/", "\"", "=", "55", ""] {
            let broken = format!("{}{slip}{}", &LINE[..at], &LINE[at + 1..]);
            let items = read(&format!("{LINE}\n{broken}\n{LINE}"));
            assert!(matches!(&items[..], [Ok(_), Err(_), Ok(_)]), "{broken}\nread as {items:?}");
        }
    }
}

#[test]
fn a_broken_grid_is_one_error_and_spares_its_neighbours() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut doubts = 0;
    for round in 0..3000 {
        let puzzles: Vec<_> = (0..rng.usize(1..12)).map(|_| random_puzzle(&mut rng)).collect();
        let broken = rng.usize(..puzzles.len());
        let (blank, separator) = [(".", ""), ("0", ""), ("0", " "), ("", ",")][rng.usize(..4)];
        let styles =
            [("", ""), ("", "\n"), ("", "Grid 01\n"), ("\n", "\n"), ("\n", "\n\n"), ("--+--\n", "\n")];
        let (between_bands, between_grids) = styles[rng.usize(..styles.len())];
        let mut file = String::new();
        for (index, cells) in puzzles.iter().enumerate() {
            let mut rows: Vec<_> = rows(cells, blank, separator).into_iter().map(|row| row + "\n").collect();
            let at = rng.usize(..9);
            let row = &mut rows[at];
            match rng.usize(..6) {
                _ if index != broken => {}
                0 => row.clear(),
                // An extra row at either end, or beside an empty one, has another fair reading.
                1 if (1..8).contains(&at) && !cells.chunks(9).any(|row| row == [0; 9]) => {
                    *row = row.repeat(2)
                }
                2 => row.insert_str(0, &format!("3{separator}")),
                3 => row.insert(0, '$'),
                4 if !between_grids.is_empty() => *row = "unreadable\n".to_string(),
                _ => *row = row.split_off(row.find(separator).unwrap() + 1),
            }
            file += between_grids;
            file += &rows.chunks(3).map(<[_]>::concat).collect::<Vec<_>>().join(between_bands);
        }
        let items = read(&file);
        let mut expected: Vec<_> =
            (0..).zip(puzzles).map(|(index, cells)| (index != broken).then_some(cells)).collect();
        // With nothing between two grids, a row may fit both. Then both are refused, and neither is misread.
        for (index, item) in items.iter().enumerate() {
            if between_grids.is_empty()
                && item.as_ref().is_err_and(|error| error.contains("this grid or the next"))
            {
                expected[index..=index + 1].fill(None);
                doubts += 1;
            }
        }
        let found: Vec<_> = items.iter().cloned().map(Result::ok).collect();
        assert!(found == expected, "round {round}, puzzle {broken}:\n{file}\nread as {items:?}");
    }
    assert!(doubts < 30, "{doubts} doubts");
}

#[test]
fn sixteen_lines_of_sixteen_are_refused_only_if_they_read_two_ways() {
    let two_ways: String =
        (0..16).map(|row| if row == 0 { "1234............\n" } else { "................\n" }).collect();
    assert!(matches!(&read(&format!("{two_ways}\n{LINE}"))[..], [Err(error)] if error.contains("--size")));
    for (size, count) in [(4, 16), (16, 1)] {
        let reader = Reader::new(two_ways.as_bytes()).with_size(size);
        assert_eq!(reader.map(|puzzle| puzzle.unwrap().size()).collect::<Vec<_>>(), vec![size; count]);
    }
    for line in [SMALL, "2..1.....3....4."] {
        assert_reads(&format!("{line}\n{}", text("formats/spaces.txt")), &[&values(line), &values(LINE)]);
        for count in [1, 4, 16, 17, 200] {
            assert_reads(&format!("{line}\n").repeat(count), &vec![&values(line)[..]; count]);
        }
    }
}

#[test]
fn a_set_size_is_enforced() {
    let first = |size| Reader::new(LINE.as_bytes()).with_size(size).next().unwrap();
    assert_eq!(first(9).unwrap().cells(), values(LINE));
    assert_eq!(first(4).unwrap_err().to_string(), "line 1: found a 9x9 puzzle, but the size is set to 4");
    for (size, is_stopped) in [(4, false), (0, true)] {
        let mut reader = Reader::new(LINE.as_bytes()).with_size(size);
        assert!(reader.next().unwrap().is_err() && reader.is_stopped() == is_stopped);
    }
}

#[test]
fn endless_input_streams_or_is_refused() {
    struct Endless(iter::Cycle<std::vec::IntoIter<u8>>);
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            buffer.fill_with(|| self.0.next().unwrap());
            Ok(buffer.len())
        }
    }
    for path in formats() {
        let endless = Endless((fs::read_to_string(path).unwrap() + "\n").into_bytes().into_iter().cycle());
        assert!(Reader::new(endless).take(100).all(|puzzle| puzzle.unwrap().cells() == values(LINE)));
    }
    let items: Vec<_> = Reader::new(format!("{LINE}\n").as_bytes().chain(io::repeat(b'1'))).collect();
    assert!(matches!(&items[..], [Ok(_), Err(error)] if error.line() == 2));
}

#[test]
fn mutated_files_never_panic_and_keep_their_order() {
    let mut rng = fastrand::Rng::with_seed(2);
    let sizes = ["4x4", "6x6", "16x16", "25x25"].map(|name| fixture(&format!("sizes/{name}.txt")));
    let files: Vec<_> = formats().iter().chain(&sizes).map(|path| fs::read(path).unwrap()).collect();
    let noise = b"0123456789.-_*xAG #%/|+,;:\t\"'[](){}\n\n\r\xe9\xef\xbb\xbf\x1a";
    for round in 0..10_000 {
        let mut bytes: Vec<u8> = (0..3).flat_map(|_| files[rng.usize(..files.len())].clone()).collect();
        for _ in 0..rng.usize(1..30) {
            let start = rng.usize(..=bytes.len());
            let end = bytes.len().min(start + rng.usize(..4).pow(3));
            let filler = vec![noise[rng.usize(..noise.len())]; rng.usize(..4).pow(2)];
            bytes.splice(start..end, filler);
        }
        let reader = Reader::new(&bytes[..]);
        let reader = if rng.bool() { reader } else { reader.with_size([4, 6, 9, 16, 25][rng.usize(..5)]) };
        let lines = reader.map(|item| item.map_or_else(|error| error.line(), |puzzle| puzzle.line()));
        assert!(lines.is_sorted(), "round {round}");
    }
}

#[test]
fn clashes_agree_with_brute_force() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (size, height, width) in [(4, 2, 2), (6, 2, 3), (9, 3, 3), (16, 4, 4), (25, 5, 5)] {
        for _ in 0..200 {
            let mut cells = vec![0; size * size];
            for _ in 0..size {
                cells[rng.usize(..size * size)] = rng.u8(1..=size as u8);
            }
            let clues: Vec<_> = (0..)
                .zip(&cells)
                .filter(|clue| *clue.1 != 0)
                .map(|(at, value)| ((at / size, at % size), value))
                .collect();
            let mut expected = Vec::new();
            for (index, &(a, value)) in clues.iter().enumerate() {
                let sees = |b: (usize, usize)| {
                    a.0 == b.0 || a.1 == b.1 || (a.0 / height, a.1 / width) == (b.0 / height, b.1 / width)
                };
                expected.extend(
                    clues[index + 1..].iter().filter(|other| other.1 == value && sees(other.0)).map(
                        |(b, _)| {
                            format!(
                                "at row {}, column {} and at row {}, column {}",
                                a.0 + 1,
                                a.1 + 1,
                                b.0 + 1,
                                b.1 + 1
                            )
                        },
                    ),
                );
            }
            let puzzle: Puzzle = rows(&cells, "0", " ").join(" ").parse().unwrap();
            assert_eq!(puzzle.box_shape(), (height, width));
            assert_eq!(
                Vec::from_iter(puzzle.clashes().iter().map(|clash| clash.split_once(": ").unwrap().1)),
                expected
            );
        }
    }
    let clashes = "1....1..........".parse::<Puzzle>().unwrap().clashes();
    assert_eq!(clashes[0], "1 appears twice in box 1: at row 1, column 1 and at row 2, column 2");
}

#[test]
fn clashing_grids_are_still_puzzles() {
    for path in formats() {
        let file = fs::read_to_string(path).unwrap().replace('4', "9") + "\n";
        assert_reads(&file.repeat(9), &[&values(&LINE.replace('4', "9"))[..]; 9]);
    }
}

#[test]
fn a_puzzle_is_made_only_from_exactly_one() {
    assert_eq!(format!("Title\n{LINE}").parse::<Puzzle>().unwrap().line(), 2);
    assert!("hello".parse::<Puzzle>().is_err());
    assert!(format!("{LINE}\n{LINE}").parse::<Puzzle>().is_err());
}

#[test]
fn nothing_that_looks_like_a_puzzle_vanishes() {
    let cells = values(LINE);
    let in_letters =
        |row: &String| row.bytes().map(|digit| char::from(digit + b'a' - b'0')).collect::<String>();
    let mut odd = vec![
        rows(&cells, "0", "").iter().map(in_letters).collect::<Vec<_>>().join("\n"),
        rows(&cells, "0", "")[..3].join("\n"),
        framed(&rows(&cells, "0", " ")[..8], "", "").replace(" 0\n", "\n"),
        "2001\n0000\n0320".into(),
        "id,puzzle\n7,".into(),
        "id,puzzle,rating\n7,#N/A,3".into(),
        "puzzle;rating\n#REF!;3".into(),
        format!("id,puzzle,solution\n7,,{}", text("formats.solution")),
    ];
    for blank in ["e", "@", "blank", "é", "~"] {
        odd.extend([" ", ","].map(|separator| rows(&cells, blank, separator).join("\n")));
    }
    odd.extend(
        ["e", "@"].into_iter().flat_map(|blank| ["", "\n"].map(|end| rows(&cells, blank, "").join(end))),
    );
    for text in odd {
        let items = read(&format!("{LINE}\n\n{text}\n\n{LINE}"));
        assert!(matches!(&items[..], [Ok(_), Err(_), Ok(_)]), "{text}\nread as {items:?}");
    }
}

#[test]
fn every_side_that_has_boxes_is_read_in_the_usual_layouts() {
    for size in [4usize, 6, 8, 9, 10, 12, 14, 15, 16, 18, 20, 21, 22, 24, 25] {
        let height = (1..=size.isqrt()).rev().find(|height| size % height == 0).unwrap();
        let mut random = fastrand::Rng::with_seed(size as u64);
        let value =
            |at: usize| (at / size % height * (size / height) + at / size / height + at % size) % size + 1;
        // The second row has no clue.
        let cells = Vec::from_iter(
            (0..size * size).map(|at| if at / size == 1 || random.bool() { 0 } else { value(at) as u8 }),
        );
        let written = |symbol: &dyn Fn(u8) -> String, between: &str, end: &str| {
            cells
                .chunks(size)
                .map(|row| Vec::from_iter(row.iter().map(|&cell| symbol(cell))).join(between) + end)
                .collect::<String>()
        };
        let number = |cell: u8| if cell == 0 { ".".into() } else { cell.to_string() };
        let letter = |cell: u8| {
            if cell == 0 {
                ".".into()
            } else {
                char::from_digit(cell.into(), 36).unwrap().to_uppercase().to_string()
            }
        };
        for text in [
            written(&number, " ", "\n"),
            written(&|cell| format!("{:>2}", number(cell)), " ", "\r\n"),
            written(&number, " ", " "),
            written(&|cell| cell.to_string(), ",", "\n"),
            written(&letter, "", "\n"),
            written(&letter, "", ""),
        ] {
            assert_eq!(
                read(&format!("Puzzle\n{text}\n\n{text}")),
                [Ok(cells.clone()), Ok(cells.clone())],
                "{size}:\n{text}"
            );
        }
        let puzzle: Puzzle = written(&number, " ", "\n").parse().unwrap();
        assert_eq!((puzzle.box_shape(), puzzle.clashes()), ((height, size / height), Vec::new()));
    }
}
