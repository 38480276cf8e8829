//! Chooses the engines that search at a leaf of a plan.

use super::members::{Member, TURN, Trend, with_learning};
use crate::compile::Census;
use crate::learning::Role;
use crate::local::Budget;
use crate::model::Phase;
use crate::run::{Question, Stop, ValueOrder, VariableOrder};
use crate::search::{Heuristics, Lookahead, Network};
use crate::solver::compiled::Compiled;
use crate::solver::options::SearchOptions;
use crate::solver::{Engine, Propagation};

/// A model with fewer variables is left to complete search.
const MIN_LOCAL_VARIABLES: usize = 32;
/// With more variables the filters take so long to build that the general engine has a short turn first.
const MAX_FILTERED_FIRST: usize = 128;
const NAMED: &str = "the options name it";

/// One way to search.
#[derive(Clone, Copy)]
pub(crate) enum Method {
    General,
    Packed(VariableOrder),
    /// The packed engine with filters for the wider constraints, and branching by past conflicts.
    Filtering(VariableOrder),
    /// The packed engine's search of an exact cover.
    Cover {
        is_ordered: bool,
    },
    Textbook(Lookahead),
    /// Forward checking by weighted degree, which evaluates a formula where the general engine propagates it.
    Evaluating,
    /// Min-conflicts, which never gives up if a complete search runs beside it.
    Local {
        may_give_up: bool,
    },
    Learning(Role),
    /// Clause learning in the textbooks' manner, which can be watched.
    PlainLearning,
    /// Propagation with no search, where that fits in memory. It counts the variables that have one value.
    RootOnly {
        fixed: usize,
    },
}

impl Method {
    /// For a search that is one tree, and can be watched.
    pub fn watched(options: &SearchOptions) -> Self {
        match options.propagation.lookahead() {
            Some(lookahead) => Self::Textbook(lookahead),
            None if (options.engine, options.propagation) == (Engine::Learning, Propagation::Auto) => {
                Self::PlainLearning
            }
            None => Self::General,
        }
    }

    /// What the statistics call its engine.
    pub fn engine(self) -> &'static str {
        match self {
            Self::General | Self::Textbook(_) | Self::Evaluating | Self::RootOnly { .. } => "general",
            Self::Packed(_) | Self::Filtering(_) | Self::Cover { .. } => "packed",
            Self::Local { .. } => "local",
            Self::Learning(_) | Self::PlainLearning => "learning",
        }
    }
}

/// The methods that take turns at a question, and why.
pub(crate) struct Leaf {
    pub members: Vec<Member>,
    pub question: Question,
    pub reason: String,
}

impl Leaf {
    pub fn single(method: Method, question: Question, reason: &str) -> Self {
        Self { members: vec![method.into()], question, reason: reason.into() }
    }

    /// It fails if no engine that the options allow can answer the question.
    pub fn new(compiled: &Compiled, question: Question) -> Result<Self, Stop> {
        Self::under(compiled, &compiled.options, question)
    }

    /// For all the solutions in any order, if learning can have a part in that.
    pub(super) fn for_few(compiled: &Compiled) -> Option<Self> {
        let leaf =
            Self::under(compiled, &SearchOptions { free_search: true, ..compiled.options }, Question::Unique);
        leaf.ok().filter(Self::learns)
    }

    /// For whether a model has a solution, if that is all that it is ever asked. The packed engine's tables would cost
    /// more to build than most such searches take.
    pub fn for_one_probe(compiled: &Compiled) -> Self {
        let members = with_learning(&compiled.model, &compiled.options, Question::Probe, None);
        Self { members, question: Question::Probe, reason: String::new() }
    }

    /// For many probes of a model whose rules each have a switch, since what is learned then serves them all.
    pub fn for_switches() -> Self {
        Self::single(Method::Learning(Role::Assuming), Question::Probe, "")
    }

