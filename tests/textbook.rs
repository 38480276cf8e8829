//! AC-3 arc by arc, propagation alone, ties between variables, clause learning, and the size of pages.

mod common;

use std::collections::VecDeque;

use common::{ferz, ferz_with_input, scratch, seeds};
use fastrand::Rng;
use ferz::models::queens::Queens;
use ferz::study::*;
use ferz::*;

/// For each constrained pair of variables, the pairs of values that it allows.
type Relations = Vec<(usize, usize, Vec<[i64; 2]>)>;

fn binary_problem(seed: u64) -> (Model, Vec<Vec<i64>>, Relations) {
    let (mut random, mut model, mut relations) = (Rng::with_seed(seed), Model::new(), Relations::new());
    let domains = Vec::from_iter((0..random.usize(2..7)).map(|_| Vec::from_iter(0..random.i64(2..5))));
    let x = Vec::from_iter(
        domains.iter().enumerate().map(|(index, domain)| model.int_var(index.to_string(), domain.clone())),
    );
    for (a, b) in (0..x.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
        if random.bool() {
            let allowed =
                Vec::from_iter((0..16).map(|pair| [pair / 4, pair % 4]).filter(|_| random.u8(..5) < 3));
            model.require(table([x[a], x[b]], &allowed));
            relations.push((a, b, allowed));
        }
    }
    (model, domains, relations)
}

/// The values of `variable` that have no support in `other`.
fn unsupported(domains: &[Vec<i64>], relations: &Relations, (variable, other): (usize, usize)) -> Vec<i64> {
    let allowed = &relations
        .iter()
        .find(|relation| (relation.0, relation.1) == (variable.min(other), variable.max(other)))
        .unwrap()
        .2;
    let pair = |own, partner| if variable < other { [own, partner] } else { [partner, own] };
    domains[variable]
        .iter()
        .copied()
        .filter(|&own| !domains[other].iter().any(|&partner| allowed.contains(&pair(own, partner))))
        .collect()
}

#[test]
fn the_arcs_of_a_trace_are_a_run_of_ac3() {
    let (mut idle, mut requeued) = (0, 0);
    for seed in seeds(500) {
        let (model, mut domains, relations) = binary_problem(seed);
        let solver = model.solver().unwrap();
        let root = trace_arcs(&solver, Goal::one()).unwrap().next().unwrap();
        let numbered =
            |arc: &(String, String)| (arc.0.parse::<usize>().unwrap(), arc.1.parse::<usize>().unwrap());
        let mut queue = VecDeque::from_iter(root.queue.iter().map(numbered));
        let arcs = Vec::from_iter(relations.iter().flat_map(|&(a, b, _)| [(a, b), (b, a)]));
        assert!(queue.len() == arcs.len() && arcs.iter().all(|arc| queue.contains(arc)), "seed {seed}");
        for revision in &root.revisions {
            let arc = queue.pop_front().unwrap();
            assert_eq!(
                numbered(&(revision.variable.clone().unwrap(), revision.against.clone().unwrap())),
                arc
            );
            let gone = unsupported(&domains, &relations, arc);
            assert_eq!(
                Vec::from_iter(revision.removals.iter().flat_map(|removal| removal.values.values())),
                gone,
                "seed {seed}"
            );
            domains[arc.0].retain(|value| !gone.contains(value));
            let is_due = |next: &&(usize, usize)| {
                next.1 == arc.0 && !gone.is_empty() && !domains[arc.0].is_empty() && !queue.contains(next)
            };
            let mut due = Vec::from_iter(arcs.iter().filter(is_due).copied());
            due.sort_unstable();
            assert_eq!(Vec::from_iter(revision.queued.iter().map(numbered)), due, "seed {seed}");
            (idle, requeued) = (idle + usize::from(gone.is_empty()), requeued + due.len());
            queue.extend(due);
        }
        let is_wiped_out = domains.iter().any(Vec::is_empty);
        assert!(is_wiped_out || queue.is_empty());
        for propagation in [Propagation::Arc, Propagation::Auto] {
            let left = model
                .solver_with(Options::new().propagation(propagation))
                .unwrap()
                .propagated()
                .unwrap()
                .finished()
                .unwrap();
            let left =
                left.map(|left| Vec::from_iter(left.iter().map(|left| Vec::from_iter(left.1.values()))));
            assert_eq!(left, (!is_wiped_out).then(|| domains.clone()), "seed {seed}");
        }
        let mut whole = trace_arcs(&solver, Goal::all()).unwrap();
        let (checks, plain) = (
            whole.by_ref().map(|step| step.checks).sum(),
            compare(&solver, Goal::all(), &[Strategy::new(Propagation::Arc)]).unwrap().remove(0).stats,
        );
        assert_eq!((whole.outcome().unwrap().stats.nodes, Some(checks)), (plain.nodes, plain.checks));
    }
    assert!(idle > 500 && requeued > 100);
}

