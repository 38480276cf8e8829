//! How to solve.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::error::{Error, ErrorKind};
use crate::local::Budget;
use crate::packed::Simd;
use crate::run::{Cancel, Limits, Progress, ValueOrder, VariableOrder, named_enum};
use crate::search::{Lookahead, Orders};

/// The most threads that a solver may be given.
const MAX_THREADS: usize = 1024;

named_enum! {
    /// Which engine searches. All but the local one give the same solutions.
    pub enum Engine {
        /// Chosen by the shape of the constraints
        #[default]
        Auto = "auto",
        /// Propagators and a queue, for any model
        General = "general",
        /// All domains side by side in vector registers, for models of small domains
        Packed = "packed",
        /// Min-conflicts, for one solution of a very large model; it cannot prove that there is none
        Local = "local",
        /// Learns a clause from each conflict, for one solution or the best of a hard model; the general engine counts
        Learning = "learning",
        /// A decision diagram, which counts, tallies and samples a narrow model without meeting each solution
        Diagram = "diagram",
    }
}

named_enum! {
    /// How much the search deduces at each node.
    pub enum Propagation {
        /// Whatever is usually fastest
        #[default]
        Auto = "auto",
        /// Plain backtracking
        None = "none",
        /// Forward checking
        Forward = "forward",
        /// Arc consistency on the binary decomposition
        Arc = "arc" | "ac3",
        /// Every constraint at its strongest
        Domain = "domain",
    }
}

impl Propagation {
    /// The textbook strategy that this is, if any.
    pub(crate) fn lookahead(self) -> Option<Lookahead> {
        match self {
            Self::None => Some(Lookahead::None),
            Self::Forward => Some(Lookahead::Forward),
            Self::Arc => Some(Lookahead::Arc),
            Self::Auto | Self::Domain => None,
        }
    }
}

/// How to solve a model. The defaults suit most.
///
/// ```
/// use std::time::Duration;
/// use ferz::{Options, Propagation};
///
/// let options = Options::new().propagation(Propagation::Forward).time_limit(Duration::from_secs(10));
/// let solver = ferz::models::queens::Queens::new(8).model.solver_with(options)?;
/// assert_eq!(solver.count().stats.nodes, 1724);
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) search: SearchOptions,
    pub(crate) run: RunOptions,
}

/// The options that plans and compiled forms depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SearchOptions {
    /// The diagram answers only some questions, so for the others this is then automatic.
    pub engine: Engine,
    pub forces_diagram: bool,
    pub propagation: Propagation,
    pub orders: Orders,
    pub backjump: bool,
    pub ignore_symmetry: bool,
    pub up_to_symmetry: bool,
    pub simd: Simd,
    pub free_search: bool,
}

/// The options that may change between two questions at no cost.
#[derive(Clone, Default)]
pub(crate) struct RunOptions {
    pub seed: u64,
    pub threads: usize,
    pub limits: Limits,
    megabytes: Option<usize>,
    /// The size of the sample that is being drawn.
    pub draws: usize,
}