    fn under(compiled: &Compiled, options: &SearchOptions, question: Question) -> Result<Self, Stop> {
        if options.engine == Engine::Local {
            return match question {
                Question::One | Question::Any | Question::Probe | Question::Random => {
                    Ok(Self::single(Method::Local { may_give_up: true }, question, NAMED))
                }
                _ => Err(Stop::Refused(
                    "the local engine only finds one solution: it cannot count, list or prove uniqueness",
                )),
            };
        }
        let searched = match question {
            // A search for a second solution is the beginning of a listing.
            Question::Unique => Question::Any,
            Question::Tally | Question::Sample => Question::Count,
            Question::Candidates => Question::Probe,
            _ => question,
        };
        let choice = Choice {
            compiled,
            options,
            question: searched,
            seeks_candidates: question == Question::Candidates,
        };
        if let Some(leaf) = choice.cover().or_else(|| choice.local()) {
            return Ok(leaf);
        }
        if question == Question::Any
            && let Some(leaf) = choice.evaluating()
        {
            return Ok(leaf);
        }
        compiled.facts.check_size().map_err(|_| Stop::TooLarge)?;
        Ok(choice.complete())
    }

    /// The method that goes first.
    pub fn leader(&self) -> Method {
        self.members[0].method
    }

    pub fn learns(&self) -> bool {
        self.members.iter().any(|member| matches!(member.method, Method::Learning(_)))
    }

    pub(super) fn engines(&self) -> String {
        let mut engines: Vec<_> = self.members.iter().map(|member| member.method.engine()).collect();
        engines.dedup();
        engines.join(" in turns with ")
    }
}

/// What a leaf is chosen from.
struct Choice<'a> {
    compiled: &'a Compiled,
    options: &'a SearchOptions,
    question: Question,
    seeks_candidates: bool,
}

