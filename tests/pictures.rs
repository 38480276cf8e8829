//! Pictures in the terminal and as SVG.

mod common;

use common::{assert_refuses, ferz, ferz_with_input};
use ferz::Model;
use ferz::picture::{Mark, Picture, Ruling, Stroke};

/// The texts of a document, once its tags have been seen to nest.
fn texts(svg: &str) -> Vec<&str> {
    let (mut open, mut texts) = (Vec::new(), Vec::new());
    assert!(svg.starts_with("<svg xmlns=") && svg.ends_with("</svg>\n") && !svg.contains("NaN"), "{svg}");
    for (index, (tag, after)) in svg.split('<').skip(1).map(|part| part.split_once('>').unwrap()).enumerate()
    {
        assert_eq!(open.is_empty(), index == 0, "one root");
        match tag.strip_prefix('/') {
            Some(name) => assert_eq!(open.pop(), Some(name)),
            None if tag.ends_with('/') => {}
            None => open.extend(tag.split(' ').next()),
        }
        texts.extend(tag.starts_with("text ").then_some(after));
    }
    texts
}

#[test]
fn every_bundled_model_is_drawn() {
    for (words, input, shown) in [
        ("queens 5", "", "♛ ♛ ♛ ♛ ♛"),
        ("sudoku -", "2..1\n....\n.32.\n....", "2 4 3 1 3 1 4 2 1 3 2 4 4 2 1 3"),
        ("variant -", "size 4\nthermo r1c1 r1c2 r1c3 r1c4\ncage 7 r2c1 r2c2\ndiagonals", "1 2 3 4"),
        ("colour -", "p edge 3 2\ne 1 2\ne 2 3", "1 2 3"),
        ("nonogram -", "width 2\nheight 1\nrows\n1\ncolumns\n1\n0", "1 0 1"),
        ("langford 3", "", "1 2 1 3"),
        ("golomb 4", "", "0 1 4 6"),
        ("magic-square 3", "", "5"),
        ("cryptarithm I+BB=ILL", "", "I L L 1 0 0"),
        ("zebra", "", "pet fox horse snails dog zebra"),
        ("knights-tour 5", "", "25"),
        ("random 3 --tightness 0", "", "x[0] = 0"),
        ("tiling 2x2 --pieces -", "AA\nA.\n\nB", "B"),
        ("kakuro -", "2 2\n- 3,\n,3 0", "3 3 3"),
    ] {
        let [svg, terminal] =
            ["svg", "picture"].map(|format| ferz_with_input(&format!("{words} --format {format}"), input));
        assert!(texts(&svg.out).join(" ").contains(shown), "{words}: {}{}", svg.out, svg.err);
        assert!(shown.split(' ').all(|word| terminal.out.contains(word)), "{words}: {}", terminal.out);
    }
}

#[test]
fn a_killer_shows_its_cages_and_a_sudoku_its_clues() {
    let killer = "size 4\ncage 3 r1c1 r2c1\nclues\n1234\n....\n....\n....\n".replace("1234", "1342");
    let terminal = ferz_with_input("variant - --format picture", &killer).out;
    assert!(terminal.starts_with("┏3━━┯━━━┳━━━━━━━┓\n┃ 1 │ 3 ┃ 4   2 ┃\n"), "{terminal}");
    let svg = ferz_with_input("variant - --format svg", &killer).out;
    assert_eq!((svg.matches("stroke-dasharray").count(), svg.matches("bold").count()), (1, 4));
}

#[test]
fn several_pictures_make_one_sheet() {
    assert_eq!(texts(&ferz("queens 6 --all --format svg").out).len(), 4 * 6);
    assert_eq!(
        texts(&ferz_with_input("sudoku - --format svg", "2..1.....32.....\n".repeat(3).as_str()).out).len(),
        3 * 16
    );
    // A new puzzle shows its clues, and nothing of its answer.
    for words in ["sudoku --generate 4 --size 4", "fillomino --generate 4 --size 4x4"] {
        let svg = ferz(&format!("{words} --format svg")).out;
        assert_eq!((texts(&svg).len(), svg.matches("<g ").count()), (svg.matches("bold").count(), 4));
        assert!(!svg.contains("#1859b4"));
    }
    assert_eq!(ferz("queens 3 --format svg").out, "");
}

#[test]
fn what_is_too_large_to_draw_is_refused() {
    assert_refuses("queens 11 --all --format svg", &[("", "at most 1000 pictures")]);
    assert_refuses("queens 1100 --format svg", &[("", "at most 1048576 cells")]);
    assert_refuses("colour - --colours 2 --format svg", &[("p edge 1001 1\ne 1 2", "at most 1000 nodes")]);
}

#[test]
fn a_user_s_text_stays_text() {
    let mut model = Model::new();
    let hostile = "<script>&\u{1b}[2J";
    let variable = model.int_var(hostile, 1..=1);
    let solution = model.solver().unwrap().first().value.unwrap();
    let mut board = Picture::board(1, 1, Ruling::Lines);
    board.mark((0, 0), Mark::Clue(hostile.into()));
    board.mark((0, 0), Mark::Note(hostile.into()));
    for picture in
        [board, Picture::constraint_graph(&model), Picture::graph([(hostile.into(), variable)], [])]
    {
        let drawing = picture.solved(&solution, &[]).unwrap();
        assert!(texts(&drawing.to_svg())[0].starts_with("&lt;script&gt;&amp; [2J"));
        assert!(!drawing.to_string().contains('\u{1b}'));
    }
}

#[test]
fn a_mistaken_description_is_an_error() {
    let (mut model, mut other) = (Model::new(), Model::new());
    let (own, foreign) = (model.int_var("own", 0..1), other.int_var("foreign", 0..1));
    let solution = model.solver().unwrap().first().value.unwrap();
    let error = |describe: &dyn Fn(&mut Picture)| {
        let mut picture = Picture::board(1, 1, Ruling::Lines);
        describe(&mut picture);
        picture.solved(&solution, &[]).unwrap_err().to_string()
    };
    assert!(error(&|picture| _ = picture.number((0, 0), foreign)).contains("another model"));
    assert!(
        error(&|picture| _ = picture.line((0, 0), (0, own + (1i64 << 60)), Stroke::Path)).contains("at most")
    );
    assert!(Picture::graph([("a".into(), own)], [(0, 1)]).unsolved(&[]).is_err());
}
