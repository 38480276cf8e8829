//! Knight's tours: a knight visits every square of an `n` by `n` board once.

#[cfg(feature = "cli")]
pub(super) mod command;

use std::sync::Arc;

use ferz::extend::{Decision, Store};
use ferz::picture::{Picture, Ruling, Stroke};
use ferz::{Constraint, Grid, IntVar, Model, Solution, circuit};

/// The largest size that a command takes.
pub(super) const MAX_SIDE: usize = 50;

const MOVES: [(isize, isize); 8] = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

/// The knight's tour model. Squares are numbered row by row from 0, and a tour walked backwards is another tour.
///
/// ```
/// let mut tour = ferz::models::knights_tour::KnightsTour::open(5);
/// tour.start_on(2, 2);
/// assert_eq!(tour.model.solver()?.count().value, 64);
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KnightsTour {
    /// The rules, to solve or to add to.
    pub model: Model,
    /// Where the knight goes from each square. An open tour has one more place, off the board, which follows its
    /// last square and leads to its first.
    pub next: Vec<IntVar>,
    n: usize,
    /// The square from which a closed tour is numbered.
    origin: usize,
}

impl KnightsTour {
    /// The rules for a tour that may end anywhere.
    pub fn open(n: usize) -> Self {
        Self::new(n, false)
    }

    /// The rules for a tour that ends a move away from its start. Each loop counts once in each direction.
    pub fn closed(n: usize) -> Self {
        Self::new(n, true)
    }

    fn new(n: usize, closed: bool) -> Self {
        let mut model = Model::new();
        let (board, outside) = (Grid::from_fn(n, n, |row, column| row * n + column), n * n);
        let moves: Vec<_> =
            board.positions().map(|(row, column)| board.at_offsets(row, column, MOVES)).collect();
        let exit = (!closed && n > 0).then_some(outside);
        let after = |((row, column), moves): (_, &Vec<usize>)| {
            model.int_var(format!("after {row},{column}"), [moves, exit.as_slice()].concat())
        };
        let mut next: Vec<_> = board.positions().zip(&moves).map(after).collect();
        next.extend(exit.map(|_| model.int_var("start", 0..outside)));
        model.require(circuit(&next).named("the knight visits every square once"));

        // Each move changes colour, and an odd board has one more square of its corners' colour.
        if n % 2 == 1 && closed {
            model.require(Constraint::from(false).named("redundant: a loop needs an even number of squares"));
        } else if n % 2 == 1 {
            let like_corners: Vec<_> = (0..outside).step_by(2).collect();
            let starts_well = next[outside].is_in(like_corners);
            model.require(starts_well.named("redundant: the tour starts on the corners' colour"));
        }

        // Two mirrors, which between them make every turn and reflection.
        let mirrors: [fn(usize, usize) -> usize; 2] =
            [|n, square| square / n * n + n - 1 - square % n, |n, square| square % n * n + square / n];
        for mirror in mirrors {
            let image = move |place| if place == outside { place } else { mirror(n, place) };
            model.symmetry(&next, move |from, to| (image(from), image(to as usize) as i64));
        }

        let guide = Guide { n, next: next.clone(), moves };
        model.branch_with(move |store| guide.decide(store));
        Self { model, next, n, origin: 0 }
    }

    /// Makes the tour start on a square.
    ///
    /// # Panics
    ///
    /// If the square is off the board.
    pub fn start_on(&mut self, row: usize, column: usize) {
        assert!(row < self.n && column < self.n, "square {row},{column} is off the board");
        self.origin = row * self.n + column;
        if let Some(start) = self.next.get(self.n * self.n) {
            self.model.require(start.eq(self.origin).named(format!("the tour starts on {row},{column}")));
        }
    }

    /// Each square's step, and the moves between them.
    pub fn picture(&self) -> Picture {
        let (n, tour) = (self.n, Arc::new(self.clone()));
        let mut picture = Picture::board(n, n, Ruling::Chequered);
        for (square, &next) in self.next.iter().enumerate().take(n * n) {
            let (cell, tour) = ((square / n, square % n), Arc::clone(&tour));
            picture.line(cell, (next / n, next % n), Stroke::Guide).when(next.lt(n * n));
            picture.label(cell, move |solution| tour.steps(solution)[cell].to_string());
        }
        picture.count_from(0);
        picture.name_values(&self.next, move |place| match place as usize {
            place if place < n * n => format!("{},{}", place / n, place % n),
            _ => "the end".into(),
        });
        picture
    }

    /// A solution as the step at which the knight is on each square, from 1.
    pub fn steps(&self, solution: &Solution) -> Grid<i64> {
        let (n, next) = (self.n, solution.values(&self.next));
        let mut square = next.get(n * n).map_or(self.origin, |&start| start as usize);
        let mut steps = vec![0; n * n];
        for step in 1..=n * n {
            steps[square] = step as i64;
            square = next[square] as usize;
        }
        Grid::from_fn(n, n, |row, column| steps[row * n + column])
    }
}

/// Warnsdorff's rule as a search order: extend the path to the square with the fewest ways on, and of those the
/// farthest from the middle.
struct Guide {
    n: usize,
    next: Vec<IntVar>,
    moves: Vec<Vec<usize>>,
}

impl Guide {
    fn decide(&self, store: &Store) -> Option<Decision> {
        let (n, outside) = (self.n, self.moves.len());
        // A loop is begun in the middle, since that is where the rule tends to end.
        let root = if self.next.len() > outside { outside } else { n / 2 * n + n / 2 };
        let mut visited = vec![false; self.next.len()];
        let mut head = root;
        while !std::mem::replace(visited.get_mut(head)?, true) {
            match store.value(self.next[head]) {
                Some(place) => head = place as usize,
                None => {
                    let from_middle = |line: usize| (2 * line + 1).abs_diff(n).pow(2);
                    let rank = |&square: &usize| {
                        let ways_on = self.moves[square].iter().filter(|&&onward| !visited[onward]).count();
                        (ways_on, std::cmp::Reverse(from_middle(square / n) + from_middle(square % n)))
                    };
                    let squares = store.values(self.next[head]).map(|place| place as usize);
                    let best = squares.filter(|&place| place != outside).min_by_key(rank)?;
                    return Some(Decision::equal(self.next[head], best as i64));
                }
            }
        }
        None
    }
}
