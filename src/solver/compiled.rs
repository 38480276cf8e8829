//! Chooses an engine by the shape of a model, and keeps what the engines build from it.

use std::sync::{Arc, OnceLock};

use super::{Engine, Options, Propagation};
use crate::error::{Error, ErrorKind};
use crate::model::{ConflictGraph, Group, Model, Pairs};
use crate::packed::{self, Tables};
use crate::propagation::{Halt, Space};
use crate::run::{Control, Meter, Search, Stop, VariableOrder};
use crate::search::{General, Network, Textbook};

/// Rows beyond this many bytes leave the caches, and the general engine is faster.
const MAX_CACHED_TABLES: usize = 4 << 20;
/// The limit when the packed engine is asked for by name.
const MAX_TABLES: usize = 256 << 20;

/// What is wanted, which bears on the order of the search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    Any,
    All,
    Count,
}

/// The parts are built at the first question that needs them, so that its limits cover that work too.
pub(super) struct Compiled {
    pub model: Model,
    pub options: Options,
    /// The symmetry group, when one solution of each class is wanted.
    pub group: Option<Group>,
    packed: bool,
    /// The model's pairs, if it is small enough for a conflict graph or a network, whichever applies.
    pairs: Option<Pairs>,
    graph: OnceLock<Arc<ConflictGraph>>,
    tables: OnceLock<Arc<Tables>>,
    network: OnceLock<Arc<Network>>,
    /// The propagated root of the general engine, or of the packed engine's residual. `None` has no solution.
    space: OnceLock<Option<Space>>,
}

fn build_once<T>(cell: &OnceLock<T>, build: impl FnOnce() -> Result<T, Stop>) -> Result<&T, Stop> {
    match cell.get() {
        Some(built) => Ok(built),
        None => build().map(|built| cell.get_or_init(|| built)),
    }
}

impl Compiled {
    pub fn new(model: &Model, options: Options) -> Result<Self, Error> {
        model.validate()?;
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
            pairs: pairs.ok(),
            graph: OnceLock::new(),
            tables: OnceLock::new(),
            network: OnceLock::new(),
            space: OnceLock::new(),
        })
    }

    pub fn is_packed(&self) -> bool {
        self.packed
    }

    /// A meter for a new question.
    pub fn meter(&self) -> Meter {
        Meter::new(&Control::new(&self.options.limits, if self.packed { "packed" } else { "general" }))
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

    pub fn order(&self, question: Question) -> VariableOrder {
        let textbook = self.options.propagation.lookahead().is_some();
        match self.options.variable {
            VariableOrder::Auto if textbook || question == Question::All => VariableOrder::Input,
            order => order,
        }
    }

    /// A new search, which shares no state with earlier ones, so that it always takes the same course.
    pub fn search(&self, question: Question, meter: &mut Meter) -> Result<Box<dyn Search>, Stop> {
        let order = self.order(question);
        if let (Some(lookahead), Some(pairs)) = (self.options.propagation.lookahead(), &self.pairs) {
            let network =
                build_once(&self.network, || Network::new(&self.model, pairs.clone(), meter).map(Arc::new))?;
            return Ok(Box::new(Textbook::new(Arc::clone(network), lookahead, order)));
        }
        let space = if self.packed
            && let Some(graph) = self.graph(meter)?
        {
            let tables = self.tables.get_or_init(|| Arc::new(Tables::new(&self.model, graph)));
            if graph.residual.is_empty() {
                return Ok(packed::search(tables, None, order, !self.options.portable));
            }
            if let Some(residual) = self.space(graph.residual.iter().copied(), meter)? {
                return Ok(packed::search(tables, Some(residual), order, !self.options.portable));
            }
            None
        } else {
            self.space(0..self.model.constraints.len(), meter)?
        };
        Ok(Box::new(General::new(space, self.model.variables.len(), order)))
    }

    fn space(
        &self,
        constraints: impl Iterator<Item = usize>,
        meter: &mut Meter,
    ) -> Result<Option<Space>, Stop> {
        let build = || {
            let strongest = self.options.propagation == Propagation::Domain;
            let Some(mut space) = self.model.to_space(constraints, strongest) else { return Ok(None) };
            match space.propagate(meter) {
                Ok(()) => Ok(Some(space)),
                Err(Halt::Conflict(_)) => Ok(None),
                Err(Halt::Stopped(stop)) => Err(stop),
            }
        };
        build_once(&self.space, build).cloned()
    }
}

/// The bytes that the packed engine's tables would take, or why it cannot run.
fn packed_size(model: &Model, options: &Options, pairs: &Result<Pairs, String>) -> Result<usize, String> {
    if options.propagation != Propagation::Auto {
        return Err("it has its own propagation, so leave that on auto".into());
    }
    let pairs = pairs.as_ref().map_err(String::clone)?;
    match Tables::size(pairs, &model.places(pairs).unwrap_or_default()) {
        size if size > MAX_TABLES => {
            Err(format!("its tables would take {} MB, and the limit is {}", size >> 20, MAX_TABLES >> 20))
        }
        size => Ok(size),
    }
}
