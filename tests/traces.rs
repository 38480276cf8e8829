//! All that a trace shows, against brute force under the conditions that it states.

mod common;
mod draw;

use std::collections::HashMap;

use draw::Draw;
use fastrand::Rng;
use ferz::study::{Ending, Goal, Step, trace, trace_arcs};
use ferz::*;

/// One way to give each variable a value, and what the model makes of it.
struct Tuple {
    values: Vec<i64>,
    /// Whether it keeps each rule, by the rule's name. The givens count as one.
    keeps: HashMap<String, bool>,
    score: Option<i64>,
}

fn variable(name: &str) -> usize {
    name.trim_matches(['x', '[', ']']).parse().unwrap()
}

impl Tuple {
    /// Whether a decision, a bound or a condition of a nogood holds.
    fn obeys(&self, condition: &str) -> bool {
        if let Some((name, set)) = condition.split_once(" in {") {
            let value = self.values[variable(name)];
            return set.trim_end_matches('}').split(", ").any(|part| {
                let (low, high) = part.split_once("..").unwrap_or((part, part));
                (low.parse().unwrap()..=high.trim_start_matches('=').parse().unwrap()).contains(&value)
            });
        }
        let words: Vec<&str> = condition.rsplitn(3, ' ').collect();
        let number: i64 = words[0].parse().unwrap();
        match words[1] {
            "<" => self.score.is_some_and(|score| score < number),
            ">" => self.score.is_some_and(|score| score > number),
            "=" => self.values[variable(words[2])] == number,
            "!=" => self.values[variable(words[2])] != number,
            "<=" => self.values[variable(words[2])] <= number,
            ">=" => self.values[variable(words[2])] >= number,
            _ => panic!("{condition}"),
        }
    }
}

/// Follows a trace with the tuples that it has not ruled out, and counts the claims of each kind.
fn verify(steps: &[Step], tuples: &[Tuple], optimises: bool, seen: &mut HashMap<&str, u32>, case: &str) {
    let has_score = |tuple: &Tuple| !optimises || tuple.score.is_some();
    let is_solution = |tuple: &Tuple| tuple.keeps.values().all(|&kept| kept) && has_score(tuple);
    let mut path: Vec<Vec<&Tuple>> = vec![tuples.iter().collect()];
    let mut learned: &[String] = &[];
    let mut best = None;
    for step in steps {
        let text = step.to_string();
        let place = format!("{case}, node {}:\n{text}", step.node);
        let bound = step.bound.as_deref();
        assert_eq!(bound.map(|bound| bound.rsplit(' ').next().unwrap().parse().unwrap()), best, "{place}");
        let beats = |tuple: &Tuple| bound.is_none_or(|bound| tuple.obeys(bound));
        let mut assert_excludes = |rule: &Option<String>, tuples: &[&Tuple]| {
            let allows = |tuple: &&Tuple| match rule.as_deref() {
                None => is_solution(tuple) && beats(tuple),
                Some("the objective") => has_score(tuple) && beats(tuple),
                Some("the nogood") => beats(tuple) && !learned.iter().all(|condition| tuple.obeys(condition)),
                Some(rule) => tuple.keeps[rule],
            };
            assert_eq!(
                tuples.iter().copied().find(allows).map(|tuple| &tuple.values),
                None,
                "{rule:?}, {place}"
            );
            let kinds = ["the objective", "the nogood", "a given", "rule"];
            let kind =
                kinds.into_iter().find(|&kind| rule.as_ref().is_some_and(|rule| rule.starts_with(kind)));
            *seen.entry(kind.unwrap_or("no single rule")).or_default() += 1;
        };
        for line in
            text.lines().filter(|line| line.contains("(propagation") || line.contains("(the objective"))
        {
            assert!(line.contains(bound.unwrap_or_default()), "{place}");
        }

        path.truncate(step.depth + 1);
        let mut left = path[step.depth].clone();
        left.retain(|tuple| step.decision.iter().all(|decision| tuple.obeys(decision)));
        for removal in &step.removals {
            let is_removed =
                |tuple: &&Tuple| removal.values.contains(tuple.values[variable(&removal.variable)]);
            let (removed, kept): (Vec<_>, _) = left.into_iter().partition(is_removed);
            assert_excludes(&removal.constraint, &removed);
            left = kept;
        }
        if step.jumped && step.decision.is_none() {
            let first = step.removals.first().and_then(|removal| removal.constraint.as_deref());
            assert_eq!(first, Some("the nogood"), "{place}");
        }
        match &step.ending {
            Ending::Failure { emptied: Some(_), .. } => assert!(left.is_empty(), "{place}"),
            Ending::Failure { constraint, .. } => assert_excludes(constraint, &left),
            Ending::Solution => {
                assert!(matches!(left[..], [only] if is_solution(only) && beats(only)), "{place}");
                best = left[0].score.filter(|_| optimises);
            }
            _ => {}
        }
        if let Some(nogood) = &step.nogood {
            let has_all = |tuple: &Tuple| nogood.iter().all(|condition| tuple.obeys(condition));
            assert!(!tuples.iter().any(|tuple| is_solution(tuple) && has_all(tuple)), "{place}");
            *seen.entry(if bound.is_some() { "nogood under a bound" } else { "nogood" }).or_default() += 1;
            learned = nogood;
        }
        path.push(left);
    }
}

