//! The members of a portfolio, and each one's share of the work.

use super::Method;
use crate::learning::Role;
use crate::model::{Model, Phase};
use crate::run::{Question, VariableOrder};
use crate::solver::Engine;
use crate::solver::options::SearchOptions;

/// The steps of an ordinary turn: about ten milliseconds.
pub(crate) const TURN: u64 = 1 << 18;
/// A run that reaches this round is a long one, and gets further searches that differ by their seeds, one at each
/// interval. On one core they only take time from each other, and the members cannot depend on the cores.
const FIRST_TWIN: u64 = 200;
const TWIN_INTERVAL: u64 = 10;

/// How a member's turns change from round to round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trend {
    Steady,
    /// They grow while it improves the solution or the bound or nears its end, and shrink while it does not.
    Earned,
    /// They grow with every round.
    Rising,
    /// They are as long as its search says that it deserves, or else earned.
    Merited,
    /// It joins in this round, with turns that grow to their plain length. It is there for further cores.
    Late(u64),
}

/// A method with the steps of its turns. A long first turn spares easy problems the building of the later members.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub method: Method,
    pub first_turn: u64,
    pub turn: u64,
    pub trend: Trend,
}

impl Member {
    fn new(method: Method, turn: u64, trend: Trend) -> Self {
        Self { method, first_turn: turn, turn, trend }
    }

    /// The round in which it has its first turn, unless it is the leader.
    pub fn first_round(&self) -> u64 {
        if let Trend::Late(round) = self.trend { round } else { 1 }
    }
}

impl From<Method> for Member {
    fn from(method: Method) -> Self {
        Self::new(method, TURN, Trend::Steady)
    }
}

/// What the main learning search is to do, unless it has no part in the question.
fn role(model: &Model, options: &SearchOptions, question: Question) -> Option<Role> {
    let has_closure = model.phases.iter().any(|phase| matches!(phase, Phase::Custom(_)));
    match question {
        Question::All | Question::Count | Question::Random => None,
        _ if options.is_steered() => None,
        Question::Probe => Some(Role::Assuming),
        Question::Best if model.objective.is_some() => Some(Role::Free),
        _ if model.phases.is_empty() || options.free_search => Some(Role::Free),
        // The solution must be the one that the model's own search leads to, and only the general engine can ask it.
        _ if has_closure && options.engine == Engine::Auto => None,
        _ => Some(Role::Steered),
    }
}

/// The complete searches for a question: any `leader`, the general engine, and learning where that can help.
///
/// The general engine comes first, as it answers an easy question before the clauses could be built. From then on
/// learning gets most of the work. But an author who has chosen an order has often made plain search good enough, and
/// then learning takes over only as the search drags on.
pub(super) fn with_learning(
    model: &Model,
    options: &SearchOptions,
    question: Question,
    leader: Option<Member>,
) -> Vec<Member> {
    let mut members = Vec::from_iter(leader);
    let Some(role) = role(model, options, question) else {
        members.push(Method::General.into());
        return members;
    };
    let is_chosen = |phase: &Phase| match phase {
        Phase::Ordered(views, order, _) => views.len() > 1 && *order != VariableOrder::Auto,
        Phase::Custom(_) => false,
    };
    let (general, learning, helper_turn) = if model.phases.iter().any(is_chosen) && !options.free_search {
        let general =
            Member { first_turn: 64 * TURN, ..Member::new(Method::General, 4 * TURN, Trend::Steady) };
        (general, Member::new(Method::Learning(role), TURN / 4, Trend::Rising), TURN / 8)
    } else {
        // Several solutions are mostly asked for to prove one unique, and proofs are learning's strength.
        let first_turn = if leader.is_some() || question == Question::Any { TURN / 4 } else { TURN };
        let general = Member { first_turn, ..Member::new(Method::General, TURN / 4, Trend::Earned) };
        (general, Member::new(Method::Learning(role), 2 * TURN, Trend::Steady), TURN / 2)
    };
    members.push(general);
    let mut twins: &[Role] = &[];
    members.insert(usize::from(model.start.is_empty()), learning);
    if question == Question::Best && model.objective.is_some() {
        let helper = |role| Member::new(Method::Learning(role), helper_turn, Trend::Earned);
        let relaxed = Member { first_turn: 2 * helper_turn, trend: Trend::Merited, ..helper(Role::Relaxed) };
        members.insert(1, relaxed);
        members.extend([Role::Neighbourhoods, Role::Cores].map(helper));
        twins = &[
            Role::Neighbourhoods,
            Role::Free,
            Role::Neighbourhoods,
            Role::Free,
            Role::Relaxed,
            Role::Neighbourhoods,
            Role::Free,
        ];
    } else if question == Question::One && role == Role::Free {
        twins = &[Role::Free; 6];
    }
    let twin = |(&role, place): (&Role, u64)| Member {
        first_turn: TURN / 8,
        ..Member::new(Method::Learning(role), 2 * TURN, Trend::Late(FIRST_TWIN + place * TWIN_INTERVAL))
    };
    members.extend(twins.iter().zip(0..).map(twin));
    members
}
