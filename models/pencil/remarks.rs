//! What a solver would remark on a step that a rule about the whole grid forces.

use ferz::{BoolVar, Cell, Fact, Hint, Links, Model, Reasoning, Variable};

/// The name of the rule of the bundled loop genres.
pub(super) const ONE_LOOP: &str = "the line is one loop";

/// Has a step that follows from the one rule with this name give `remark` as its reason.
fn reword(
    model: &mut Model,
    rule: &'static str,
    remark: impl Fn(&Hint) -> &'static str + Send + Sync + 'static,
) {
    model.reword_hints(move |hint| {
        if hint.reasoning == Reasoning::OneRule && hint.rules.first().is_some_and(|first| first == rule) {
            hint.reason = hint.reason.replacen(rule, remark(hint), 1);
        }
    });
}

pub(super) fn on_rules(model: &mut Model, remarks: &'static [(&'static str, &'static str)]) {
    remarks.iter().for_each(|&(rule, remark)| reword(model, rule, move |_| remark));
}

pub(super) fn on_loop(model: &mut Model, links: &Links) {
    let steps = Vec::from_iter(links.steps());
    reword(model, ONE_LOOP, move |hint| {
        loop_remark(&steps, hint).unwrap_or("otherwise the line could not be one loop")
    });
}

fn loop_remark(steps: &[(Cell, Cell, BoolVar)], hint: &Hint) -> Option<&'static str> {
    let link = hint.proof.last()?;
    // The ends of the step that a fact is about, and whether that is drawn.
    let read = |fact: &Fact| {
        let &(from, to, _) = steps.iter().find(|step| step.2.as_int() == fact.variable)?;
        Some(([from, to], fact.holds == (fact.value == 1)))
    };
    let (ends, is_drawn) = read(link.follows.first()?)?;
    let given = Vec::from_iter(link.given.iter().filter_map(read));
    let at = |point: Cell, is_drawn: bool| {
        given.iter().filter(move |step| step.0.contains(&point) && step.1 == is_drawn)
    };
    let is_local = ends.iter().any(|end| given.iter().all(|step| step.0.contains(end)));
    let mut reached = vec![ends[0]];
    while let Some(next) =
        at(reached[reached.len() - 1], true).flat_map(|step| step.0).find(|point| !reached.contains(point))
    {
        reached.push(next);
    }
    match (is_drawn, is_local, given.iter().filter(|step| step.1).count()) {
        (true, true, 1) => Some("the loop has no other way on from here"),
        (false, true, 0) => Some("a line here would be a dead end"),
        (false, true, 2) => Some("a line here would make the loop branch"),
        (false, false, _) if reached.contains(&ends[1]) => Some("this line would close the loop early"),
        _ => None,
    }
}
