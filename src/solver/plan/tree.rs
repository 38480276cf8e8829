//! Builds the tree of a plan around its leaves.

use std::sync::Arc;

use super::{Leaf, Method, Plan, Rival, TURN};
use crate::compile::{Components, Palette};
use crate::model::{Model, Phase};
use crate::packed::Lockstep;
use crate::run::{Meter, Question, Restarts, Stop, VariableOrder};
use crate::solver::compiled::Compiled;
use crate::solver::options::SearchOptions;
use crate::solver::{Engine, Propagation, Solver};

/// The most solutions that are found in any order, for a count or to be sorted.
const MAX_FEW: usize = 64;
/// With no more variables than this, the batch counter does nearly all of a count by masks, and nothing is faster.
const MAX_SHALLOW_VARIABLES: usize = 32;
/// A model of at most this many variables and constraints is quickly made into a diagram.
const MAX_SMALL_ITEMS: u64 = 2000;

impl Plan {
    /// Only whether there are givens bears on it, unless [`depends_on_givens`](Self::depends_on_givens).
    pub fn new(solver: &Solver, question: Question, meter: &mut Meter) -> Result<Self, Stop> {
        let compiled = &*solver.compiled;
        let leaf = Arc::clone(compiled.leaf(question)?);
        if let Some((model, options, reason)) = rewritten(solver, question) {
            return Ok(Self::Rewritten { compiled: Arc::new(Compiled::derived(model, options)?), reason });
        }
        let is_about_all =
            matches!(question, Question::Count | Question::Tally | Question::Candidates | Question::Sample);
        if !is_about_all && question != Question::All {
            return Ok(Self::Search(leaf));
        }
        if question == Question::Count
            && let Some(fixed) = fixed_by_symmetries(solver, &leaf, meter)?
        {
            return Ok(Self::Burnside(fixed));
        }
        if is_about_all && let Some(components) = components(compiled) {
            return Ok(Self::Product(components));
        }
        if is_about_all && compiled.options.forces_diagram {
            return check_diagram(compiled).map(|()| Self::Diagram);
        }

        let needs_propagators = !matches!(leaf.leader(), Method::Cover { .. } | Method::Packed(_));
        let mut rivals = Vec::new();
        if question != Question::Candidates {
            rivals.extend(few(compiled, question, needs_propagators));
        }
        if is_about_all && compiled.options.is_automatic() {
            rivals.extend(diagram(compiled, question, &leaf));
            if question == Question::Sample && !compiled.is_projected && compiled.group.is_none() {
                rivals.push(Rival {
                    head_starts: [TURN / 8, 0],
                    share: 0.5,
                    ..Rival::outsider(Self::Rejection)
                });
            }
            if question != Question::Candidates {
                rivals.extend(other_counter(compiled, &leaf));
            }
        }
        let last = if question == Question::Candidates { Self::Probing(leaf) } else { Self::Search(leaf) };
        if rivals.is_empty() {
            return Ok(last);
        }
        rivals.push(Rival::outsider(last));
        Ok(Self::Race(rivals))
    }

    /// Whether other givens may need another plan.
    pub fn depends_on_givens(compiled: &Compiled) -> bool {
        compiled.group.as_ref().is_some_and(|group| group.interchangeable.is_some())
    }
}

/// An easier model with the same answer to `question`, the options for it, and why it is easier.
fn rewritten(solver: &Solver, question: Question) -> Option<(Model, SearchOptions, &'static str)> {
    let Compiled { model, options, .. } = &*solver.compiled;
    if question == Question::Probe {
        return None;
    }
    if question == Question::Best {
        if !options.is_automatic() || !solver.givens.is_empty() {
            return None;
        }
        let reason = "the values are interchangeable, so one solution of each class is enough";
        return Some((Palette::of(model)?.narrowed(), *options, reason));
    }
    if (options.engine, options.propagation) == (Engine::Auto, Propagation::Auto)
        && !options.ignore_symmetry
        && let Some(precedences) = solver.compiled.precedences(&solver.givens)
    {
        let mut least = Model { symmetries: Vec::new(), ..model.clone() };
        precedences.into_iter().for_each(|precedence| least.require(precedence));
        let reason = "in the least solution of a class, the values first appear in order";
        return Some((least, SearchOptions { up_to_symmetry: false, ..*options }, reason));
    }
    // One search lists all but the first few solutions, and a free one is the safer choice for that.
    if question == Question::Any && options.free_search && !model.phases.is_empty() {
        let free = Model { phases: Vec::new(), restarts: Restarts::Auto, ..model.clone() };
        return Some((free, *options, "a free listing leaves the model's own search out"));
    }
    None
}

