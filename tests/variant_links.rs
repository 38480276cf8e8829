//! The links of Sudoku variants, and a setter's questions.

mod common;

use common::{ferz, ferz_with_input};
use ferz::Options;
use ferz::models::catalogue;
use ferz::models::sudoku::variant::Variant;
use serde_json::{Value, json};

/// It has one solution, and more rules than it needs.
const SMALL: &str = "size 4\nthermo r1c1 r1c2 r1c3 r1c4\ncage 4 r2c1\nwhite-dot r3c1 r3c2\ngreater r3c1 r4c1\ngreater r3c3 r3c4\nodd r2c3";

fn converted(link: &str) -> String {
    Variant::read(link.as_bytes()).unwrap_or_else(|error| panic!("{error} in {link}")).to_string()
}

fn refusal(link: &str) -> String {
    Variant::read(link.as_bytes()).unwrap_err().to_string()
}

/// The data of an f-puzzles address for a blank 4x4 grid, with these keys.
fn data(keys: Value) -> String {
    let mut puzzle = json!({"size": 4, "title": "</svg>", "grid": vec![vec![json!({}); 4]; 4]});
    puzzle.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    lz_str::compress_to_base64(&*puzzle.to_string())
}

fn address(keys: Value) -> String {
    format!("https://f-puzzles.com/?load={}", data(keys))
}

#[test]
fn a_string_of_the_interactive_solver_reads_as_its_rules() {
    for (string, text) in [
        (".~R1C2_2_4", "candidates 2 4 r1c2"),
        (".Diagonal~1.Diagonal~-1.Diagonal~1", "diagonal r1c9\ndiagonal r1c1"),
        (".StrictKropki.StrictXV", "all-white-dots\nall-black-dots\nall-xv"),
        (".Cage~0~r1c1~R1C2", "different r1c1 r1c2"),
        (".Cage~5~R1C1~R1C2~R1C1", "different r1c1 r1c2\nsum 5 r1c1 r1c2 r1c1"),
        (".LittleKiller~9~R1C3", "little-killer 9 r1c3 r2c2 r3c1"),
        (".LittleKiller~9~R8C1", "little-killer 9 r8c1 r9c2"),
        (".LittleKiller~9~R2C9", "little-killer 9 r2c9 r1c8"),
        (".LittleKiller~9~R9C8", "little-killer 9 r9c8 r8c9"),
        (".GreaterThan~R1C2~R1C1~R2C2", "greater r1c2 r1c1\ngreater r1c2 r2c2"),
        (".PillArrow~2~R1C2~R1C1~R2C1", "arrow 2 r1c1 r1c2 r2c1"),
        (".Thermo~R1C1~R2C3", "thermo r1c1 jump r2c3"),
        (".Whisper~6~R1C1~R1C2.Whisper~R2C1~R2C2", "whisper 6 r1c1 r1c2\nwhisper r2c1 r2c2"),
        (".Renban~R1C1~R1C2~R2C2~R1C1", "renban r1c1 r1c2 r2c2"),
        (".Indexing~R~R1C1~R1C2", "row-index r1c1\nrow-index r1c2"),
        (
            ".XSum~C2~~12.Skyscraper~R1~3.NumberedRoom~R4~1~2",
            "x-sum 12 c2 bottom\nskyscraper 3 r1\nnumbered-room 1 r4\nnumbered-room 2 r4 right",
        ),
        (".NoBoxes . .Quad~R1C1~1~1", "no-boxes\nquad 1 1 r1c1"),
    ] {
        let expected = format!("size 9\n{text}\n");
        assert_eq!((converted(string), converted(&expected)), (expected.clone(), expected.clone()));
        let escaped = string.replace('~', "%7E").replace(' ', "+");
        assert_eq!(
            converted(&format!("<https://sigh.github.io/Interactive-Sudoku-Solver/?q={escaped}>\r\n")),
            expected
        );
    }
    assert_eq!(converted(".V~RcCc~RcCd\n.Shape~16x16"), "size 16\nv r12c12 r12c13\n");
    assert_eq!(
        converted(".Shape~4x4.Jigsaw~0001201122313233"),
        "size 4\nboxes\nregions\nAAAB\nCABB\nCCDB\nDCDD\n"
    );
}

