//! The flags of every model.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgAction, Args, ValueEnum};

use super::driver::Request;
use super::failure::Failure;
use crate::scale::MAX_SHARDS;
use crate::{
    ClueSymmetry, Difficulty, Engine, Options, Propagation, Simd, ValueOrder, VariableOrder, Wanted,
};

/// How solutions are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A picture for people.
    Text,
    /// One solution per line.
    Line,
    /// A JSON list.
    Json,
    /// The model's [`Picture`](crate::picture::Picture) in box-drawing characters.
    Picture,
    /// The same as SVG. Several make one sheet.
    Svg,
    /// New puzzles as a book to print.
    Html,
}

impl Format {
    /// Whether a list is printed as one document, when all its items are there.
    pub(super) fn is_sheet(self) -> bool {
        matches!(self, Self::Svg | Self::Html)
    }

    /// What opens a list, stands between its items, ends each, and closes it.
    pub(super) fn list_marks(self) -> (&'static str, &'static str, &'static str, &'static str) {
        match self {
            Self::Text | Self::Picture => ("", "\n", "\n", ""),
            Self::Line | Self::Svg | Self::Html => ("", "", "\n", ""),
            Self::Json => ("[", ",", "", "]\n"),
        }
    }
}

/// The values of `--format`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Style {
    /// A picture for people
    Text,
    /// One solution per line
    Line,
    /// A JSON list; for trace, JSON Lines
    #[value(alias = "jsonl")]
    Json,
    /// Drawn in box-drawing characters
    Picture,
    /// Drawn as SVG; several make one sheet
    Svg,
    /// For --generate: a book to print, with the answers at the back
    Html,
    /// For compare
    Csv,
    /// For trace: the tree, for Graphviz
    Dot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Symmetry {
    /// Use the declared symmetries that can be proved
    Auto,
    /// Search everything
    Off,
}

#[derive(Args, Clone, Debug)]
pub(super) struct Flags {
    /// Print every solution (every optimal one, if there is an objective), in lexicographic order unless a search flag sets another
    #[arg(long, help_heading = "What to find")]
    pub all: bool,
    /// Stop after K solutions; without --all they come in whatever repeatable order is quick
    #[arg(long, value_name = "K", value_parser = number_in(0..=usize::MAX), allow_negative_numbers = true, help_heading = "What to find")]
    pub limit: Option<usize>,
    /// Print the number of solutions and nothing else
    #[arg(long, help_heading = "What to find")]
    pub count: bool,
    /// Print K independent draws, in each of which every solution is equally likely; --seed gives others
    #[arg(id = "shared-sample", long = "sample", value_name = "K", value_parser = number_in(0..=usize::MAX), allow_negative_numbers = true, conflicts_with_all = ["all", "limit", "count", "deducing", "long-count"], help_heading = "What to find")]
    pub sample: Option<usize>,
    /// Print up to K solutions that differ from each other as much as possible
    #[arg(id = "shared-diverse", long = "diverse", value_name = "K", value_parser = number_in(0..=usize::MAX), allow_negative_numbers = true, conflicts_with_all = ["all", "limit", "count", "shared-sample", "up_to_symmetry", "deducing", "long-count"], help_heading = "What to find")]
    pub diverse: Option<usize>,
    /// With --all or --count: one solution of each class of symmetric ones
    #[arg(long, help_heading = "What to find")]
    up_to_symmetry: bool,
    /// If there is no solution, name a minimal set of rules that conflict, and the fewest to drop
    #[arg(long, help_heading = "What to find")]
    pub explain: bool,
    #[command(flatten)]
    pub deducing: Deducing,

