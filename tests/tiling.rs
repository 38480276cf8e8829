//! `ferz tiling`, against published counts and a plain backtracker.

mod common;

use std::collections::BTreeSet;

use common::{assert_refuses, ferz, ferz_with_input, mutated, scratch, seeds};
use ferz::models::tiling::{Piece, Tiling, Turning, read_board};
use ferz::{Cell, Grid, Options, Polyomino};

#[test]
fn published_counts() {
    assert_eq!(
        ["3x20", "4x15"].map(|board| ferz(&format!("tiling {board} --count --up-to-symmetry")).out),
        ["2\n", "368\n"]
    );
    // Dana Scott's board, of 1958.
    let ring = format!("{0}{1}{1}{0}", "########\n".repeat(3), "###..###\n");
    assert_eq!(
        ["--count", "--count --up-to-symmetry"].map(|flags| ferz_with_input(
            &format!("tiling - {flags}"),
            &ring
        )
        .out),
        ["520\n", "65\n"]
    );
    assert_eq!(ferz_with_input("tiling 6x6 --pieces - --repeat --count", "##").out, "6728\n");
}

type Division = BTreeSet<Vec<Cell>>;

/// Covers the first free cell in every way.
fn divisions(
    free: &BTreeSet<Cell>,
    pieces: &[(Vec<Polyomino>, Option<usize>)],
    laid: &Division,
    all: &mut BTreeSet<Division>,
) {
    let Some(&first) = free.first() else {
        return all.extend(pieces.iter().all(|piece| piece.1.unwrap_or(0) == 0).then(|| laid.clone()));
    };
    for (kind, form) in pieces
        .iter()
        .enumerate()
        .filter(|piece| piece.1.1 != Some(0))
        .flat_map(|(kind, piece)| piece.0.iter().map(move |form| (kind, form)))
    {
        let cells = Vec::from_iter(
            form.cells()
                .iter()
                .map(|cell| (first.0 + cell.0, (first.1 + cell.1).wrapping_sub(form.cells()[0].1))),
        );
        if cells.iter().all(|cell| free.contains(cell)) {
            let (mut pieces, mut laid) = (pieces.to_vec(), laid.clone());
            pieces[kind].1 = pieces[kind].1.map(|copies| copies - 1);
            laid.insert(cells.clone());
            divisions(&(free - &BTreeSet::from_iter(cells)), &pieces, &laid, all);
        }
    }
}

#[test]
fn random_boards_and_pieces_agree_with_a_backtracker() {
    let (shapes, mut tiled) = (Piece::read(&b"a bb ccc dd e.. .ff\n. .. ... d. eee ff."[..]).unwrap(), 0);
    for seed in seeds(400) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (height, width, holes) = (random.usize(2..=3), random.usize(3..=4), random.bool());
        let board = Grid::from_fn(height, width, |row, column| {
            !holes || (row % (height - 1), column % (width - 1)) == (0, 0) || random.u8(..5) > 0
        });
        let free = BTreeSet::from_iter(board.positions().filter(|&cell| board[cell]));
        let mut pieces = Vec::<Piece>::new();
        while pieces.iter().map(|piece| piece.shape.cells().len()).sum::<usize>() < free.len() {
            pieces.push(random.choice(&shapes).unwrap().clone());
        }
        if random.u8(..3) == 0 {
            pieces.truncate(2);
            pieces.iter_mut().for_each(|piece| piece.copies = None);
        }
        let flips = random.bool();
        let forms = |piece: &Piece| {
            (if flips { piece.shape.turns_and_flips() } else { piece.shape.turns() }, piece.copies)
        };
        let mut expected = BTreeSet::new();
        divisions(&free, &Vec::from_iter(pieces.iter().map(forms)), &Division::new(), &mut expected);

        let tiling =
            Tiling::new(&board, &pieces, if flips { Turning::TurnAndFlip } else { Turning::Turn }).unwrap();
        let division = |solution: ferz::Solution| {
            let labels = tiling.labels(&solution);
            Division::from_iter(free.iter().map(|&cell| {
                Vec::from_iter(labels.positions().filter(|&other| labels[other] == labels[cell]))
            }))
        };
        let solver = |options: Options| tiling.model.solver_with(options).unwrap();
        assert_eq!(
            BTreeSet::from_iter(solver(Options::new()).solutions().map(division)),
            expected,
            "seed {seed}"
        );
        assert_eq!(solver(Options::new()).count().value, expected.len() as u128, "seed {seed}");

        let image = |division: &Division, code: usize| -> Division {
            let turn = |&(row, column): &Cell| {
                let cell = (
                    if code & 1 == 0 { row } else { height - 1 - row },
                    if code & 2 == 0 { column } else { width - 1 - column },
                );
                if code & 4 == 0 { cell } else { (cell.1, cell.0) }
            };
            division.iter().map(|cells| Vec::from_iter(BTreeSet::from_iter(cells.iter().map(turn)))).collect()
        };
        if flips {
            let least = |division| {
                (0..8).map(|code| image(division, code)).filter(|image| expected.contains(image)).min()
            };
            let classes = solver(Options::new().up_to_symmetry(true));
            let found = (classes.count().value.to_u128().unwrap() as usize, classes.solutions().count());
            assert_eq!(
                [found.0, found.1],
                [BTreeSet::from_iter(expected.iter().map(least)).len(); 2],
                "seed {seed}"
            );
        }
        tiled += usize::from(expected.len() > 1);
    }
    assert!(tiled > 100, "{tiled}");
}

