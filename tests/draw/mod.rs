//! Random constraints of every kind.

use fastrand::Rng;
use ferz::*;

pub struct Draw {
    pub random: Rng,
    /// Views with small values, and the variables behind them, whose values may lie anywhere.
    pub variables: Vec<IntVar>,
    pub distant: Vec<IntVar>,
}

impl Draw {
    pub fn term(&mut self) -> Expr {
        let [x, y] = [(); 2].map(|()| self.variables[self.random.usize(..self.variables.len())]);
        match self.random.u8(..40) {
            0..3 => self.random.i64(-1..4).into(),
            3..7 => (x + self.random.i64(-1..=1)).into(),
            7 => x - y,
            8 => x * y,
            9 => x / y,
            10 => x % y,
            11 => abs(x - 1) + x.lt(y),
            12 => element([x, y + 1, x - 1], y),
            13 => max([x, y]) - min([x, y - 1]),
            14 => pow(x % 3, y % 3),
            15 => self.distant[0].into(),
            16 => self.distant[0] / (y - 2),
            17 => self.distant[1] % (x - 5),
            18 => self.distant[0] - self.distant[1],
            19 => -x,
            20 => self.distant[1] * (y - 2),
            21 => pow(x - 4, y * 7),
            _ => x.into(),
        }
    }

    /// Mostly distinct variables, which is where propagators do their real work.
    fn terms(&mut self) -> Vec<Expr> {
        self.random.shuffle(&mut self.variables);
        let plain = self.variables[..self.random.usize(1..=self.variables.len())].to_vec();
        plain.into_iter().map(|x| if self.random.u8(..5) == 0 { self.term() } else { x.into() }).collect()
    }

    pub fn constraint(&mut self, depth: u8) -> Constraint {
        let (terms, others, x, y) = (self.terms(), self.terms(), self.term(), self.term());
        let mut numbers = self.random.fork();
        let mut rows = || {
            (0..numbers.usize(..20))
                .map(|_| terms.iter().map(|_| numbers.i64(0..4)).collect())
                .collect::<Vec<Vec<_>>>()
        };
        let constraint = match self.random.u8(..if depth == 0 { 20 } else { 25 }) {
            0 => x.eq(y),
            1 => x.ne(y),
            2 => x.le(y),
            3 => weighted_sum(terms.iter().map(|term| (self.random.i64(-2..=3), term))).eq(x),
            4 => sum(terms).lt(x + 4),
            5 | 6 => all_different(terms),
            7 => all_different_except(terms, 0),
            8 => table(&terms, rows()),
            9 => forbidden_table(&terms, rows()),
            10 => {
                let mut automaton = Automaton::new(0);
                (0..12).for_each(|_| {
                    _ = automaton.transition(numbers.usize(..3), numbers.i64(0..4), numbers.usize(..3))
                });
                regular(terms, automaton.accept(1).accept(2))
            }
            11 => count(terms, x, y),
            12 => global_cardinality(terms, [(0, x), (2, y)]),
            13 => circuit(terms),
            14 => inverse(&terms[..terms.len().min(others.len())], &others[..terms.len().min(others.len())]),
            15 if numbers.bool() => lex_less(terms, others),
            15 => lex_at_most(terms, others),
            16 if numbers.bool() => increasing(terms),
            16 => strictly_increasing(terms),
            17 => cumulative(terms.iter().map(|start| (start, numbers.i64(0..3), self.term())), x),
            18 => disjunctive(terms.iter().map(|start| (start, self.term()))),
            19 => predicate(terms, |values| values.iter().sum::<i64>() % 3 != 0).and(x.is_in([0, 1, 3])),
            20 => !self.constraint(depth - 1),
            21 | 22 => self.constraint(depth - 1).or(self.constraint(depth - 1)),
            23 => self.constraint(depth - 1).implies(self.constraint(depth - 1)),
            _ => self.constraint(depth - 1).iff(self.constraint(depth - 1)),
        };
        [Strength::Value, Strength::Bounds, Strength::Domain]
            .get(self.random.usize(..6))
            .into_iter()
            .copied()
            .fold(constraint, Constraint::strength)
    }
}