    /// With --generate: puzzles of this grade
    #[arg(
        id = "shared-difficulty",
        long = "difficulty",
        value_name = "GRADE",
        value_enum,
        help_heading = "New puzzles"
    )]
    difficulty: Option<Difficulty>,
    /// With --generate: where the clues stand
    #[arg(
        id = "shared-clue-symmetry",
        long = "clue-symmetry",
        value_name = "SYMMETRY",
        value_enum,
        default_value = "none",
        help_heading = "New puzzles"
    )]
    clue_symmetry: ClueSymmetry,

    /// How to print solutions [default: text]
    #[arg(long = "format", value_name = "FORMAT", value_enum, help_heading = "Output")]
    pub style: Option<Style>,
    /// Print statistics on standard error
    #[arg(long, help_heading = "Output")]
    pub stats: bool,
    /// Log what the solver does; twice for more. RUST_LOG works too
    #[arg(short, long, action = ArgAction::Count, help_heading = "Output")]
    pub verbose: u8,

    /// Which engine searches
    #[arg(long, value_enum, default_value = "auto", help_heading = "Search")]
    engine: Engine,
    /// How much to deduce at each node
    #[arg(long, value_enum, default_value = "auto", help_heading = "Search")]
    propagation: Propagation,
    /// Which variable to take next; in a list such as smallest,degree, a later order breaks ties
    #[arg(long, value_enum, value_delimiter = ',', default_value = "auto", help_heading = "Search")]
    variable: Vec<VariableOrder>,
    /// Which value to try first
    #[arg(long, value_enum, default_value = "auto", help_heading = "Search")]
    value: ValueOrder,
    /// Jump back to the cause of a dead end; with --propagation none or forward
    #[arg(long, help_heading = "Search")]
    backjump: bool,
    /// Treat a model's own search order as one way among others
    #[arg(id = "shared-free-search", long = "free-search", help_heading = "Search")]
    free_search: bool,
    /// Seeds every random choice; equal seeds give equal runs
    #[arg(
        long,
        value_name = "S",
        default_value_t = 0,
        allow_negative_numbers = true,
        help_heading = "Search"
    )]
    pub seed: u64,
    /// Which vector instructions the packed engine uses
    #[arg(long, value_enum, value_name = "LEVEL", default_value = "auto", help_heading = "Search")]
    pub simd: Simd,
    /// Whether counting may exploit declared symmetries
    #[arg(long, value_enum, default_value = "auto", help_heading = "Search")]
    symmetry: Symmetry,
    /// How many threads to use [default: every core, where that helps]
    #[arg(long, value_name = "T", value_parser = number_in(1..=1024), allow_negative_numbers = true, help_heading = "Search")]
    threads: Option<usize>,

    /// Stop after this long, print what was found, and exit with status 3
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true, help_heading = "Limits")]
    pub time_limit: Option<Duration>,
    /// The same after K nodes (for each puzzle of a file)
    #[arg(long, value_name = "K", value_parser = number_in(0..=usize::MAX), allow_negative_numbers = true, help_heading = "Limits")]
    node_limit: Option<usize>,
    /// The most memory that a decision diagram may take [default: 2048]
    #[arg(id = "shared-memory-limit", long = "memory-limit", value_name = "MB", value_parser = number_in(1..=1 << 24), allow_negative_numbers = true, help_heading = "Limits")]
    memory_limit: Option<usize>,

    #[command(flatten)]
    pub long_count: LongCount,
}

// The ids leave the plain words free for the arguments of a user's program.
#[derive(Args, Clone, Debug)]
#[group(id = "deducing", multiple = true, conflicts_with_all = ["all", "limit", "count", "long-count"])]
pub(super) struct Deducing {
    /// Print the easiest next step, with its technique and its reason; --format svg draws it
    #[arg(id = "shared-hint", long = "hint", help_heading = "What to find")]
    hint: bool,
    /// Print every step in turn, and the grade
    #[arg(id = "shared-steps", long = "steps", help_heading = "What to find")]
    pub steps: bool,
    /// Print how hard the puzzle is for a person: a word and a score
    #[arg(id = "shared-grade", long = "grade", conflicts_with_all = ["shared-hint", "shared-steps"], help_heading = "What to find")]
    pub grade: bool,
    /// Print the values that each variable has left after propagation, with no search
    #[arg(id = "shared-propagate-only", long = "propagate-only", help_heading = "What to find")]
    propagate_only: bool,
    /// Print the values that each variable has in some solution
    #[arg(id = "shared-candidates", long = "candidates", conflicts_with_all = ["shared-propagate-only", "shared-tally"], help_heading = "What to find")]
    candidates: bool,
    /// Print how many solutions have each value; --format svg draws a heat map
    #[arg(
        id = "shared-tally",
        long = "tally",
        conflicts_with = "shared-propagate-only",
        help_heading = "What to find"
    )]
    tally: bool,
}

