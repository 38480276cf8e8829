//! A checked model with its plans, and what the engines build from it.

use std::sync::{Arc, Mutex, OnceLock};

use super::entrant::Entrant;
use super::plan::{Facts, Method, Plan};
use super::{Engine, Options, Propagation, Solver};
use crate::compile::{Components, ConflictGraph, Group, Pairs, Posted, post};
use crate::domain::IntVar;
use crate::error::{Error, ErrorKind};
use crate::learning::{Encoded, Learner, PlainLearner, Role};
use crate::local::MinConflicts;
use crate::model::{Constraint, Model};
use crate::packed::{Incidence, Packed, Tables};
use crate::run::{Advance, Cause, Control, Decision, Limits, Meter, Observer, Question, Search, Stop};
use crate::search::{
    BranchAndBound, General, Heuristics, Hopeless, Network, RootOnly, Textbook, propagate_watched,
};

/// Propagation with no search is tried if the variables, times one more than the fixed ones, are at most this many.
const MAX_PROPAGATED: usize = 4_000_000;

const WITNESS_STEPS: u64 = 1 << 14;

/// The parts are built at the first question that needs them, so that its limits cover that work too.
pub(super) struct Compiled {
    pub model: Model,
    pub options: Options,
    pub facts: Facts,
    /// The symmetry group, when one solution of each class is wanted.
    pub group: Option<Group>,
    /// Whether some variables are left out of the projection.
    pub is_projected: bool,
    pub components: OnceLock<Option<Components>>,
    /// The same model on the packed engine, if a trial has found that faster at counting.
    pub faster: OnceLock<Option<Solver>>,
    plans: [OnceLock<Result<Arc<Plan>, Error>>; Question::KINDS],
    heuristics: [OnceLock<Arc<Heuristics>>; Question::KINDS],
    graph: OnceLock<Option<Arc<ConflictGraph>>>,
    tables: OnceLock<Arc<Tables>>,
    incidence: OnceLock<Arc<Incidence>>,
    #[cfg(feature = "cli")]
    pub lockstep: OnceLock<Option<crate::packed::Lockstep>>,
    /// The pairs for the network, if the options name a textbook strategy.
    textbook_pairs: Option<Pairs>,
    network: OnceLock<Arc<Network>>,
    /// The constraints that the packed engine's tables leave out.
    residual: Root,
    /// The general engine's, without the objective and with it.
    roots: [Root; 2],
    /// The same for the learning search.
    encodings: [OnceLock<Option<Arc<Encoded>>>; 2],
    refuted: OnceLock<bool>,
    /// The learning search of the latest probe, whose clauses serve the next.
    prober: Mutex<Option<Box<dyn Search>>>,
}

/// A propagated space, or `None` if that found a conflict.
type Root = OnceLock<Option<Posted>>;

fn build_once<T>(cell: &OnceLock<T>, build: impl FnOnce() -> Result<T, Stop>) -> Result<&T, Stop> {
    match cell.get() {
        Some(built) => Ok(built),
        None => build().map(|built| cell.get_or_init(|| built)),
    }
}