#[test]
fn an_f_puzzles_address_reads_as_its_rules() {
    let dot = json!([{"cells": ["R1C1", "R1C2"], "value": "3"}]);
    for (keys, text) in [
        (json!({"nonconsecutive": true, "antiking": false, "ratio": []}), "non-consecutive"),
        (json!({"nonconsecutive": true, "ratio": dot}), "all-white-dots\nblack-dot 3 r1c1 r1c2"),
        (json!({"diagonal+": true, "negative": ["xv"]}), "diagonal r1c4\nall-xv"),
        (json!({"xsum": [{"cell": "R2C5", "value": 6}, {"cell": "R0C1"}]}), "x-sum 6 r2 right"),
        (json!({"killercage": [{"cells": ["R1C1", "R1C2"]}]}), "different r1c1 r1c2"),
        (
            json!({"arrow": [{"cells": ["R1C2"], "lines": [["R1C2", "R1C1"], ["R1C2", "R2C3"]]}]}),
            "arrow r1c2 r1c1\narrow r1c2 r2c3",
        ),
        (
            json!({"quadruple": [{"cells": ["R3C3", "R2C2", "R2C3", "R3C2"], "values": [1, "2"]}]}),
            "quad 1 2 r2c2",
        ),
        (json!({"clone": [{"cells": ["R1C1"], "cloneCells": ["R3C3"]}]}), "clone r1c1 r3c3"),
        (
            json!({"renban": [{"lines": [["R1C1", "R1C2"]]}], "line": [{"lines": [["R1C2", "R1C1"]]}]}),
            "renban r1c1 r1c2",
        ),
    ] {
        let data = data(keys);
        let (start, rest) = data.split_at(30);
        for pasted in [
            format!("https://www.f-puzzles.com/?load={}", data.replace('+', "%2B").replace('/', "%2F")),
            format!("f-puzzles.com/?load={}", data.replace('+', " ")),
            format!(
                "\u{feff}# from a mail\n\"https://sudokupad.app/fpuzzles{start}\r\n{rest}?setting-nogrid=1\""
            ),
            format!("[Play](https://app.crackingthecryptic.com/sudoku/fpuz{data})"),
        ] {
            assert_eq!(converted(&pasted), format!("size 4\n{text}\n"), "{pasted}");
        }
    }
    let mut grid = vec![vec![json!({}); 4]; 4];
    grid[0] = vec![json!({"value": 1, "given": true}), json!({"value": 2}), json!({"region": 0}), json!({})];
    grid[1][1] = json!({"region": 1, "givenPencilMarks": [3, 4]});
    let expected =
        "size 4\nregions\nAAAB\nABBB\nCCDD\nCCDD\ncandidates 3 4 r2c2\nclues\n1...\n....\n....\n....\n";
    assert_eq!(converted(&address(json!({"grid": grid}))), expected);
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let whole = address(json!({"antiking": true}));
    let bomb = lz_str::compress_to_base64(&*"a".repeat(3 << 20));
    for (link, message) in [
        (
            ".Cage~3~R1C1~R1C2.DutchFlatmates".into(),
            "in rule 2, \"DutchFlatmates\": the rule \"DutchFlatmates\" is not one",
        ),
        (".Shape~6x9".into(), "only a square Shape"),
        (".Thermo~R1C1~RaC1".into(), "r10c1 is off the 9x9 grid"),
        (".Windoku~R1C1".into(), "expected nothing after windoku"),
        (address(json!({"nabner": [{"lines": []}]})), "the rule \"nabner\" is not one"),
        (address(json!({"negative": ["foglight"]})), "the rule \"foglight\" is not one"),
        (address(json!({"thermometer": [{"cells": ["R1C1"]}]})), "in thermometer 1: expected its lines"),
        (address(json!({"sandwichsum": [{"cell": "R0C1", "value": "?"}]})), "found \"?\", expected a number"),
        (whole[..whole.len() - 9].into(), "cut short"),
        (format!("{whole}\n{whole}"), "line 2: found a second address"),
        (format!("https://f-puzzles.com/?load={bomb}"), "more than the limit of 1 MiB"),
        (format!("https://f-puzzles.com/?load={}", "A".repeat(20_000)), "longer than the limit of 16 KiB"),
        ("https://f-puzzles.com/?id=y4abcdef".into(), "paste the long address"),
        ("https://sudokupad.app/abcdefghij".into(), "paste the long address"),
        (format!("https://sudokupad.app/scl{}", "N4Ig".repeat(20)), "only a drawing"),
    ] {
        assert!(refusal(&link).contains(message), "{}", refusal(&link));
    }
}