#[test]
fn propagation_alone_prints_what_is_left() {
    let left = |flags: &str, text: &str| ferz_with_input(&format!("csp - --propagate-only {flags}"), text);
    let chain = "A, B, C in 1..5\nA < B\nB < C\nD in {red, blue}\nD != red\nmaximise A";
    assert_eq!(
        left("--propagation ac3", chain).out,
        "A in {1, 2, 3}\nB in {2, 3, 4}\nC in {3, 4, 5}\nD in {blue}\n"
    );
    assert!(left("--propagation forward", chain).out.starts_with("A in {1, 2, 3, 4, 5}\n"));
    assert_eq!(
        left("--format json", chain).out,
        "{\"A\":[1,2,3],\"B\":[2,3,4],\"C\":[3,4,5],\"D\":[\"blue\"]}\n"
    );
    assert_eq!(left("", "A in 1..1000000000\nA != 2").out, "A in {1, 3..1000000000}\n");
    // Arc consistency alone misses the first, and the propagators alone miss the second.
    assert_eq!(
        left("", "A, B in 1..2\nC in 1..3\nall_different(A, B, C)\nD in 1..5\nC * D = D + 4 or C + D = 11")
            .out,
        "A in {1, 2}\nB in {1, 2}\nC in {3}\nD in {2}\n"
    );
    let none = left("", "A, B in 1..2\nA < B\nB < A");
    assert_eq!((none.status, &*none.out, &*none.err), (0, "", "no solution\n"));
    assert!(
        ferz("sudoku 2..1.....32..... --propagate-only")
            .out
            .starts_with("cell[0,0] in {2}\ncell[0,1] in {4}\n")
    );
    for words in [
        "queens 4 --propagate-only --count",
        "trace queens 4 --propagate-only",
        "trace queens 4 --arcs --propagation forward",
        "compare queens 4 --arcs",
    ] {
        assert_eq!(ferz(words).status, 2, "{words}");
    }
}

#[test]
fn a_later_order_breaks_the_ties_of_an_earlier_one() {
    let text = "hub in 1..4\nleaf, busy in 1..3\nx, y, z in 1..5\nbusy != x\nbusy != y\nleaf != hub\nhub != x\nhub != y\nhub != z";
    for propagation in ["none", "forward", "ac3", "domain", "auto"] {
        let first = |orders: &str| {
            let run = ferz_with_input(
                &format!("trace csp - --propagation {propagation} --variable {orders}"),
                text,
            );
            run.out
                .lines()
                .nth(1)
                .unwrap_or_else(|| panic!("{}", run.err))
                .split(' ')
                .nth(1)
                .unwrap()
                .to_owned()
        };
        let orders = [
            "mrv",
            "smallest,degree",
            "degree,smallest",
            "smallest,input,degree",
            "smallest,lowest-min,degree",
        ];
        assert_eq!(orders.map(first), ["leaf", "busy", "hub", "leaf", "busy"], "{propagation}");
    }
    assert_eq!(ferz("queens 7 --count --variable smallest,degree --value lcv").out, "40\n");
    assert!(
        ferz("compare queens 5 --variable mrv,degree")
            .out
            .contains("forward checking, smallest first, then degree")
    );
}

#[test]
fn clause_learning_counts_across_its_restarts() {
    // Eleven queens take enough conflicts for the learned clauses to be thinned out.
    let solver = Queens::new(11).model.solver_with(Options::new().engine(Engine::Learning)).unwrap();
    let mut steps = trace(&solver, Goal::count()).unwrap();
    assert!(
        steps.by_ref().filter(|step| step.depth > 0 && step.decision.is_none() && !step.jumped).count() > 0
    );
    assert_eq!(steps.outcome().unwrap().stats.solutions, 2680);
}

#[test]
fn clause_learning_jumps_over_what_has_no_part_in_a_failure() {
    let text = "first, idle, spare in 1..2\nx, y, z in 1..3\nfirst = 1 -> x != 3 and y != 3 and z != 3\nx != y\ny != z\nx != z";
    let words = ferz_with_input("trace csp - --engine learning", text).out;
    assert!(
        words.contains("try spare = 1\n")
            && words.contains("jump back to first = 1\n")
            && words.ends_with("solution\n"),
        "{words}"
    );
    assert!(!words.contains("idle !=") && words.contains("learn the nogood {"), "{words}");
}

#[test]
fn a_page_stays_under_three_megabytes() {
    let page = scratch("large.html");
    let sudoku = format!("sudoku {}", ".".repeat(625));
    for model in ["queens 12 --all", &sudoku] {
        let run = ferz(&format!("explore {model} --output {}", page.display()));
        assert_eq!(run.status, 0, "{model}: {}", run.err);
        assert!(std::fs::metadata(&page).unwrap().len() < 3_000_000, "{model}");
    }
}

#[test]
fn titles_and_axes_name_the_problem_and_no_folder() {
    let file = format!("{}/examples/csp/australia.csp", env!("CARGO_MANIFEST_DIR"));
    let page = ferz(&format!("explore csp {file} --all")).out;
    assert!(page.contains("<title>Csp australia ·") && !page.contains("examples/csp"));
    let plot = scratch("sweep").with_extension("svg");
    for (sweep, title, axis) in [
        ("queens 4..6", "Queens", "number of queens"),
        ("random 6 --tightness 0.1..0.2", "Random 6", "tightness"),
    ] {
        ferz(&format!("compare {sweep} --output {}", plot.display()));
        let svg = std::fs::read_to_string(&plot).unwrap();
        assert!(
            svg.contains(&format!("<title>{title}</title>")) && svg.contains(&format!(">{axis}</text>")),
            "{svg}"
        );
        let markers = std::collections::BTreeSet::from_iter(
            svg.split("' d='").skip(1).map(|rest| rest.split('\'').next()),
        );
        assert_eq!(markers.len(), 10);
    }
}
