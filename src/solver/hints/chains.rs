//! The third rung: suppose a pair, and follow the first two rungs to a contradiction. The shortest proof is the easiest.

use itertools::Itertools;

use super::board::{Argument, Board, Known, Refutation, Why};
use super::hall;
use super::looks::Looks;
use super::proofs::{Care, length};
use crate::run::{Meter, Stop};

/// All the suppositions of a first round share about this many deductions, but each has at least the second number.
const FIRST_ROUND: usize = 20_000;
const MIN_DEPTH: usize = 12;
/// The search for a shorter chain ends after this many steps.
const PATIENCE: u64 = 1 << 18;
/// The largest Hall set within a chain.
const MAX_NESTED_SET: usize = 2;

/// How far a supposition is followed.
#[derive(Clone, Copy)]
struct Round {
    depth: usize,
    uses_sets: bool,
}

/// Supposes a pair, and gives the proof of any contradiction that follows. The board is then as it was.
fn suppose(
    board: &mut Board,
    looks: &mut Looks,
    pair: usize,
    round: Round,
    is_exact: bool,
    meter: &mut Meter,
) -> Result<Option<Vec<Argument>>, Stop> {
    let start = board.deductions.len();
    board.deduce(Why::Supposed, &[Known::placed(pair)]);
    for _ in 0..round.depth {
        meter.work(8 + if round.uses_sets { board.layout.lanes.len() as u64 } else { 0 })?;
        let goes_on = !board.is_broken
            && (board.place_single()
                || looks.deduce(board, meter)?
                || (round.uses_sets && hall::deduce(board, MAX_NESTED_SET)));
        if !goes_on {
            break;
        }
    }
    let is_older = |fact| board.cause(fact) < Some(start);
    let care = if is_exact { Care::Exact(looks, meter) } else { Care::Rough };
    let proof = board
        .is_broken
        .then(|| board.proof(board.deductions.len() - 1, is_older, |_, _| false, care))
        .transpose()?;
    board.undo(start);
    Ok(proof)
}

/// Removes one of `suspects` by the shortest chain that it finds, and tells whether it has. It gives up when the meter
/// has reached `deadline` steps.
pub(super) fn deduce(
    board: &mut Board,
    looks: &mut Looks,
    suspects: &[usize],
    deadline: u64,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    let depth = MIN_DEPTH.max(FIRST_ROUND / suspects.len().max(1));
    let started = meter.steps();
    let rounds = [(depth, false), (usize::MAX, false), (usize::MAX, true)]
        .map(|(depth, uses_sets)| Round { depth, uses_sets });
    for round in
        rounds.into_iter().filter(|round| !round.uses_sets || board.layout.families > 1).collect_vec()
    {
        let (mut best, mut is_shortest) = (None, true);
        for &pair in suspects {
            if meter.steps() > if best.is_some() { started + PATIENCE } else { deadline } {
                is_shortest = false;
                break;
            }
            if let Some(proof) = suppose(board, looks, pair, round, false, meter)? {
                // Of two chains that are as long, one that leaves a single leads on.
                let left =
                    board.layout.lanes_of[pair].iter().filter(|&&lane| board.layout.lanes[lane].is_exact);
                let rank = (length(&proof), left.map(|&lane| board.counts[lane]).min(), pair);
                if best.as_ref().is_none_or(|(least, _)| rank < *least) {
                    best = Some((rank, proof));
                }
            }
        }
        if let Some(((.., pair), rough)) = best {
            // A propagator that spares its effort may not take the same course again.
            let mut arguments = suppose(board, looks, pair, round, true, meter)?.unwrap_or(rough);
            if !matches!(arguments[0].why, Why::Supposed) {
                arguments.insert(
                    0,
                    Argument { why: Why::Supposed, facts: vec![Known::placed(pair)], premises: Vec::new() },
                );
            }
            let premises = arguments.iter().flat_map(|argument| &argument.premises).copied();
            let premises =
                premises.filter(|&fact| board.cause(fact).is_some()).sorted_unstable().dedup().collect();
            let others =
                board.layout.pairs_of(board.layout.pairs[pair].variable).filter(|&other| other != pair);
            let fact = others.exactly_one().map_or(Known::removed(pair), Known::placed);
            board.deduce(Why::Chain(Refutation { arguments, premises, is_shortest }.into()), &[fact]);
            return Ok(true);
        }
    }
    Ok(false)
}
