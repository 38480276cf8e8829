//! Chooses the engines for a model and a question, from the model's shape alone.

use std::fmt;

use super::members::{Member, TURN, with_learning};
use super::{Engine, Options, Propagation};
use crate::compile::{Census, ConflictGraph, Cover, Pairs};
use crate::error::{Error, ErrorKind};
use crate::learning::Role;
use crate::local::Patience;
use crate::model::{Model, Phase};
use crate::packed::Tables;
use crate::run::{Question, ValueOrder, VariableOrder};
use crate::search::{Heuristics, Lookahead, Orders};

/// Rows beyond this many bytes leave the caches, and the general engine is faster.
const MAX_CACHED_TABLES: usize = 4 << 20;
/// The limit when the packed engine is asked for by name.
const MAX_TABLES: usize = 256 << 20;
/// A complete search remembers each value that it removes, in some tens of bytes.
const MAX_REMOVABLE_VALUES: u64 = 100_000_000;
/// A model with fewer variables is left to complete search.
const MIN_LOCAL_VARIABLES: usize = 32;
/// A domain is vast above this many values, and a model small up to this many variables and constraints.
const VAST: u64 = 1 << 24;
const MAX_SMALL_ITEMS: u64 = 10_000;

/// One way to search.
#[derive(Clone, Copy)]
pub(crate) enum Method {
    General,
    Packed(VariableOrder),
    /// The packed engine's search of an exact cover.
    Cover {
        is_ordered: bool,
    },
    Textbook(Lookahead),
    Local(Patience),
    Learning(Role),
    /// Clause learning in the textbooks' manner, which can be watched.
    PlainLearning,
    /// Propagation with no search, where that fits in memory. It counts the variables that have one value.
    RootOnly {
        fixed: usize,
    },
}

impl Method {
    /// What the statistics call its engine.
    pub fn engine(self) -> &'static str {
        match self {
            Self::General | Self::Textbook(_) | Self::RootOnly { .. } => "general",
            Self::Packed(_) | Self::Cover { .. } => "packed",
            Self::Local(_) => "local",
            Self::Learning(_) | Self::PlainLearning => "learning",
        }
    }
}

/// The methods that take turns at a question, and why.
pub(super) struct Plan {
    pub members: Vec<Member>,
    reason: String,
}

/// What every plan for one model goes by.
pub(super) struct Facts {
    /// Why the packed engine is not used, if it is not.
    unpacked: Option<String>,
    /// Whether the packed engine is not used by default, but fits and may be the faster.
    pub leave_doubt: bool,
    /// The model as an exact cover, if it is one and the options let it be searched as that.
    pub cover: Option<Cover>,
    removable_values: u64,
    /// The variables and the constraints.
    items: u64,
    /// Whether the model is small, but some variable has too many values to try them all.
    pub has_vast_domain: bool,
}

fn unsupported(reason: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, reason)
}

impl Facts {
    /// It is an error if the options name an engine that cannot take the model.
    pub fn new(model: &Model, options: &Options) -> Result<Self, Error> {
        let may_cover = matches!(options.engine, Engine::Auto | Engine::Packed)
            && (options.propagation, options.orders) == (Propagation::Auto, Orders::default())
            && model.objective.is_none();
        let cover = may_cover.then(|| Cover::of(model)).flatten();
        let mut leave_doubt = false;
        let unpacked = match (options.engine, packed_size(model, options)) {
            (Engine::Packed, Err(reason)) if cover.is_some() => Some(reason),
            (Engine::Packed, Err(reason)) => {
                return Err(unsupported(format!("the packed engine cannot take this model: {reason}")));
            }
            (Engine::Packed, Ok(_)) => None,
            (_, Err(reason)) => Some(reason),
            (_, Ok(size)) if size > MAX_CACHED_TABLES => Some("its tables would not fit the caches".into()),
            _ if !model.is_mostly_pairwise() => {
                leave_doubt = options.engine == Engine::Auto && cover.is_none() && !options.up_to_symmetry;
                Some("most constraints are on more than two variables".into())
            }
            _ => None,
        };
        if options.engine == Engine::Learning
            && (options.propagation, options.orders) != (Propagation::Auto, Orders::default())
        {
            return Err(unsupported(
                "the learning search has its own propagation and order, so leave those on auto",
            ));
        }
        if options.engine == Engine::Local
            && let Some(reason) = local_obstacle(model, options)
        {
            return Err(unsupported(format!("the local engine cannot take this model: {reason}")));
        }
        let items = (model.variables.len() + model.constraints.len()) as u64;
        let has_vast_domain = items <= MAX_SMALL_ITEMS
            && model.variables.blocks().iter().any(|block| block.domain.size() > VAST);
        Ok(Self {
            unpacked,
            leave_doubt,
            cover,
            removable_values: model.removable_values(),
            items,
            has_vast_domain,
        })
    }