/// Which of each variable's values are to be printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Values {
    Propagated,
    Candidates,
    Tally,
}

impl Values {
    pub fn flag(self) -> &'static str {
        match self {
            Self::Propagated => "--propagate-only",
            Self::Candidates => "--candidates",
            Self::Tally => "--tally",
        }
    }
}

impl Deducing {
    pub fn wants_hints(&self) -> bool {
        self.hint || self.wants_all_steps()
    }

    pub fn wants_all_steps(&self) -> bool {
        self.steps || self.grade
    }

    pub fn values(&self) -> Option<Values> {
        let wanted = [
            (self.propagate_only, Values::Propagated),
            (self.candidates, Values::Candidates),
            (self.tally, Values::Tally),
        ];
        wanted.into_iter().find_map(|(is_wanted, values)| is_wanted.then_some(values))
    }
}

#[derive(Args, Clone, Debug)]
#[group(id = "long-count", multiple = true, conflicts_with_all = ["all", "limit"])]
pub(super) struct LongCount {
    /// Count part I of K, from 0, and print a result for `merge`
    #[arg(long, value_name = "I/K", value_parser = shard, allow_hyphen_values = true, help_heading = "Long counts")]
    pub shard: Option<(usize, usize)>,
    /// Count, saving progress to FILE and resuming from it
    #[arg(long, value_name = "FILE", help_heading = "Long counts")]
    pub checkpoint: Option<PathBuf>,
    /// Cut the count as the shards with this version were cut, to finish their set
    #[arg(long, value_name = "N", requires = "shard", help_heading = "Long counts")]
    pub format_version: Option<u64>,
    /// Predict the nodes and the time of a count, by sampling
    #[arg(long, conflicts_with_all = ["shard", "checkpoint"], help_heading = "Long counts")]
    pub estimate: bool,
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    let numbers =
        text.split_once('/').and_then(|(index, of)| index.trim().parse().ok().zip(of.trim().parse().ok()));
    numbers
        .filter(|&(index, of)| index < of && of <= MAX_SHARDS)
        .ok_or_else(|| format!("expected I/K with 0 <= I < K <= {MAX_SHARDS}, such as 0/16"))
}

impl LongCount {
    pub fn is_wanted(&self) -> bool {
        self.shard.is_some() || self.checkpoint.is_some() || self.estimate
    }
}

/// A way to look at a model other than solving it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Verb {
    /// Run a model under each strategy, and tabulate their work; a range such as 4..12 sweeps an argument
    Compare,
    /// Print a model's search in words, a line per step
    Trace,
    /// Write a page that plays the search of two strategies side by side
    Explore,
}

/// The flags that the verbs add.
#[derive(Args)]
pub(super) struct StudyFlags {
    /// Write to this file; for compare, a name that ends in .svg gets a plot
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// For trace and explore: arc consistency arc by arc, with AC-3's queue
    #[arg(id = "shared-arcs", long = "arcs", help_heading = "Output")]
    pub arcs: bool,
}

impl Flags {
    /// The options that the flags ask for. The time limit covers the whole run, so it is not among them.
    pub fn options(&self) -> Options {
        let options = Options::new()
            .engine(self.engine)
            .simd(self.simd)
            .propagation(self.propagation)
            .variable(self.variable[0])
            .value(self.value)
            .seed(self.seed)
            .backjump(self.backjump)
            .free_search(self.free_search)
            .threads(self.threads.unwrap_or(0))
            .use_symmetry(self.symmetry == Symmetry::Auto)
            .up_to_symmetry(self.up_to_symmetry && self.wants_several());
        let options = self.variable[1..].iter().fold(options, |options, &order| options.break_ties(order));
        let options = self.memory_limit.into_iter().fold(options, Options::memory_limit);
        match self.node_limit {
            Some(limit) => options.node_limit(limit as u64),
            None => options,
        }
    }

