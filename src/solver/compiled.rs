//! Chooses an engine by the shape of a model, and keeps what the engines build from it.

use std::sync::{Arc, OnceLock};

use super::rivals::Rivals;
use super::{Engine, Options, Propagation};
use crate::error::{Error, ErrorKind};
use crate::local::MinConflicts;
use crate::model::{ConflictGraph, Group, Model, Pairs, Phase, Posted};
use crate::packed::{self, Tables};
use crate::propagation::Halt;
use crate::run::{Control, Decision, Meter, Observer, Search, Stop, ValueOrder, VariableOrder};
use crate::search::{General, Hopeless, Network, Orders, Plan, Question, Textbook};

/// Rows beyond this many bytes leave the caches, and the general engine is faster.
const MAX_CACHED_TABLES: usize = 4 << 20;
/// The limit when the packed engine is asked for by name.
const MAX_TABLES: usize = 256 << 20;
/// A complete search remembers each value that it removes, in some tens of bytes.
const MAX_REMOVABLE_VALUES: u64 = 100_000_000;

/// The parts are built at the first question that needs them, so that its limits cover that work too.
pub(super) struct Compiled {
    pub model: Model,
    pub options: Options,
    /// The symmetry group, when one solution of each class is wanted.
    pub group: Option<Group>,
    /// Whether some variables are left out of the projection.
    pub projected: bool,
    packed: bool,
    removable_values: u64,
    /// The model's pairs, if it is small enough for a conflict graph or a network, whichever applies.
    pairs: Option<Pairs>,
    graph: OnceLock<Arc<ConflictGraph>>,
    tables: OnceLock<Arc<Tables>>,
    network: OnceLock<Arc<Network>>,
    /// The constraints that the packed engine's tables leave out.
    residual: Root,
    /// The general engine's, without the objective and with it.
    roots: [Root; 2],
    /// One for each kind of question.
    plans: [OnceLock<Arc<Plan>>; 5],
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
        if options.up_to_symmetry && !model.has_symmetries() {
            log::warn!("the model declares no symmetry, so each solution is a class of its own");
        }
        let projected = model.projection.is_some() && !model.shown().is_full();
        if projected && options.up_to_symmetry {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "solutions cannot be both projected and taken up to symmetry",
            ));
        }
        if let Some(reason) = local_obstacle(model, &options).filter(|_| options.engine == Engine::Local) {
            return Err(Error::new(
                ErrorKind::Unsupported,
                format!("the local engine cannot take this model: {reason}"),
            ));
        }
        let pairs = match options.propagation.lookahead() {
            Some(_) => Ok(Network::pairs_of(model)?),
            None => ConflictGraph::pairs_of(model),
        };
        let packed = match (options.engine, packed_size(model, &options, &pairs)) {
            (Engine::Packed, Err(reason)) => {
                return Err(Error::new(
                    ErrorKind::Unsupported,
                    format!("the packed engine cannot take this model: {reason}"),
                ));
            }
            (Engine::Packed, Ok(_)) => true,
            (Engine::Auto, Ok(size)) => size <= MAX_CACHED_TABLES && model.is_mostly_pairwise(),
            _ => false,
        };
        log::info!(
            "{} variables and {} constraints; packed: {packed}",
            model.variables.len(),
            model.constraints.len()
        );
        Ok(Self {
            model: model.clone(),
            group: options.up_to_symmetry.then(|| Group::new(model)).transpose()?,
            options,
            packed,
            removable_values: model.removable_values(),
            pairs: pairs.ok(),
            graph: OnceLock::new(),
            tables: OnceLock::new(),
            network: OnceLock::new(),
            projected,
            residual: Root::new(),
            roots: Default::default(),
            plans: Default::default(),
        })
    }

    /// The packed engine's order, if it answers `question`. A model's own phases say how to find solutions, though
    /// not how to count them, so it must then be able to follow them.
    fn packed_order(&self, question: Question) -> Option<VariableOrder> {
        let steered = self.options.engine == Engine::Auto
            && Plan::follows_phases(&self.model, self.options.orders, question);
        match (question, &self.model.phases[..]) {
            _ if !self.packed => None,
            (Question::Best | Question::Random, _) => None,
            (
                Question::Any,
                [
                    Phase::Ordered(
                        views,
                        order @ (VariableOrder::Input | VariableOrder::Smallest),
                        ValueOrder::Min,
                    ),
                ],
            ) if steered => {
                views.iter().map(|view| view.index()).eq(0..self.model.variables.len()).then_some(*order)
            }
            (Question::Any, _) if steered => None,
            _ => Some(self.options.orders.for_question(question).variable),
        }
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

    pub fn is_packed(&self, question: Question) -> bool {
        self.packed_order(question).is_some()
    }

    /// Whether an engine may find one solution of the projection several times, so that they must be remembered.
    pub fn may_repeat(&self, question: Question) -> bool {
        let hidden_first = || {
            Plan::follows_phases(&self.model, self.options.orders, question)
                && self.model.branches_on_hidden()
        };
        self.projected
            && question != Question::Best
            && (self.options.propagation.lookahead().is_some() || hidden_first())
    }

    pub fn accepts(&self, givens: &[Decision], values: &[i64]) -> bool {
        givens.iter().all(|given| given.allows(values[given.index()])) && self.model.accepts(values)
    }

    /// A meter for a new question.
    pub fn meter(&self, question: Question) -> Meter {
        let mut meter = Meter::new(&Control::new(&self.options.limits));
        if self.is_packed(question) {
            meter.engine = "packed";
        } else if self.options.engine == Engine::Local {
            meter.engine = "local";
        }
        meter
    }

    /// The conflict graph, if the model is small enough for one.
    pub fn graph(&self, meter: &mut Meter) -> Result<Option<&Arc<ConflictGraph>>, Stop> {
        let Some(pairs) = self.pairs.as_ref().filter(|_| self.options.propagation.lookahead().is_none())
        else {
            return Ok(None);
        };
        build_once(&self.graph, || ConflictGraph::new(&self.model, pairs.clone(), meter).map(Arc::new))
            .map(Some)
    }

    /// A new search, which shares no state with earlier ones, so that it always takes the same course.
    pub fn engine(
        self: &Arc<Self>,
        question: Question,
        seed: u64,
        meter: &mut Meter,
    ) -> Result<Box<dyn Search>, Stop> {
        if self.options.engine == Engine::Local {
            let search = Box::new(MinConflicts::new(&self.model, seed, self.options.patience()));
            return if matches!(question, Question::Any | Question::Random) {
                Ok(search)
            } else {
                Err(Stop::GaveUp)
            };
        }
        self.check_size().map_err(|_| Stop::TooLarge)?;
        if self.options.propagation.lookahead().is_some() {
            return self.textbook(question, seed, (), meter);
        }
        let Some(order) = self.packed_order(question) else { return self.general(question, seed, meter) };
        let Some(graph) = self.graph(meter)? else { return self.general(question, seed, meter) };
        let tables = self.tables.get_or_init(|| Arc::new(Tables::new(&self.model, graph)));
        let mut residual = None;
        if !graph.residual.is_empty() {
            let Some(posted) = self.root(&self.residual, graph.residual.iter().copied(), false, meter)?
            else {
                return Ok(Box::new(Hopeless));
            };
            residual = Some(posted.space);
        }
        let search = packed::search(tables, residual, order, !self.options.portable);
        let open_choice = self.options.engine == Engine::Auto && order == VariableOrder::Auto;
        Ok(if question == Question::Any && open_choice {
            Box::new(Rivals::new(self, search))
        } else {
            search
        })
    }

    pub fn textbook(
        &self,
        question: Question,
        seed: u64,
        observer: impl Observer,
        meter: &mut Meter,
    ) -> Result<Box<dyn Search>, Stop> {
        let (lookahead, pairs) = self
            .options
            .propagation
            .lookahead()
            .zip(self.pairs.as_ref())
            .expect("the options name a textbook strategy");
        let network =
            build_once(&self.network, || Network::new(&self.model, pairs.clone(), meter).map(Arc::new))?;
        let orders = self.options.orders.for_question(question).or_lexicographic();
        let objective = self.model.objective.clone().filter(|_| question == Question::Best);
        Ok(Box::new(Textbook::new(
            Arc::clone(network),
            (lookahead, self.options.backjump),
            orders,
            objective,
            seed,
            observer,
        )))
    }

    pub fn plan(&self, question: Question) -> &Arc<Plan> {
        self.plans[question as usize]
            .get_or_init(|| Arc::new(Plan::new(&self.model, self.options.orders, question)))
    }

    pub fn general(&self, question: Question, seed: u64, meter: &mut Meter) -> Result<Box<dyn Search>, Stop> {
        let optimising = question == Question::Best;
        let root = self.root(
            &self.roots[usize::from(optimising)],
            0..self.model.constraints.len(),
            optimising,
            meter,
        )?;
        let Some(root) = root else { return Ok(Box::new(Hopeless)) };
        Ok(Box::new(General::new(root, Arc::clone(self.plan(question)), seed, ())))
    }

    fn root(
        &self,
        cell: &Root,
        constraints: impl Iterator<Item = usize>,
        objective: bool,
        meter: &mut Meter,
    ) -> Result<Option<Posted>, Stop> {
        let build = || {
            let strongest = self.options.propagation == Propagation::Domain;
            let Some(mut posted) = self.model.post(constraints, strongest, objective) else {
                return Ok(None);
            };
            match posted.space.propagate(meter) {
                Ok(()) => Ok(Some(posted)),
                Err(Halt::Conflict(_)) => Ok(None),
                Err(Halt::Stopped(stop)) => Err(stop),
            }
        };
        if self.options.one_question { build() } else { build_once(cell, build).cloned() }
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
fn packed_size(model: &Model, options: &Options, pairs: &Result<Pairs, String>) -> Result<usize, String> {
    if options.propagation != Propagation::Auto {
        return Err("it has its own propagation, so leave that on auto".into());
    }
    let Orders { variable, value } = options.orders;
    if !matches!(variable, VariableOrder::Auto | VariableOrder::Input | VariableOrder::Smallest)
        || !matches!(value, ValueOrder::Auto | ValueOrder::Min)
    {
        return Err("it takes variables in input order or smallest first, and the lowest value first".into());
    }
    if model.objective.is_some() && options.engine == Engine::Packed {
        return Err("it does not optimise".into());
    }
    if model.projection.is_some() && !model.shown().is_full() {
        return Err("it does not project solutions on some of the variables".into());
    }
    let pairs = pairs.as_ref().map_err(String::clone)?;
    match Tables::size(pairs, &model.places(pairs).unwrap_or_default()) {
        size if size > MAX_TABLES => {
            Err(format!("its tables would take {} MB, and the limit is {}", size >> 20, MAX_TABLES >> 20))
        }
        size => Ok(size),
    }
}