    /// The steps after which a single propagation is suspected of creeping.
    pub fn patience(&self) -> u64 {
        TURN + 256 * self.items
    }

    /// Refuses a model whose complete search would not fit in memory.
    pub fn check_size(&self) -> Result<(), Error> {
        if self.removable_values <= MAX_REMOVABLE_VALUES {
            return Ok(());
        }
        let reason = format!(
            "a complete search of this model may have to remember {} removed values, and the limit is \
             {MAX_REMOVABLE_VALUES}; local search can look for one solution",
            self.removable_values
        );
        Err(Error::new(ErrorKind::TooLarge, reason))
    }
}

impl Plan {
    /// It is an error if no engine that the options allow can answer the question.
    pub fn new(model: &Model, options: &Options, facts: &Facts, question: Question) -> Result<Self, Error> {
        let plan =
            |members: &[Member], reason: &str| Ok(Self { members: members.into(), reason: reason.into() });
        let general = Member::from(Method::General);
        if options.engine == Engine::Local {
            return match question {
                Question::One | Question::Any | Question::Probe | Question::Random => {
                    plan(&[Method::Local(options.patience()).into()], "the options name it")
                }
                _ => Err(unsupported(
                    "the local engine only finds one solution: it cannot count, list or prove uniqueness",
                )),
            };
        }

        let is_steered = !options.free_search && !model.phases.is_empty() || !model.start.is_empty();
        if facts.cover.is_some() {
            let cover = Member::from(Method::Cover { is_ordered: question == Question::All });
            let reason = "the model is an exact cover";
            match question {
                Question::Count | Question::All => return plan(&[cover], reason),
                Question::Best | Question::Random => {}
                _ if is_steered => {}
                _ if options.engine == Engine::Packed => return plan(&[cover], reason),
                _ => return plan(&with_learning(model, options, question, Some(cover)), reason),
            }
        }

        let packed = packed_order(model, options, facts, question);
        if question == Question::One && packed.is_err() && leaves_search_open(model, options) {
            let census = Census::of(model);
            let first_turn = Patience::BRIEF.steps(census.size);
            let local = |patience| Member { first_turn, turn: TURN / 4, ..Method::Local(patience).into() };
            if facts.check_size().is_err() {
                let members = [local(options.patience()), Method::RootOnly { fixed: census.fixed }.into()];
                return plan(&members, "a complete search would not fit in memory");
            }
            if census.is_incremental {
                let reason = "the model is large, and a move changes each of its constraints cheaply";
                let complete = with_learning(model, options, question, None);
                return plan(&[&[local(Patience::ENDLESS)], &complete[..]].concat(), reason);
            }
        }

        facts.check_size()?;
        if let Some(lookahead) = options.propagation.lookahead() {
            return plan(&[Method::Textbook(lookahead).into()], "the options name a textbook strategy");
        }
        match packed {
            _ if options.plain_learning => plan(&[Method::PlainLearning.into()], "the strategy names it"),
            _ if options.engine == Engine::General => plan(&[general], "the options name it"),
            _ if options.engine == Engine::Learning => {
                let mut members = with_learning(model, options, question, None);
                members.retain(|member| matches!(member.method, Method::Learning(_)));
                match members.is_empty() {
                    true => plan(
                        &[general],
                        "the learning search does not count, list in order or draw at random",
                    ),
                    false => plan(&members, "the options name it"),
                }
            }
            Err(reason) => plan(
                &with_learning(model, options, question, None),
                &format!("the packed engine does not apply, as {reason}"),
            ),
            Ok(order) if options.engine == Engine::Packed => {
                plan(&[Method::Packed(order).into()], "the options name it")
            }
            Ok(order @ VariableOrder::Auto)
                if matches!(question, Question::One | Question::Any | Question::Probe) =>
            {
                let first_turn = if question == Question::Probe { TURN } else { 2 * TURN };
                let packed = Member { first_turn, turn: TURN / 4, ..Method::Packed(order).into() };
                plan(
                    &with_learning(model, options, question, Some(packed)),
                    "the domains are small and most constraints pairwise, but packed search cannot undo a bad early choice",
                )
            }
            Ok(order) => {
                plan(&[Method::Packed(order).into()], "the domains are small and most constraints pairwise")
            }
        }
    }