impl Compiled {
    pub fn new(model: &Model, options: Options) -> Result<Self, Error> {
        model.validate()?;
        if options.backjump && !matches!(options.propagation, Propagation::None | Propagation::Forward) {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "backjumping goes with the propagation `none` or `forward`",
            ));
        }
        if options.simd.available().is_none() {
            let message = format!("this processor lacks the vector instructions `{}`", options.simd);
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        if options.up_to_symmetry && !model.has_symmetries() {
            log::warn!("the model declares no symmetry, so each solution is a class of its own");
        }
        if !options.unpacked {
            model.warn_of_empty_lists();
        }
        let is_projected = model.is_projected();
        if is_projected && options.up_to_symmetry {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "solutions cannot be both projected and taken up to symmetry",
            ));
        }
        log::info!("{} variables and {} constraints", model.variables.len(), model.constraints.len());
        Ok(Self {
            model: model.clone(),
            facts: Facts::new(model, &options)?,
            textbook_pairs: options.propagation.lookahead().map(|_| Network::pairs_of(model)).transpose()?,
            group: options.up_to_symmetry.then(|| Group::new(model)).transpose()?,
            options,
            is_projected,
            components: OnceLock::new(),
            faster: OnceLock::new(),
            plans: Default::default(),
            heuristics: Default::default(),
            graph: OnceLock::new(),
            tables: OnceLock::new(),
            incidence: OnceLock::new(),
            #[cfg(feature = "cli")]
            lockstep: OnceLock::new(),
            network: OnceLock::new(),
            residual: Root::new(),
            roots: Default::default(),
            encodings: Default::default(),
            refuted: OnceLock::new(),
            prober: Mutex::new(None),
        })
    }

    pub fn plan(&self, question: Question) -> Result<&Arc<Plan>, &Error> {
        let make = || {
            let plan = Plan::new(&self.model, &self.options, &self.facts, question)?;
            log::info!("plan: {plan}");
            Ok(Arc::new(plan))
        };
        self.plans[question as usize].get_or_init(make).as_ref()
    }

    /// Whether an engine may find one solution of the projection several times, so that they must be remembered.
    pub fn may_repeat(&self, question: Question) -> bool {
        let hidden_first = || {
            Heuristics::follows_phases(&self.model, self.options.orders, question)
                && self.model.branches_on_hidden()
        };
        self.is_projected
            && !matches!(question, Question::One | Question::Probe | Question::Best)
            && (self.options.propagation.lookahead().is_some()
                || self.options.plain_learning
                || hidden_first())
    }

    pub fn accepts(&self, givens: &[Decision], values: &[i64]) -> bool {
        givens.iter().all(|given| given.allows(values[given.index()])) && self.model.accepts(values)
    }

    /// The constraints that keep the least solution of each class, if one is wanted and the values are interchangeable.
    pub fn precedences(&self, givens: &[Decision]) -> Option<Vec<Constraint>> {
        Some(self.group.as_ref()?.interchangeable.as_ref()?.precedences(&self.model, givens))
    }

    /// The conflict graph, if the model is small enough for one.
    pub fn graph(&self, meter: &mut Meter) -> Result<Option<&Arc<ConflictGraph>>, Stop> {
        let build = || match ConflictGraph::pairs_of(&self.model) {
            Ok(pairs) if self.textbook_pairs.is_none() => {
                Ok(Some(Arc::new(ConflictGraph::new(&self.model, pairs, meter)?)))
            }
            _ => Ok(None),
        };
        build_once(&self.graph, build).map(Option::as_ref)
    }

    /// A new search, which shares no state with earlier ones, so that it always takes the same course. Only the
    /// general engine, the textbook strategies and plain learning tell `observer` anything.
    pub fn search(
        &self,
        method: Method,
        question: Question,
        seed: u64,
        mut observer: impl Observer,
        meter: &mut Meter,
    ) -> Result<Box<dyn Search>, Stop> {
        let (model, options) = (&self.model, &self.options);
        let objective = model.objective.as_ref().filter(|_| question == Question::Best);
        Ok(match method {
            Method::Packed(order) => {
                let graph = self.graph(meter)?.expect("the plan has checked that the model fits a graph");
                let tables = self.tables.get_or_init(|| Arc::new(Tables::new(model, graph)));
                let mut residual = None;
                if !graph.residual.is_empty() {
                    let positions = graph.residual.iter().copied();
                    match self.root(&self.residual, positions, false, &mut (), meter)? {
                        Some(posted) => residual = Some(Box::new(posted.space)),
                        None => return Ok(Box::new(Hopeless)),
                    }
                }
                Packed::Lanes { tables: Arc::clone(tables), residual, order }.search(options.simd)
            }
            Method::Cover { is_ordered } => {
                let cover = self.facts.cover.as_ref().expect("the plan has found the cover");
                let incidence = self.incidence.get_or_init(|| Arc::new(Incidence::new(cover)));
                Packed::Cover { incidence: Arc::clone(incidence), is_ordered }.search(options.simd)
            }
            Method::General => {
                // Learning has no other part in these questions, and value by value a refutation would never end.
                let walks_all =
                    matches!(question, Question::All | Question::Count) && options.engine != Engine::General;
                if walks_all && self.facts.has_vast_domain && self.is_soon_refuted(meter)? {
                    return Ok(Box::new(Hopeless));
                }
                let (positions, optimising) = (0..model.constraints.len(), objective.is_some());
                let cell = &self.roots[usize::from(optimising)];
                let Some(root) = self.root(cell, positions, optimising, &mut observer, meter)? else {
                    return Ok(Box::new(Hopeless));
                };
                let heuristics = self.heuristics[question as usize]
                    .get_or_init(|| Arc::new(Heuristics::new(model, options.orders, question)));
                let general = General::new(root.space, Arc::clone(heuristics), seed, observer);
                match root.objective.zip(objective) {
                    Some((view, goal)) => Box::new(BranchAndBound::new(general, view, goal.maximise)),
                    None => Box::new(general),
                }
            }
            Method::Textbook(lookahead) => {
                let pairs = self.textbook_pairs.as_ref().expect("the options name a textbook strategy");
                let network =
                    build_once(&self.network, || Network::new(model, pairs.clone(), meter).map(Arc::new))?;
                let orders = options.orders.for_question(question).or_lexicographic();
                let strategy = (lookahead, options.backjump);
                Box::new(Textbook::new(
                    Arc::clone(network),
                    strategy,
                    orders,
                    objective.cloned(),
                    seed,
                    observer,
                ))
            }
            Method::Learning(role) => {
                if let Some(kept) = self
                    .prober
                    .lock()
                    .ok()
                    .filter(|_| role == Role::Assuming)
                    .and_then(|mut kept| kept.take())
                {
                    return Ok(kept);
                }
                let Some(encoded) = self.encoded(objective.is_some(), meter)? else {
                    return Ok(Box::new(Hopeless));
                };
                let mut learner = Learner::new(encoded, model, role, seed)?;
                if cfg!(debug_assertions)
                    && let Some(solution) = self.witness(question)
                {
                    learner.check_against(&solution);
                }
                Box::new(learner)
            }
            Method::PlainLearning => match self.encoded(objective.is_some(), meter)? {
                Some(encoded) => {
                    let orders = options.orders.for_question(question).or_lexicographic();
                    Box::new(PlainLearner::new(encoded, model, orders, seed, observer))
                }
                None => {
                    observer.fail(Cause::default(), None);
                    Box::new(Hopeless)
                }
            },
            Method::Local(patience) => Box::new(MinConflicts::new(model, seed, patience)),
            Method::RootOnly { fixed } => {
                let affordable = (MAX_PROPAGATED / model.variables.len()).checked_sub(fixed + 1);
                let max_decisions = affordable.ok_or(Stop::GaveUp)?;
                let search = self.search(Method::General, question, seed, (), meter)?;
                Box::new(RootOnly { search, max_decisions })
            }
        })
    }

    fn encoded(&self, optimising: bool, meter: &mut Meter) -> Result<Option<&Arc<Encoded>>, Stop> {
        let build = || Ok(Encoded::new(&self.model, optimising, meter)?.map(Arc::new));
        build_once(&self.encodings[usize::from(optimising)], build).map(Option::as_ref)
    }

    /// The last solution that the general engine finds in a short while, to check learned clauses against.
    fn witness(&self, question: Question) -> Option<Vec<i64>> {
        let (mut meter, mut last) = (Meter::new(&Control::new(&Limits::default())), None);
        _ = meter.with_patience(WITNESS_STEPS, |meter| {
            let mut search = self.search(Method::General, question, 0, (), meter)?;
            search.start(&[], meter)?;
            while (last.is_none() || question == Question::Best)
                && search.advance(meter)? == Advance::Solution
            {
                last = Some(search.solution().to_vec());
            }
            Ok::<_, Stop>(())
        });
        last
    }

    /// Takes back a member's search, if a later question can use it.
    pub fn keep(&self, entrant: Entrant) {
        if let (Method::Learning(Role::Assuming), Some(search), Ok(mut kept)) =
            (entrant.member.method, entrant.search, self.prober.lock())
        {
            *kept = Some(search);
        }
    }

    /// Whether a short learning search shows that there is no solution.
    fn is_soon_refuted(&self, meter: &mut Meter) -> Result<bool, Stop> {
        let search = || {
            let encoded = match self.encoded(false, meter) {
                Ok(Some(encoded)) => encoded,
                Err(Stop::TooLarge) => return Ok(false),
                other => return other.map(|_| true),
            };
            let mut learner = Learner::new(encoded, &self.model, Role::Free, 0)?;
            match meter.with_patience(self.facts.patience(), |meter| learner.advance(meter)) {
                Err(Stop::GaveUp | Stop::TooLarge) => Ok(false),
                end => Ok(end? == Advance::Exhausted),
            }
        };
        build_once(&self.refuted, search).copied()
    }

    /// Gives a space whose bounds are creeping those that the learning search reaches. `false` is a conflict.
    fn leap(&self, posted: &mut Posted, meter: &mut Meter) -> Result<bool, Stop> {
        if self.is_soon_refuted(meter)? {
            return Ok(false);
        }
        let Some(Some(encoded)) = self.encodings[0].get() else { return Ok(true) };
        let store = &mut posted.space.store;
        Ok((0..self.model.variables.len())
            .all(|index| store.intersect(IntVar::at(index), &encoded.domain(index)).is_ok()))
    }

    /// The constraints at `positions`, propagated. Under an observer that is done afresh, so that it is seen.
    fn root<O: Observer>(
        &self,
        cell: &Root,
        positions: impl Iterator<Item = usize>,
        objective: bool,
        observer: &mut O,
        meter: &mut Meter,
    ) -> Result<Option<Posted>, Stop> {
        let build = || {
            let strongest = self.options.propagation == Propagation::Domain;
            let Some(mut posted) = post(&self.model, positions, strongest, objective) else {
                observer.fail(Cause::default(), None);
                return Ok(None);
            };
            let variables = self.model.variables.len();
            let patience = if O::ACTIVE { u64::MAX } else { self.facts.patience() };
            let mut settled = meter.with_patience(patience, |meter| {
                propagate_watched(&mut posted.space, variables, observer, meter)
            });
            if settled == Err(Stop::GaveUp) {
                if !self.leap(&mut posted, meter)? {
                    return Ok(None);
                }
                settled = propagate_watched(&mut posted.space, variables, observer, meter);
            }
            Ok(settled?.is_ok().then_some(posted))
        };
        if O::ACTIVE || self.options.one_question { build() } else { build_once(cell, build).cloned() }
    }
}