    pub fn format(&self) -> Option<Format> {
        match self.style? {
            Style::Line => Some(Format::Line),
            Style::Json => Some(Format::Json),
            Style::Picture => Some(Format::Picture),
            Style::Svg => Some(Format::Svg),
            Style::Html => Some(Format::Html),
            _ => Some(Format::Text),
        }
    }

    pub fn check_style(&self, verb: Option<Verb>) -> Result<(), Failure> {
        if let Some(values) = self.deducing.values() {
            let flag = values.flag();
            if verb.is_some() || self.deducing.wants_hints() {
                return Err(Failure::input(format_args!(
                    "{flag} goes with no verb, and not with --hint, --steps or --grade"
                )));
            }
            if values != Values::Tally && matches!(self.style, Some(Style::Picture | Style::Svg)) {
                return Err(Failure::input(format_args!(
                    "{flag} prints text or JSON, not pictures; --tally draws one"
                )));
            }
        }
        match self.style {
            _ if verb.is_some() && self.long_count.is_wanted() => {
                Err(Failure::input("--shard, --checkpoint and --estimate go with no verb"))
            }
            _ if verb.is_some() && self.deducing.wants_hints() => {
                Err(Failure::input("--hint, --steps and --grade go with no verb"))
            }
            _ if verb.is_some() && self.is_selection() => {
                Err(Failure::input("--sample and --diverse go with no verb"))
            }
            Some(Style::Picture | Style::Svg) if verb.is_some() || self.deducing.grade => {
                Err(Failure::input(
                    "--format picture and --format svg draw solutions, puzzles and hints, not grades or studies",
                ))
            }
            Some(Style::Csv) if verb != Some(Verb::Compare) => {
                Err(Failure::input("--format csv goes with compare"))
            }
            Some(Style::Dot) if verb != Some(Verb::Trace) => {
                Err(Failure::input("--format dot goes with trace"))
            }
            _ => Ok(()),
        }
    }

    pub fn wanted(&self) -> Wanted {
        Wanted::new(self.difficulty, self.clue_symmetry)
    }

    /// Refuses what only goes with new puzzles.
    pub fn check_not_generating(&self) -> Result<(), Failure> {
        if self.wanted() != Wanted::default() || self.style == Some(Style::Html) {
            return Err(Failure::input("--difficulty, --clue-symmetry and --format html go with --generate"));
        }
        Ok(())
    }

    /// The solutions to print.
    pub fn request(&self) -> Request {
        let limit = self.limit.unwrap_or(if self.all { usize::MAX } else { 1 });
        let sample = self.sample.map(|draws| Request::Sample { draws, seed: self.seed });
        sample
            .or(self.diverse.map(Request::Diverse))
            .unwrap_or(Request::Solutions { limit, in_order: self.all })
    }

    pub fn wants_several(&self) -> bool {
        self.all || self.limit.is_some() || self.is_about_all()
    }

    /// Whether some solutions are to be picked from the whole set.
    pub fn is_selection(&self) -> bool {
        self.sample.is_some() || self.diverse.is_some()
    }

    /// Whether the answer rests on the whole set of solutions, and comes only at the end.
    pub fn is_about_all(&self) -> bool {
        let Deducing { candidates, tally, .. } = self.deducing;
        self.count || self.long_count.is_wanted() || self.is_selection() || candidates || tally
    }
}

/// A `value_parser` for a whole number in `range`, whose error states the limits.
pub fn number_in(
    range: RangeInclusive<usize>,
) -> impl Fn(&str) -> Result<usize, String> + Clone + Send + Sync {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("expected a whole number from {} to {}", range.start(), range.end()))
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "expected a number of seconds, such as 10 or 0.5".into())
}
