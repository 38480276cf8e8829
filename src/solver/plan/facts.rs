//! What every plan for one model goes by, and the options that no plan can follow.

use super::TURN;
use crate::compile::{ConflictGraph, Cover, Pairs};
use crate::error::{Error, ErrorKind};
use crate::model::{Constraint, Model};
use crate::packed::Tables;
use crate::run::{ValueOrder, VariableOrder};
use crate::search::Orders;
use crate::solver::options::SearchOptions;
use crate::solver::{Engine, Propagation};

/// Rows beyond this many bytes leave the caches, and the general engine is faster.
const MAX_CACHED_TABLES: usize = 4 << 20;
/// The limit when the packed engine is asked for by name.
const MAX_TABLES: usize = 256 << 20;
/// A complete search remembers each value that it removes, in some tens of bytes.
const MAX_REMOVABLE_VALUES: u64 = 100_000_000;

pub(crate) struct Facts {
    /// Why the packed engine is not the first choice, if it is not.
    pub against_packing: Option<String>,
    /// Whether its tables would fit the caches, so that it may be the faster even so.
    pub may_pack: bool,
    /// About the steps that it takes to build those tables.
    pub packing_steps: u64,
    /// Whether its masks would cover every constraint.
    pub is_pairwise: bool,
    /// The model as an exact cover, if it is one and the options let it be searched as that.
    pub cover: Option<Cover>,
    /// The variables and the constraints.
    pub items: u64,
    removable_values: u64,
}

fn unsupported(reason: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, reason)
}

impl Facts {
    /// It is an error if the options name the packed engine, and it cannot take the model.
    pub fn new(model: &Model, options: &SearchOptions) -> Result<Self, Error> {
        let may_cover = matches!(options.engine, Engine::Auto | Engine::Packed)
            && !options.is_steered()
            && model.objective.is_none();
        let cover = if may_cover { Cover::of(model) } else { None };
        let size = packed_size(model, options);
        let may_pack = size.as_ref().is_ok_and(|&size| size <= MAX_CACHED_TABLES);
        let packing_steps = size.as_ref().map_or(0, |&bytes| bytes as u64 / 16);
        let is_pairwise = size.is_ok() && model.constraints.iter().all(Constraint::is_pairwise);
        let against_packing = match size {
            Err(reason) if options.engine == Engine::Packed && cover.is_none() => {
                return Err(unsupported(format!("the packed engine cannot take this model: {reason}")));
            }
            Err(reason) => Some(reason),
            Ok(_) if options.engine == Engine::Packed => None,
            Ok(_) if !may_pack => Some("its tables would not fit the caches".into()),
            Ok(_) if !model.is_mostly_pairwise() => {
                Some("most constraints are on more than two variables".into())
            }
            Ok(_) => None,
        };
        let items = (model.variables.len() + model.constraints.len()) as u64;
        Ok(Self {
            against_packing,
            may_pack,
            packing_steps,
            is_pairwise,
            cover,
            items,
            removable_values: model.removable_values(),
        })
    }

    /// The steps after which a single propagation is suspected of creeping.
    pub fn propagation_budget(&self) -> u64 {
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

/// Refuses options that contradict each other, the processor or the model.
pub fn check_options(model: &Model, options: &SearchOptions) -> Result<(), Error> {
    let local = |reason| format!("the local engine cannot take this model: {reason}");
    let reason = match options.engine {
        _ if options.backjump && !matches!(options.propagation, Propagation::None | Propagation::Forward) => {
            "backjumping goes with the propagation `none` or `forward`".into()
        }
        _ if options.simd.available().is_none() => {
            format!("this processor lacks the vector instructions `{}`", options.simd)
        }
        _ if options.up_to_symmetry && model.is_projected() => {
            "solutions cannot be both projected and taken up to symmetry".into()
        }
        _ if options.forces_diagram && options.is_steered() => {
            "the decision diagram has its own propagation and order, so leave those on auto".into()
        }
        Engine::Learning if options.is_steered() => {
            "the learning search has its own propagation and order, so leave those on auto".into()
        }
        Engine::Local if model.objective.is_some() => local("it does not optimise"),
        Engine::Local if options.up_to_symmetry => local("it only finds one solution, not one of each class"),
        Engine::Local if options.is_steered() => {
            local("it neither propagates nor follows an order, so leave those on auto")
        }
        _ => return Ok(()),
    };
    Err(unsupported(reason))
}

/// The bytes that the packed engine's tables would take, or why it cannot run.
fn packed_size(model: &Model, options: &SearchOptions) -> Result<usize, String> {
    if !matches!(options.engine, Engine::Auto | Engine::Packed) {
        return Err("the options name another".into());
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
