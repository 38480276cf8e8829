//! How to solve.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::local::Patience;
use crate::packed::Simd;
use crate::run::{Cancel, Limits, Progress, ValueOrder, VariableOrder, named_enum};
use crate::search::{Lookahead, Orders};

/// More threads than this are never started.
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
    pub(crate) engine: Engine,
    pub(crate) propagation: Propagation,
    pub(crate) orders: Orders,
    pub(crate) backjump: bool,
    pub(crate) seed: u64,
    pub(crate) threads: usize,
    pub(crate) ignore_symmetry: bool,
    pub(crate) up_to_symmetry: bool,
    pub(crate) simd: Simd,
    pub(crate) one_question: bool,
    pub(crate) free_search: bool,
    pub(crate) unpacked: bool,
    /// Whether the model is a puzzle, which is expected to have about one solution.
    pub(crate) is_puzzle: bool,
    /// Whether a study asks for clause learning.
    pub(crate) plain_learning: bool,
    pub(crate) limits: Limits,
}

impl Options {
    /// The defaults: every choice automatic, and no limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the engine. If it cannot take the model, the solver says why.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Chooses how much to deduce. The textbook strategies (none, forward and arc) default to input order, lowest
    /// value, one thread and no use of symmetry, so that their counts are the textbook's.
    pub fn propagation(self, propagation: Propagation) -> Self {
        Self { propagation, ..self }
    }

    /// Chooses which variable comes next.
    pub fn variable(mut self, order: VariableOrder) -> Self {
        self.orders.variable = order;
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
        self.orders.ties = self.orders.ties.then(order);
        self
    }

    /// Chooses which value comes first.
    pub fn value(mut self, order: ValueOrder) -> Self {
        self.orders.value = order;
        self
    }

    /// Whether a dead end jumps back to its cause. It goes with the propagation none or forward.
    pub fn backjump(self, backjump: bool) -> Self {
        Self { backjump, ..self }
    }

    /// Seeds every random choice of every engine. Equal seeds give equal runs.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the threads; 0, the default, means every core. The answers of a search that finishes do not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.min(MAX_THREADS), ..self }
    }

    /// Whether a count may exploit the declared symmetries that it can prove. It may by default.
    pub fn use_symmetry(self, allowed: bool) -> Self {
        Self { ignore_symmetry: !allowed, ..self }
    }

    /// Whether to list and count only the lexicographically least solution of each class of symmetric ones.
    pub fn up_to_symmetry(self, up_to_symmetry: bool) -> Self {
        Self { up_to_symmetry, ..self }
    }

    /// Whether to use the CPU's vector instructions where it has them, as is the default, or portable code.
    pub fn simd(self, allowed: bool) -> Self {
        self.simd_level(if allowed { Simd::Auto } else { Simd::Portable })
    }

    /// Chooses the vector instructions. If the processor lacks them, the solver says so.
    pub fn simd_level(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// Stops each question after this much wall time.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.limits.time = Some(limit);
        self
    }

    /// Stops each question after this many nodes. It then runs on one thread, so that it stops at the same place.
    pub fn node_limit(mut self, limit: u64) -> Self {
        self.limits.nodes = Some(limit);
        self
    }

    /// Stops when `cancel` is thrown.
    pub fn cancel(mut self, cancel: &Cancel) -> Self {
        self.limits.cancel = Some(cancel.clone());
        self
    }

    /// Calls `report` about ten times a second during a search, from any of its threads.
    pub fn on_progress(mut self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.limits.on_progress = Some(Arc::new(report));
        self
    }

    /// Keeps no compiled copy for later questions, which nearly halves the memory of a large model.
    #[cfg(feature = "cli")]
    pub(crate) fn for_one_question(self) -> Self {
        Self { one_question: true, ..self }
    }

    /// Makes the model's own search one way among others, so that a solution need not be the one that it leads to.
    #[cfg(feature = "cli")]
    pub(crate) fn free_search(self, free_search: bool) -> Self {
        Self { free_search, ..self }
    }

    /// Keeps the automatic choice off the packed engine.
    pub(crate) fn unpacked(self) -> Self {
        Self { unpacked: true, ..self }
    }

    /// How long local search tries when it is the only hope. A limit of the user's takes the place of its own.
    pub(crate) fn patience(&self) -> Patience {
        if self.limits.time.is_some() || self.limits.nodes.is_some() {
            Patience::ENDLESS
        } else {
            Patience::GENEROUS
        }
    }

    /// The threads to use, with the defaults resolved.
    pub(crate) fn thread_count(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        match self.threads {
            _ if self.limits.nodes.is_some() => 1,
            0 if self.propagation.lookahead().is_some() => 1,
            0 => *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from)),
            threads => threads,
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut options = formatter.debug_struct("Options");
        options.field("engine", &self.engine).field("propagation", &self.propagation);
        options.field("orders", &self.orders).field("threads", &self.threads).finish_non_exhaustive()
    }
}
