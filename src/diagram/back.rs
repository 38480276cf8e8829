//! The passes back through a finished diagram, for tallies and for samples.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::layer::{Edge, add, reserve};
use super::problem::Problem;
use super::program::Stage;
use super::sweep::{Sweep, Trace, Workspace, big};
use crate::run::{Meter, Stop};

/// Each of a stage's variables, with the position of the value that a tuple gives it.
fn choices<'a>(
    values: &'a [usize],
    stage: &'a Stage,
    mut tuple: u32,
) -> impl Iterator<Item = (usize, usize)> + 'a {
    stage.variables.iter().rev().map(move |&variable| {
        let choice = tuple as usize % values[variable];
        tuple /= values[variable] as u32;
        (variable, choice)
    })
}

fn sizes(problem: &Problem) -> Vec<usize> {
    problem.values.iter().map(|values| values.len()).collect()
}

/// Adds a product to a total that is known to have room for it.
#[inline(always)]
fn add_product(total: &mut [u64], left: &[u64], right: &[u64]) {
    for (shift, &factor) in left.iter().enumerate().take(total.len()) {
        let mut carry = 0;
        let mut limbs = total[shift..].iter_mut();
        for (&other, limb) in right.iter().zip(&mut limbs) {
            let sum = u128::from(*limb) + u128::from(factor) * u128::from(other) + carry;
            *limb = sum as u64;
            carry = sum >> 64;
        }
        while let (1.., Some(limb)) = (carry, limbs.next()) {
            let sum = u128::from(*limb) + carry;
            *limb = sum as u64;
            carry = sum >> 64;
        }
    }
}

/// For each variable, how many solutions have each of its values. The solutions through an edge are the paths to its
/// parent times the paths on from its child.
pub(super) fn tally(
    sweep: Sweep,
    workspace: &mut Workspace,
    meter: &mut Meter,
) -> Result<Vec<Vec<BigUint>>, Stop> {
    let count = sweep.count();
    let total_limbs = count.bits().div_ceil(64) as usize;
    let sizes = sizes(&workspace.problem);
    let program = sweep.program.clone();
    let mut tallies = Vec::from_iter(
        sizes.iter().map(|&size| vec![if size == 1 { count.clone() } else { BigUint::ZERO }; size]),
    );
    // The paths on from each state of the layer after the stage.
    let mut onward = vec![1];
    let mut limbs = 1;
    sweep.go_back(workspace, meter, |trace, meter| {
        let has_room = onward.chunks(limbs).all(|paths| paths[limbs - 1] >> 32 == 0);
        let own_limbs = total_limbs.min(limbs + usize::from(!has_room));
        let mut own = Vec::new();
        reserve(&mut own, trace.counts.len() / trace.limbs * own_limbs)?;
        own.resize(trace.counts.len() / trace.limbs * own_limbs, 0);
        let mut through = FxHashMap::<u32, Vec<u64>>::default();
        for edges in trace.edges.chunks(1 << 12) {
            meter.work(edges.len() as u64 / 2)?;
            for &Edge { parent, child, tuple } in edges {
                let paths = &onward[child as usize * limbs..][..limbs];
                add(&mut own[parent as usize * own_limbs..][..own_limbs], paths);
                let total = through.entry(tuple).or_insert_with(|| vec![0; total_limbs]);
                add_product(total, &trace.counts[parent as usize * trace.limbs..][..trace.limbs], paths);
            }
        }
        for (tuple, solutions) in through {
            let solutions = big(&solutions);
            for (variable, choice) in
                choices(&sizes, &program.stages[trace.stage], tuple).filter(|own| sizes[own.0] > 1)
            {
                tallies[variable][choice] += &solutions;
            }
        }
        onward = own;
        limbs = own_limbs;
        Ok(())
    })?;
    Ok(tallies)
}

/// The solution of each of `ranks`, as values of the first `variables`. Each rank below the count has a solution of its
/// own: among the paths to a state, those through its first edge come first, then those through its second, and so on.
pub(super) fn unrank(
    sweep: Sweep,
    ranks: Vec<BigUint>,
    variables: usize,
    workspace: &mut Workspace,
    meter: &mut Meter,
) -> Result<Vec<Box<[i64]>>, Stop> {
    let values = workspace.problem.values.clone();
    let sizes = sizes(&workspace.problem);
    let program = sweep.program.clone();
    let mut solutions = vec![Box::from_iter(values[..variables].iter().map(|values| values[0])); ranks.len()];
    // For each state that some draws have reached: their ranks among the paths to it, and their numbers.
    let mut walkers = BTreeMap::from([(0, Vec::from_iter(ranks.into_iter().zip(0..)))]);
    sweep.go_back(workspace, meter, |trace: &Trace, meter| {
        meter.work((trace.edges.len() / 8 + solutions.len()) as u64)?;
        let mut is_reached = fixedbitset::FixedBitSet::with_capacity(trace.children);
        is_reached.extend(walkers.keys().map(|&state| state as usize));
        // Each state's draws from the highest rank down, and the paths through its edges so far.
        let mut waiting = FxHashMap::default();
        for (state, mut draws) in std::mem::take(&mut walkers) {
            draws.sort_unstable_by(|one: &(BigUint, usize), other| other.cmp(one));
            waiting.insert(state, (draws, BigUint::ZERO));
        }
        for edge in trace.edges.iter().filter(|edge| is_reached[edge.child as usize]) {
            let (draws, passed) = waiting.get_mut(&edge.child).expect("the state has been reached");
            let end = &*passed + big(&trace.counts[edge.parent as usize * trace.limbs..][..trace.limbs]);
            while let Some((rank, number)) = draws.pop_if(|draw| draw.0 < end) {
                for (variable, choice) in choices(&sizes, &program.stages[trace.stage], edge.tuple) {
                    if let Some(value) = solutions[number].get_mut(variable) {
                        *value = values[variable][choice];
                    }
                }
                walkers.entry(edge.parent).or_default().push((rank - &*passed, number));
            }
            *passed = end;
        }
        Ok(())
    })?;
    Ok(solutions)
}
