//! Connectivity, loops, regions, covers and lines of sight.

use super::conditions::test_as_condition;
use super::*;

/// Edges between different nodes, which may repeat.
fn edges(case: &mut Case, nodes: usize, most: usize) -> Vec<(usize, usize)> {
    let count = if nodes < 2 { 0 } else { case.size(nodes.min(most)..=most) };
    let edge = |_| {
        let from = case.size(0..=nodes - 1);
        (from, (from + case.size(1..=2.min(nodes - 1))) % nodes)
    };
    (0..count).map(edge).collect()
}

/// Mostly a flag, and now and then a constant or a comparison.
fn choice(case: &mut Case) -> Expr {
    match case.size(0..=15) {
        0 => case.number(0..=1).into(),
        1 => case.plain_var(0..=2).ge(1).into(),
        _ => case.flag().into(),
    }
}

fn flags(case: &mut Case, count: usize) -> Vec<BoolVar> {
    (0..count).map(|_| case.flag()).collect()
}

fn chosen_edges(case: &mut Case) -> Vec<(usize, usize, Expr)> {
    let nodes = case.size(0..=7);
    edges(case, nodes, 10).into_iter().map(|(a, b)| (7 * a, 7 * b, choice(case))).collect()
}

fn test_both_ways(claim: Consistency, draw: impl Fn(&mut Case) -> Constraint) -> Result<(), Fault> {
    test(500, claim, &draw)?;
    test_as_condition(Consistency::None, draw)
}

#[test]
fn connected_nodes() -> Result<(), Fault> {
    test_both_ways(Consistency::Domain, |case| {
        let nodes = case.size(0..=9);
        connected(flags(case, nodes), edges(case, nodes, 11))
    })
}

#[test]
fn nodes_connected_by_chosen_edges() -> Result<(), Fault> {
    test_both_ways(Consistency::Domain, |case| {
        let nodes = case.size(0..=5);
        let edges = Vec::from_iter(edges(case, nodes, 6).into_iter().map(|(a, b)| (a, b, case.flag())));
        connected_by(flags(case, nodes), edges)
    })
}

#[test]
fn a_region_of_a_size() -> Result<(), Fault> {
    test_both_ways(Consistency::None, |case| {
        let nodes = case.size(0..=8);
        let terms: Vec<_> = (0..nodes).map(|_| choice(case)).collect();
        region(terms, edges(case, nodes, 10), case.var(0..=5))
    })
}

#[test]
fn loops() -> Result<(), Fault> {
    test_both_ways(Consistency::None, |case| single_loop(chosen_edges(case)))
}

#[test]
fn paths() -> Result<(), Fault> {
    test(400, Consistency::None, |case| single_path(chosen_edges(case)))
}

#[test]
fn loops_and_paths_on_a_grid() -> Result<(), Fault> {
    test(120, Consistency::None, |case| {
        let (height, width) = [(1, 1), (1, 4), (2, 2), (2, 4), (2, 5), (3, 3), (4, 2)][case.size(0..=6)];
        let line = case.model.links("line", height, width);
        let rule = if case.size(0..=2) == 0 {
            line.single_path((0, 0), (height - 1, width - 1))
        } else {
            line.single_loop()
        };
        if case.size(0..=3) == 0 { case.flag().implies(rule) } else { rule }
    })
}

#[test]
fn divisions_into_regions() -> Result<(), Fault> {
    test_both_ways(Consistency::None, |case| {
        let nodes = case.size(0..=5);
        let size = |case: &mut Case| {
            if case.size(0..=2) == 0 { case.var(0..=4).into() } else { Expr::from(case.number(1..=3)) }
        };
        let sizes: Vec<_> = (0..nodes).map(|_| size(case)).collect();
        regions(sizes, Vec::from_iter(edges(case, nodes, 5).into_iter().map(|(a, b)| (a, b, choice(case)))))
    })
}

#[test]
fn regions_of_equal_numbers() -> Result<(), Fault> {
    test(150, Consistency::None, |case| {
        let numbers = Grid::from_fn(2, 3, |_, _| case.plain_var(1..=4));
        numbers.region_sizes(|a, b| numbers[a].eq(numbers[b]))
    })
}

#[test]
fn exact_covers() -> Result<(), Fault> {
    test(400, Consistency::Forward, |case| {
        let option =
            |case: &mut Case| (case.flag(), Vec::from_iter((0..6).filter(|_| case.size(0..=2) == 0)));
        exact_cover(0..case.size(0..=4), Vec::from_iter((0..case.size(0..=9)).map(|_| option(case))))
    })
}

#[test]
fn lines_of_sight() -> Result<(), Fault> {
    test(400, Consistency::None, |case| {
        let length = case.size(0..=4);
        visible(case.vars(length, 1..=4)).eq(case.var(0..=4))
    })?;
    test_both_ways(Consistency::None, |case| {
        let length = case.size(0..=2);
        let heights = Vec::from_iter((0..length).map(|_| case.plain_var(1..=4) / case.plain_var(0..=2)));
        visible(heights).le(case.var(0..=2))
    })?;
    test(400, Consistency::Bounds, |case| {
        let length = case.size(0..=6);
        run_length(flags(case, length)).ge(case.plain_var(0..=6))
    })
}
