//! Samples by search. Once the solutions are counted, a draw is a rank among them, and counts of ever smaller subtrees
//! lead to the solution that has it.

use std::sync::Arc;

use crate::run::{Meter, Stop};
use crate::solver::Solver;
use crate::solver::plan::Leaf;
use crate::solver::split::{Piece, split};

/// A subtree is cut into at least this many, unless it has at most the next number of solutions for each draw in it.
const WAYS: usize = 16;
const MAX_WALKED: u128 = 256;

/// A draw's rank among the solutions of a subtree, and its number.
type Draw = (u128, usize);

pub(super) fn unrank(
    solver: &Solver,
    leaf: &Arc<Leaf>,
    count: u128,
    ranks: impl Iterator<Item = u128>,
    meter: &mut Meter,
) -> Result<Vec<Box<[i64]>>, Stop> {
    let mut draws: Vec<Draw> = ranks.zip(0..).collect();
    draws.sort_unstable();
    let mut solutions = vec![Box::default(); draws.len()];
    let projected = solver.model().projected();
    // A search may remember which solutions it has met, so each subtree gets a new one.
    let started = |piece: &Piece, meter: &mut Meter| {
        let mut search = solver.search(leaf, meter)?;
        search.start(&piece.path, meter).map(|_| search)
    };
    let mut waiting = vec![(Piece::whole(&solver.givens), count, draws)];
    while let Some((piece, count, draws)) = waiting.pop() {
        let mut search = started(&piece, meter)?;
        let is_large = count > MAX_WALKED * draws.len() as u128;
        let parts = if is_large {
            split(vec![piece.clone()], WAYS, &projected, &mut *search, meter)?
        } else {
            Vec::new()
        };
        if parts.iter().all(|part| part.path.len() == piece.path.len()) {
            let mut search = if is_large { started(&piece, meter)? } else { search };
            let mut passed = 0;
            for (rank, number) in draws {
                while passed <= rank {
                    search.next(meter)?.expect("the subtree has been counted");
                    passed += 1;
                }
                solutions[number] = search.solution().into();
            }
            continue;
        }
        let mut rest = &draws[..];
        let mut passed = 0;
        for part in parts {
            if rest.is_empty() {
                break;
            }
            let mut own = 0;
            started(&part, meter)?.count(&mut own, meter)?;
            let (inside, later) = rest.split_at(rest.partition_point(|draw| draw.0 < passed + own));
            if !inside.is_empty() {
                waiting.push((
                    part,
                    own,
                    inside.iter().map(|&(rank, number)| (rank - passed, number)).collect(),
                ));
            }
            rest = later;
            passed += own;
        }
    }
    Ok(solutions)
}