#[test]
fn boards_and_pieces_as_people_draw_them() {
    let clean = read_board(&b"###\n#.#\n"[..]).unwrap();
    for text in [
        "A ring\r\n\r\n  ###\r\n  # #",
        "# with a hole\n# # #\n# . #\n",
        "#,#,#\n#,,#\n",
        "#\t#\t#\n#\t\t#\n",
        "xxx\n\nx-x\n",
    ] {
        assert_eq!(read_board(text.as_bytes()).unwrap(), clean, "{text}");
    }
    let names = |text: &str| {
        Vec::from_iter(
            Piece::read(text.as_bytes())
                .unwrap()
                .into_iter()
                .map(|piece| (piece.name, piece.shape.cells().len())),
        )
    };
    let named = |pieces: [(&str, usize); 2]| pieces.map(|(name, cells)| (name.to_owned(), cells));
    assert_eq!(names("##  #\n#   #"), named([("1", 3), ("2", 2)]));
    assert_eq!(names("Mine\n\nsmall L:\n##\n#.\n\nbar\n##"), named([("small_L", 3), ("bar", 2)]));
    assert_eq!(names("AAB\nA.B"), named([("A", 3), ("B", 2)]));
    for seed in seeds(500) {
        let text = mutated("L:\n##.#\n#..#\n\n###\n", seed);
        if let (Ok(board), Ok(pieces)) = (read_board(&text[..]), Piece::read(&text[..])) {
            assert!(Tiling::new(&board, &pieces, Turning::Turn).unwrap().model.solver().is_ok());
        }
    }
}

#[test]
fn bad_boards_and_pieces_are_refused() {
    assert_refuses(
        "tiling -",
        &[
            ("", "the board has no cell"),
            ("##\n#?\n", "line 2: column 2: expected #"),
            ("##\nxx\n##", "line 2: expected #"),
            ("10\n11", "line 1: column 1"),
            (&"#".repeat(201), "at most 200"),
        ],
    );
    assert_refuses(
        "tiling 2x2 --pieces -",
        &[
            ("#.\n.#", "touch only at a corner"),
            ("##\n\nstray\n", "line 3: \"stray\" is not drawn"),
            ("..", "there is no piece"),
        ],
    );
    assert_refuses("tiling 200x200", &[("", "the limit of 5000000 cells")]);
    assert_refuses("tiling 0x5", &[("", "from 1 to 200")]);
    assert_refuses(&format!("tiling {}", scratch("no-board").display()), &[("", "cannot open")]);
}

#[test]
fn a_wrong_area_is_explained_at_once() {
    let run = ferz("tiling 8x8 --explain");
    assert!(
        run.err.contains("left out:\n  redundant: the pieces have 60 cells, and the board 64\nthere"),
        "{}",
        run.err
    );
}