impl Choice<'_> {
    fn leaf(&self, members: Vec<Member>, reason: &str) -> Leaf {
        Leaf { members, question: self.question, reason: reason.into() }
    }

    fn with_learning(&self, leader: Option<Member>) -> Vec<Member> {
        with_learning(&self.compiled.model, self.options, self.question, leader)
    }

    /// Whether the model says how its solutions are to be found.
    fn has_own_search(&self) -> bool {
        let model = &self.compiled.model;
        !self.options.free_search && !model.phases.is_empty() || !model.start.is_empty()
    }

    fn cover(&self) -> Option<Leaf> {
        self.compiled.facts.cover.as_ref()?;
        let cover = Member::from(Method::Cover { is_ordered: self.question == Question::All });
        let members = match self.question {
            Question::Count | Question::All => vec![cover],
            Question::Best | Question::Random => return None,
            _ if self.has_own_search() => return None,
            _ if self.options.engine == Engine::Packed => vec![cover],
            _ => self.with_learning(Some(cover)),
        };
        Some(self.leaf(members, "the model is an exact cover"))
    }

    fn local(&self) -> Option<Leaf> {
        let Compiled { model, facts, .. } = self.compiled;
        let is_open = self.question == Question::One
            && self.options.is_automatic()
            && !self.options.up_to_symmetry
            && !self.has_own_search()
            && model.variables.len() >= MIN_LOCAL_VARIABLES
            && self.packed_order().is_err();
        if !is_open {
            return None;
        }
        let census = Census::of(model);
        let local = |may_give_up| Member {
            first_turn: Budget::BRIEF.steps(census.size),
            turn: TURN / 4,
            ..Method::Local { may_give_up }.into()
        };
        if facts.check_size().is_err() {
            let members = vec![local(true), Method::RootOnly { fixed: census.fixed }.into()];
            return Some(self.leaf(members, "a complete search would not fit in memory"));
        }
        if !census.is_incremental {
            return None;
        }
        let members = [local(false)].into_iter().chain(self.with_learning(None)).collect();
        Some(self.leaf(members, "the model is large, and a move changes each of its constraints cheaply"))
    }

    fn evaluating(&self) -> Option<Leaf> {
        let Compiled { model, is_projected, .. } = self.compiled;
        let applies = self.options.is_automatic()
            && !self.has_own_search()
            && !is_projected
            && self.packed_order().is_err()
            && model.has_small_formulas()
            && Network::pairs_of(model).is_ok();
        let leader = Member { first_turn: 2 * TURN, turn: TURN / 4, ..Method::Evaluating.into() };
        let reason = "formulas on a few small domains are evaluated sooner than they are propagated";
        applies.then(|| self.leaf(self.with_learning(Some(leader)), reason))
    }

    fn complete(&self) -> Leaf {
        let single = |method, reason| Leaf::single(method, self.question, reason);
        if let Some(lookahead) = self.options.propagation.lookahead() {
            return single(Method::Textbook(lookahead), "the options name a textbook strategy");
        }
        match (self.options.engine, self.packed_order()) {
            (Engine::General, _) => single(Method::General, NAMED),
            (Engine::Learning, _) => {
                let mut members = self.with_learning(None);
                members.retain(|member| matches!(member.method, Method::Learning(_)));
                if members.is_empty() {
                    return single(
                        Method::General,
                        "the learning search does not count, list in order or draw at random",
                    );
                }
                self.leaf(members, NAMED)
            }
            (_, Err(reason)) => {
                self.leaf(self.with_learning(None), &format!("the packed engine does not apply, as {reason}"))
            }
            (Engine::Packed, Ok(order)) => single(self.packed(order), NAMED),
            (_, Ok(VariableOrder::Auto)) if self.wants_any() => {
                let reason = "the domains are small and most constraints pairwise, but packed search cannot undo a bad \
                              early choice";
                self.leaf(self.packed_first(), reason)
            }
            (_, Ok(order)) => {
                single(self.packed(order), "the domains are small and most constraints pairwise")
            }
        }
    }

    fn packed(&self, order: VariableOrder) -> Method {
        if self.compiled.facts.is_pairwise { Method::Packed(order) } else { Method::Filtering(order) }
    }

    /// Masks alone answer an easy question soonest. Then come the filters, and last the other engines, unless learning
    /// has a solution to start from.
    fn packed_first(&self) -> Vec<Member> {
        let Compiled { model, facts, .. } = self.compiled;
        let first_turn = if model.start.is_empty() { 6 * TURN } else { TURN / 4 };
        let filtering =
            Member { first_turn, trend: Trend::Earned, ..Method::Filtering(VariableOrder::Auto).into() };
        let mut members = self.with_learning(Some(filtering));
        // Candidates take few searches if each prefers new values, as only the filters do.
        if facts.is_pairwise && !self.seeks_candidates {
            // They get as long as the filters take to build, which all the probes of a model share.
            let first_turn =
                (TURN / 32 + facts.packing_steps) / if self.question == Question::Probe { 8 } else { 1 };
            let masks = Member { first_turn, turn: TURN / 8, ..Method::Packed(VariableOrder::Auto).into() };
            members.insert(usize::from(!model.start.is_empty()), masks);
        } else if model.variables.len() > MAX_FILTERED_FIRST
            && model.start.is_empty()
            && self.question != Question::Probe
        {
            let general = members.iter().position(|member| matches!(member.method, Method::General));
            members[..=general.unwrap_or(0)].rotate_right(1);
            members[0].first_turn = TURN / 8;
        }
        members
    }

    /// Whether any solution will do, or any few.
    fn wants_any(&self) -> bool {
        matches!(self.question, Question::One | Question::Any | Question::Probe)
    }

    /// The packed engine's order, or why it does not answer the question. A model's own phases say how to find
    /// solutions, though not how to count them, so it must then be able to follow them.
    fn packed_order(&self) -> Result<VariableOrder, &str> {
        let Compiled { model, facts, .. } = self.compiled;
        if let Some(reason) = &facts.against_packing {
            return Err(reason);
        }
        let follows_phases = self.wants_any()
            && self.options.engine == Engine::Auto
            && !self.options.free_search
            && Heuristics::follows_phases(model, self.options.orders, self.question);
        match (self.question, &model.phases[..]) {
            (Question::Best, _) => Err("it does not optimise"),
            (Question::Random, _) => Err("it makes no random choice"),
            _ if !follows_phases => Ok(self.options.orders.for_question(self.question).variable),
            (
                _,
                [
                    Phase::Ordered(
                        views,
                        order @ (VariableOrder::Input | VariableOrder::Smallest),
                        ValueOrder::Min,
                    ),
                ],
            ) if views.iter().map(|view| view.index()).eq(0..model.variables.len()) => Ok(*order),
            _ => Err("it cannot follow the model's own search"),
        }
    }
}