impl Options {
    /// The defaults: every choice automatic, and no limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the engine. If it cannot take the model, the solver says why.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.search.forces_diagram = engine == Engine::Diagram;
        self.search.engine = if engine == Engine::Diagram { Engine::Auto } else { engine };
        self
    }

    /// Chooses how much to deduce. The textbook strategies (none, forward and arc) default to input order, lowest
    /// value, one thread and no use of symmetry, so that their counts are the textbook's.
    pub fn propagation(mut self, propagation: Propagation) -> Self {
        self.search.propagation = propagation;
        self
    }

    /// Chooses which variable comes next.
    pub fn variable(mut self, order: VariableOrder) -> Self {
        self.search.orders.variable = order;
        self
    }

    /// Lets `order` choose among the variables that the earlier orders hold equal.
    ///
    /// ```
    /// use ferz::{Options, Propagation, VariableOrder};
    ///
    /// let mut model = ferz::Model::new();
    /// let [left, middle, right] = ["left", "middle", "right"].map(|name| model.int_var(name, 1..=2));
    /// model.require(left.ne(middle));
    /// model.require(middle.ne(right));
    /// let options = Options::new().propagation(Propagation::Forward).variable(VariableOrder::Smallest);
    /// let first = model.solver_with(options.break_ties(VariableOrder::Degree))?.first().value.unwrap();
    /// assert_eq!(first.value(middle), 1);
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn break_ties(mut self, order: VariableOrder) -> Self {
        self.search.orders.ties = self.search.orders.ties.then(order);
        self
    }

    /// Chooses which value comes first.
    pub fn value(mut self, order: ValueOrder) -> Self {
        self.search.orders.value = order;
        self
    }

    /// Whether a dead end jumps back to its cause. It goes with the propagation none or forward.
    pub fn backjump(mut self, backjump: bool) -> Self {
        self.search.backjump = backjump;
        self
    }

    /// Seeds every random choice of every engine. Equal seeds give equal runs.
    pub fn seed(mut self, seed: u64) -> Self {
        self.run.seed = seed;
        self
    }

    /// Sets the threads, up to 1,024; 0, the default, means every core. The answers of a search that finishes do not
    /// depend on it.
    pub fn threads(mut self, threads: usize) -> Self {
        self.run.threads = threads;
        self
    }

    /// Whether a count may exploit the declared symmetries that it can prove. It may by default.
    pub fn use_symmetry(mut self, allowed: bool) -> Self {
        self.search.ignore_symmetry = !allowed;
        self
    }

    /// Whether to list and count only the lexicographically least solution of each class of symmetric ones.
    pub fn up_to_symmetry(mut self, up_to_symmetry: bool) -> Self {
        self.search.up_to_symmetry = up_to_symmetry;
        self
    }

    /// Chooses the vector instructions. If the processor lacks them, the solver says so.
    pub fn simd(mut self, simd: Simd) -> Self {
        self.search.simd = simd;
        self
    }

    /// Makes the model's own search one way among others, so that a solution need not be the one that it leads to.
    pub fn free_search(mut self, free_search: bool) -> Self {
        self.search.free_search = free_search;
        self
    }

    /// Stops each question after this much wall time.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.run.limits.time = Some(limit);
        self
    }

    /// Stops each question after this many nodes. It then runs on one thread, so that it stops at the same place.
    pub fn node_limit(mut self, limit: u64) -> Self {
        self.run.limits.nodes = Some(limit);
        self
    }

    /// Gives up after this many steps of any one meter.
    pub(crate) fn step_limit(mut self, limit: u64) -> Self {
        self.run.limits.steps = Some(limit);
        self
    }

    /// Sets the most memory that a decision diagram may take: 2,048 MB by default, and a quarter of that in WebAssembly.
    /// Past it a search takes over, unless the options name the diagram.
    pub fn memory_limit(mut self, megabytes: usize) -> Self {
        self.run.megabytes = Some(megabytes);
        self
    }

    /// Stops when `cancel` is thrown.
    pub fn cancel(mut self, cancel: &Cancel) -> Self {
        self.run.limits.cancel = Some(cancel.clone());
        self
    }

    /// Calls `report` about ten times a second during a search, from any of its threads.
    pub fn on_progress(mut self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.run.limits.on_progress = Some(Arc::new(report));
        self
    }

    /// The threads to use, with the defaults resolved.
    #[cfg(feature = "cli")]
    pub(crate) fn thread_count(&self) -> usize {
        self.run.thread_count(&self.search)
    }
}

impl SearchOptions {
    /// Whether they name a propagation or an order.
    pub fn is_steered(&self) -> bool {
        self.propagation != Propagation::Auto || self.orders != Orders::default()
    }

    /// Whether they leave both the engine and its way of searching to the plan.
    pub fn is_automatic(&self) -> bool {
        self.engine == Engine::Auto && !self.is_steered()
    }
}

impl RunOptions {
    pub fn check(&self) -> Result<(), Error> {
        if self.threads <= MAX_THREADS {
            return Ok(());
        }
        let message = format!("there are at most {MAX_THREADS} threads, and not {}", self.threads);
        Err(Error::new(ErrorKind::TooLarge, message))
    }

    /// In bytes.
    pub fn memory_limit(&self) -> usize {
        self.megabytes.unwrap_or(if usize::BITS > 32 { 2048 } else { 512 }).saturating_mul(1 << 20)
    }

    /// How long local search tries when it is the only hope. A limit of the user's takes the place of its own.
    pub fn budget(&self) -> Budget {
        if self.limits.time.is_some() || self.limits.nodes.is_some() {
            Budget::ENDLESS
        } else {
            Budget::GENEROUS
        }
    }

    pub fn thread_count(&self, search: &SearchOptions) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        match self.threads {
            _ if self.limits.nodes.is_some() => 1,
            0 if search.propagation.lookahead().is_some() => 1,
            0 => *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from)),
            threads => threads,
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut options = formatter.debug_struct("Options");
        options.field("search", &self.search).field("threads", &self.run.threads).finish_non_exhaustive()
    }
}