    pub fn is_cover(&self) -> bool {
        matches!(self.leader(), Method::Cover { .. })
    }

    /// The method that goes first.
    pub fn leader(&self) -> Method {
        self.members[0].method
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut engines: Vec<_> = self.members.iter().map(|member| member.method.engine()).collect();
        engines.dedup();
        write!(formatter, "{}: {}", engines.join(" in turns with "), self.reason)
    }
}

/// Whether nothing that the user has said bears on how a solution is found.
fn leaves_search_open(model: &Model, options: &Options) -> bool {
    (options.engine, options.propagation, options.orders)
        == (Engine::Auto, Propagation::Auto, Orders::default())
        && model.variables.len() >= MIN_LOCAL_VARIABLES
        && (model.phases.is_empty() || options.free_search)
        && model.start.is_empty()
        && !options.up_to_symmetry
}

/// The packed engine's order for `question`, or why it does not answer it. A model's own phases say how to find
/// solutions, though not how to count them, so it must then be able to follow them.
fn packed_order<'a>(
    model: &Model,
    options: &Options,
    facts: &'a Facts,
    question: Question,
) -> Result<VariableOrder, &'a str> {
    if let Some(reason) = &facts.unpacked {
        return Err(reason);
    }
    let is_steered = options.engine == Engine::Auto
        && !options.free_search
        && Heuristics::follows_phases(model, options.orders, question);
    match (question, &model.phases[..]) {
        (Question::Best, _) => Err("it does not optimise"),
        (Question::Random, _) => Err("it makes no random choice"),
        (
            Question::One | Question::Any | Question::Probe,
            [
                Phase::Ordered(
                    views,
                    order @ (VariableOrder::Input | VariableOrder::Smallest),
                    ValueOrder::Min,
                ),
            ],
        ) if is_steered && views.iter().map(|view| view.index()).eq(0..model.variables.len()) => Ok(*order),
        (Question::One | Question::Any | Question::Probe, _) if is_steered => {
            Err("it cannot follow the model's own search")
        }
        _ => Ok(options.orders.for_question(question).variable),
    }
}

/// Why the local engine cannot run, if so.
fn local_obstacle(model: &Model, options: &Options) -> Option<&'static str> {
    if model.objective.is_some() {
        Some("it does not optimise")
    } else if options.up_to_symmetry {
        Some("it only finds one solution, not one of each class")
    } else if options.propagation != Propagation::Auto || options.orders != Orders::default() {
        Some("it neither propagates nor follows an order, so leave those on auto")
    } else {
        None
    }
}

/// The bytes that the packed engine's tables would take, or why it cannot run.
fn packed_size(model: &Model, options: &Options) -> Result<usize, String> {
    if options.unpacked {
        return Err("its tables would serve only one short search".into());
    }
    if options.propagation != Propagation::Auto {
        return Err("it has its own propagation, so leave that on auto".into());
    }
    let Orders { variable, ties, value } = options.orders;
    if !matches!(variable, VariableOrder::Auto | VariableOrder::Input | VariableOrder::Smallest)
        || !ties.is_empty()
        || !matches!(value, ValueOrder::Auto | ValueOrder::Min)
    {
        return Err("it takes variables in input order or smallest first, and the lowest value first".into());
    }
    if model.objective.is_some() && options.engine == Engine::Packed {
        return Err("it does not optimise".into());
    }
    if model.is_projected() {
        return Err("it does not project solutions on some of the variables".into());
    }
    let pairs: Pairs = ConflictGraph::pairs_of(model)?;
    match Tables::size(&pairs, &model.places(&pairs).unwrap_or_default()) {
        size if size > MAX_TABLES => {
            Err(format!("its tables would take {} MB, and the limit is {}", size >> 20, MAX_TABLES >> 20))
        }
        size => Ok(size),
    }
}