#[test]
fn nothing_that_a_trace_shows_is_false() {
    let mut seen = HashMap::new();
    for seed in common::seeds(400) {
        let mut random = Rng::with_seed(seed);
        let mut model = Model::new();
        let x = model.int_vars("x", random.usize(3..=5), 0..=3);
        let everything =
            model.solver_with(Options::new().propagation(Propagation::None)).unwrap().solutions();
        let everything: Vec<Solution> = everything.collect();
        let mut draw = Draw { random: random.fork(), variables: x.clone(), distant: x.clone() };

        // Rules and an objective that use one expression share its inner variable.
        let shared = abs(x[0] - x[2]) + x[1];
        let mut rules = Vec::new();
        while rules.len() < 2 + seed as usize % 6 {
            let rule = match random.u8(..8) {
                0 => shared.le(draw.term() + 2),
                1 => (&shared * x[2]).ne(draw.term()),
                2 => draw.term().eq(1).implies(x[0].eq(random.i64(0..2)).or(draw.term().eq(2))),
                _ => draw.constraint(1),
            };
            let mut alone = model.clone();
            alone.require(rule.clone());
            if alone.solver().is_ok()
                && everything.iter().filter(|tuple| rule.check(tuple)).count() * 4 > everything.len()
            {
                rules.push(rule.named(format!("rule {}", rules.len())));
            }
        }
        rules.iter().for_each(|rule| model.require(rule.clone()));
        let objective = match random.u8(..4) {
            0 => x[1].into(),
            1 => &shared - x[2],
            2 => sum(&x) / (x[1] - 1),
            _ => weighted_sum(x.iter().map(|&variable| ([-2, 1, 3][random.usize(..3)], variable))),
        };
        let optimises = random.bool();
        if random.bool() {
            model.maximise(&objective)
        } else {
            model.minimise(&objective)
        }
        if random.bool() {
            model.restart(Restarts::Luby(1));
        }
        let givens =
            Vec::from_iter((0..random.usize(..3) / 2).map(|_| (x[random.usize(..3)], random.i64(0..=3))));

        let tuples = Vec::from_iter(everything.iter().map(|tuple| {
            let named =
                rules.iter().enumerate().map(|(index, rule)| (format!("rule {index}"), rule.check(tuple)));
            let is_given = givens.iter().all(|&(variable, value)| tuple.value(variable) == value);
            Tuple {
                values: tuple.values(&x),
                keeps: named.chain([("a given".into(), is_given)]).collect(),
                score: objective.gt(-100).check(tuple).then(|| tuple.value(&objective)),
            }
        }));
        let goal = if optimises { Goal::one() } else { [Goal::all(), Goal::count()][random.usize(..2)] };
        let value = [ValueOrder::Auto, ValueOrder::Max, ValueOrder::UpperHalf][random.usize(..3)];
        let textbook = |propagation| Options::new().propagation(propagation).value(value);
        let searches = [
            Options::new().engine(Engine::Learning),
            Options::new().engine(Engine::General).value(value),
            Options::new().propagation(Propagation::Domain),
            textbook(Propagation::None).backjump(random.bool()),
            textbook(Propagation::Forward).backjump(random.bool()),
            textbook(Propagation::Arc),
        ];
        for (search, options) in searches.into_iter().enumerate() {
            let solver = model.solver_with(options.node_limit(300)).unwrap().given(&givens).unwrap();
            let steps = if search == 5 { trace_arcs(&solver, goal) } else { trace(&solver, goal) };
            let steps: Vec<Step> = steps.unwrap().collect();
            verify(&steps, &tuples, optimises, &mut seen, &format!("seed {seed}, search {search}"));
        }
    }
    assert!(seen.len() == 7 && seen.values().all(|&claims| claims > 50), "{seen:?}");
}

#[test]
fn a_nogood_names_the_bound_that_it_was_learned_under() {
    let text = "A, B, C in 1..4\nall_different(A, B, C)\nmaximise A + B + C";
    let words = common::ferz_with_input("trace csp - --engine learning", text).out;
    assert!(words.contains("from now on, A + B + C > 6\n"), "{words}");
    assert!(words.contains("A <= 2, A + B + C > ") && !words.contains("{A <= 2}"), "{words}");
}