/// The models for Burnside's lemma, if classes are wanted and the whole group is proved of the model.
fn fixed_by_symmetries(solver: &Solver, leaf: &Leaf, meter: &mut Meter) -> Result<Option<Vec<Model>>, Stop> {
    let compiled = &*solver.compiled;
    let Compiled { model, options, .. } = compiled;
    if !options.up_to_symmetry
        || options.ignore_symmetry
        || !model.has_symmetries()
        || !solver.givens.is_empty()
    {
        return Ok(None);
    }
    let fixed = match leaf.leader() {
        Method::Cover { .. } => {
            compiled.facts.cover.as_ref().and_then(|cover| cover.fixed_by_symmetries(model))
        }
        Method::Packed(_) => compiled.graph(meter)?.and_then(|graph| graph.fixed_by_symmetries(model)),
        _ => None,
    };
    Ok(fixed.map(|fixed| [model.clone()].into_iter().chain(fixed).collect()))
}

/// The components, if there are several and the count may be taken apart.
fn components(Compiled { model, options, .. }: &Compiled) -> Option<Components> {
    // Classes of symmetric solutions do not multiply, a search that can be traced must walk the tree that its trace
    // shows, and a user's own branching knows only the whole model.
    let is_indivisible = options.up_to_symmetry
        || options.engine == Engine::General
        || options.propagation.lookahead().is_some()
        || model.phases.iter().any(|phase| matches!(phase, Phase::Custom(_)));
    if is_indivisible { None } else { Components::of(model) }
}

/// A puzzle has one solution or a few. Learning soon proves that there are no more, where a count walks the whole tree.
fn few(compiled: &Compiled, question: Question, needs_propagators: bool) -> Option<Rival> {
    let leaf = Arc::new(Leaf::for_few(compiled)?);
    // Variables outside a projection may get other values than in an ordered listing, so it only refutes one.
    let most = if question == Question::All && compiled.is_projected { 0 } else { MAX_FEW };
    let rival = Rival { head_starts: [TURN / 8, 0], weight: 8, ..Rival::outsider(Plan::Few { leaf, most }) };
    // Masks alone walk a tree so fast that learning wins only where the walk is hopeless.
    Some(if needs_propagators {
        Rival { head_starts: [2 * TURN, 14 * TURN], share: 2.0, ..rival }
    } else {
        Rival { share: rival.share / 8.0, ..rival }
    })
}

/// Why no diagram can answer, if so.
fn check_diagram(compiled: &Compiled) -> Result<(), Stop> {
    if compiled.group.is_some() {
        return Err(Stop::Refused("the decision diagram cannot tell this model's symmetric solutions apart"));
    }
    if compiled.is_projected && !compiled.model.are_hidden_defined() {
        return Err(Stop::Refused(
            "the decision diagram needs an equation for each variable outside the projection",
        ));
    }
    Ok(())
}

/// Most models are too wide, which the diagram soon sees. One that is not beats any search by far.
fn diagram(compiled: &Compiled, question: Question, leaf: &Leaf) -> Option<Rival> {
    check_diagram(compiled).ok()?;
    let items = compiled.facts.items;
    // The packed engine finds out first whether a count is short, but for a tally or a sample it would then have far more to do.
    let looks_early = matches!(question, Question::Tally | Question::Sample)
        || (question == Question::Count && matches!(leaf.leader(), Method::General));
    let head_starts = [if looks_early && items <= MAX_SMALL_ITEMS { TURN / 4 } else { 0 }, 0];
    let shortest_turn = TURN / 4 + 64 * items;
    Some(Rival { head_starts, share: 1.0 / 48.0, weight: 4, shortest_turn, plan: Plan::Diagram })
}

/// A second engine for a count, where either may be the faster.
fn other_counter(compiled: &Compiled, leaf: &Leaf) -> Option<Rival> {
    let other = match leaf.leader() {
        Method::General if compiled.facts.may_pack => {
            Leaf::single(Method::Filtering(VariableOrder::Auto), Question::Count, "its tables fit the caches")
        }
        Method::Filtering(_) => Leaf::single(
            Method::General,
            Question::Count,
            "it chooses variables by the wider constraints too",
        ),
        Method::Packed(_) if compiled.model.variables.len() > MAX_SHALLOW_VARIABLES => {
            let reason = "it propagates further, and branches where it has met conflicts";
            let other = Leaf::single(Method::Filtering(VariableOrder::Auto), Question::Count, reason);
            return Some(Rival { head_starts: [0, 2 * TURN], ..Rival::outsider(Plan::Search(other.into())) });
        }
        _ => return None,
    };
    Some(Rival::outsider(Plan::Search(Arc::new(other))))
}

/// What tries to prove puzzles unique before any gets a plan, if the model and the options allow it.
pub fn lockstep(solver: &Solver) -> Option<&Lockstep> {
    let compiled = &*solver.compiled;
    let applies = compiled.options.is_automatic()
        && !compiled.options.up_to_symmetry
        && !compiled.is_projected
        && solver.run.limits.nodes.is_none();
    if applies { compiled.lockstep() } else { None }
}