#[test]
fn a_drawing_is_ignored_only_if_the_rules_leave_one_solution() {
    let circle = json!([{"cells": ["R2C3"]}]);
    let open = address(json!({"circle": circle}));
    for flags in ["", "--count", "--candidates", "--generate"] {
        let run = ferz_with_input(&format!("variant - {flags}"), &open);
        assert!(
            run.status == 2 && run.out.is_empty() && run.err.contains("the circle at r2c3"),
            "{}",
            run.err
        );
    }
    assert!(catalogue::read("sudoku-variant", &open).is_err());

    let given = |value| if value == 0 { json!({}) } else { json!({"value": value, "given": true}) };
    let grid = [[2, 0, 0, 1], [0; 4], [0, 3, 2, 0], [0; 4]].map(|row| row.map(given));
    let closed = address(json!({"circle": circle, "grid": grid}));
    let run = ferz(&format!("sudoku {closed} --format line"));
    assert!(run.out.starts_with("2 4 3 1") && run.err.contains("ignored the circle at r2c3"), "{}", run.err);
    assert!(catalogue::read("sudoku", &closed).unwrap().remark.is_some());
    assert!(ferz_with_input("sudoku -", &closed).err.contains("`ferz variant`"));
}

#[test]
fn a_second_solution_comes_with_its_differences() {
    let puzzle = "clues\n1234\n3412\n.1.3\n.3.1";
    let text = ferz_with_input("variant -", puzzle).out;
    assert!(
        text.contains("| 2 1 | 4 3 |")
            && text.contains("| 4 1 | 2 3 |")
            && text.contains("\nin which r3c1 is "),
        "{text}"
    );
    let json: Value = serde_json::from_str(&ferz_with_input("variant - --format json", puzzle).out).unwrap();
    assert_eq!(json[0]["differences"].as_array().unwrap().len(), 4);
    assert_ne!(json[0]["other"], json[0]["solutions"][0]);
}

#[test]
fn candidates_print_as_a_line_that_reads_back() {
    let line = ferz_with_input("variant - --candidates --format line", "size 4\nthermo r1c1 r1c2 r1c3").out;
    assert!(line.starts_with("12...23...341234"), "{line}");
    for command in ["sudoku", "variant"] {
        assert_eq!(ferz_with_input(&format!("{command} - --candidates --format line"), &line).out, line);
    }
}

#[test]
fn a_needless_clue_is_one_without_which_the_solution_stays_unique() {
    let count = |text: &str| ferz_with_input("variant - --count", text).out;
    assert_eq!(count(SMALL), "1\n");
    let lines = Vec::from_iter(SMALL.lines());
    let can_go = (1..lines.len())
        .filter(|&line| count(&[&lines[..line], &lines[line + 1..]].concat().join("\n")) == "1\n");
    let needless =
        Variant::read(SMALL.as_bytes()).unwrap().needless_clues(&Options::new()).unwrap().value.unwrap();
    assert!(needless.len() == can_go.count() && (1..5).contains(&needless.len()), "{needless:?}");
    assert_eq!(ferz_with_input("variant - --needless", SMALL).out, needless.join("\n") + "\n");
    assert_eq!(ferz_with_input("variant - --needless", "size 4").status, 2);
}

#[test]
fn generating_adds_just_enough_givens() {
    let rules =
        "size 6\nanti-king\narrow r2c1 r2c2 r2c3\nclues\n1.....\n......\n......\n......\n......\n......";
    let made = ferz_with_input("variant - --generate --seed 3", rules).out;
    assert!(made.contains("anti-king\narrow r2c1 r2c2 r2c3\nclues\n1"), "{made}");
    let needless = ferz_with_input("variant - --needless", &made);
    assert!(
        needless.status == 0
            && needless.out.lines().all(|clue| !clue.contains(" in ") || clue == "the 1 in r1c1"),
        "{}",
        needless.out
    );
}
