//! A checked model, and the forms that have been made of it. Each is built at the first question that needs it, so that
//! the question's limits cover that work too, and is kept for the later ones.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use super::options::SearchOptions;
use super::plan::{Facts, Leaf, Method, Plan};
use super::root::Root;
use crate::compile::{ConflictGraph, Group};
use crate::error::Error;
use crate::learning::{Encoded, Role};
use crate::model::{Constraint, Model};
use crate::packed::{Filters, Incidence, Lockstep, Tables};
use crate::run::{Decision, Meter, Question, Search, Stop};
use crate::search::{Heuristics, Network};

type ForEachQuestion<T> = [T; Question::KINDS];

pub(crate) struct Compiled {
    pub model: Model,
    pub options: SearchOptions,
    pub(super) facts: Facts,
    /// The symmetry group, when one solution of each class is wanted.
    pub group: Option<Group>,
    /// Whether some variables are left out of the projection.
    pub is_projected: bool,
    pub(super) built: Built,
}

#[derive(Default)]
pub(super) struct Built {
    /// With no givens, and with some.
    pub plans: [ForEachQuestion<OnceLock<Arc<Plan>>>; 2],
    pub logged: ForEachQuestion<OnceLock<()>>,
    leaves: ForEachQuestion<OnceLock<Arc<Leaf>>>,
    heuristics: ForEachQuestion<OnceLock<Arc<Heuristics>>>,
    graph: OnceLock<Option<Arc<ConflictGraph>>>,
    tables: OnceLock<Arc<Tables>>,
    filters: OnceLock<Arc<Filters>>,
    incidence: OnceLock<Arc<Incidence>>,
    lockstep: OnceLock<Option<Lockstep>>,
    network: OnceLock<Arc<Network>>,
    /// The learning search's, without the objective and with it.
    encodings: [OnceLock<Option<Arc<Encoded>>>; 2],
    /// The same for the general engine.
    pub roots: [Root; 2],
    /// The constraints that the packed engine's filters leave out.
    pub residual: Root,
    /// Whether `random` has found that, with no givens.
    pub is_sample_out_of_reach: AtomicBool,
    probers: [Prober; 2],
}

type Prober = Mutex<Option<Box<dyn Search>>>;

impl Built {
    /// Where the search of the latest probe is kept, if its clauses or its weights serve the next.
    pub fn prober(&self, method: Method, question: Question) -> Option<&Prober> {
        match (method, question) {
            (Method::Learning(Role::Assuming), _) => Some(&self.probers[0]),
            (Method::Filtering(_), Question::Probe) => Some(&self.probers[1]),
            _ => None,
        }
    }
}

/// What is in `cell`, built if need be. After a stop the cell stays empty.
pub(super) fn build_once<T>(cell: &OnceLock<T>, build: impl FnOnce() -> Result<T, Stop>) -> Result<&T, Stop> {
    match cell.get() {
        Some(built) => Ok(built),
        None => build().map(|built| cell.get_or_init(|| built)),
    }
}

impl Compiled {
    /// The model must be valid. It is an error if it is past the limits of what the options name.
    pub fn new(model: Model, options: SearchOptions) -> Result<Self, Error> {
        if options.propagation.lookahead().is_some() {
            Network::pairs_of(&model)?;
        }
        Ok(Self {
            facts: Facts::new(&model, &options)?,
            group: options.up_to_symmetry.then(|| Group::new(&model)).transpose()?,
            is_projected: model.is_projected(),
            built: Built::default(),
            model,
            options,
        })
    }

    /// The same for a model that a plan has made from a valid one.
    pub fn derived(model: Model, options: SearchOptions) -> Result<Self, Stop> {
        Self::new(model, options).map_err(|_| Stop::TooLarge)
    }

    /// The engines for the model as a whole, or why there are none.
    pub fn leaf(&self, question: Question) -> Result<&Arc<Leaf>, Stop> {
        build_once(&self.built.leaves[question as usize], || Leaf::new(self, question).map(Arc::new))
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
            Ok(pairs) if self.options.propagation.lookahead().is_none() => {
                Ok(Some(Arc::new(ConflictGraph::new(&self.model, pairs, meter)?)))
            }
            _ => Ok(None),
        };
        build_once(&self.built.graph, build).map(Option::as_ref)
    }

    pub fn tables(&self, meter: &mut Meter) -> Result<Arc<Tables>, Stop> {
        let graph = self.graph(meter)?.expect("the plan has checked that the model fits a graph");
        Ok(Arc::clone(self.built.tables.get_or_init(|| Arc::new(Tables::new(&self.model, graph)))))
    }

    pub fn filters(&self, meter: &mut Meter) -> Result<Arc<Filters>, Stop> {
        let graph = self.graph(meter)?.expect("the plan has checked that the model fits a graph");
        build_once(&self.built.filters, || Filters::new(&self.model, graph, meter).map(Arc::new)).cloned()
    }

    pub fn incidence(&self) -> Arc<Incidence> {
        let cover = self.facts.cover.as_ref().expect("the plan has found the cover");
        Arc::clone(self.built.incidence.get_or_init(|| Arc::new(Incidence::new(cover))))
    }

    pub fn lockstep(&self) -> Option<&Lockstep> {
        let build =
            || Lockstep::of(&self.model).inspect(|_| log::info!("puzzles are first tried in lockstep"));
        self.built.lockstep.get_or_init(build).as_ref()
    }

    pub fn heuristics(&self, question: Question) -> Arc<Heuristics> {
        let build = || Arc::new(Heuristics::new(&self.model, self.options.orders, question));
        Arc::clone(self.built.heuristics[question as usize].get_or_init(build))
    }

    pub fn network(&self, meter: &mut Meter) -> Result<Arc<Network>, Stop> {
        let build = || {
            let pairs = Network::pairs_of(&self.model).expect("the model has been found to fit a network");
            Network::new(&self.model, pairs, meter).map(Arc::new)
        };
        build_once(&self.built.network, build).cloned()
    }

    /// The model as clauses and inequalities, or `None` if making those found a conflict.
    pub fn encoded(&self, optimising: bool, meter: &mut Meter) -> Result<Option<&Arc<Encoded>>, Stop> {
        let build = || Ok(Encoded::new(&self.model, optimising, meter)?.map(Arc::new));
        build_once(&self.built.encodings[usize::from(optimising)], build).map(Option::as_ref)
    }
}
