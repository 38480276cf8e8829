//! The orders in which a search can take variables and values.

/// Which variable a search takes next. Ties go to the earliest declared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum VariableOrder {
    /// Whatever suits the engine and the question
    #[default]
    Auto,
    /// In order of declaration
    Input,
    /// The one with the fewest values left
    Smallest,
    /// The one in the most constraints
    Degree,
    /// The one with the fewest values for the conflicts that it has been in (weighted degree)
    Weighted,
    /// The one with the most values left
    Largest,
    /// The one with the lowest value left
    LowestMin,
    /// The one with the highest value left
    HighestMax,
    /// The one with the widest gap between its two lowest values
    Regret,
}

/// Which value a search tries first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum ValueOrder {
    /// Whatever suits the question
    #[default]
    Auto,
    /// The smallest
    Min,
    /// The largest
    Max,
    /// The nearest to the middle of the bounds
    Middle,
    /// Any, by the seed
    Random,
    /// The one that leaves the other variables most values
    LeastConstraining,
    /// The middle one in order
    Median,
    /// The lower half of the range, and then the upper
    LowerHalf,
    /// The upper half of the range, and then the lower
    UpperHalf,
}

/// When a search for one solution, or for the best, starts afresh. What its last 48 runs ruled out stays so, as
/// nogoods; it is complete all the same, since the runs grow.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Restarts {
    /// Geometrically if the search is left to choose its own order, and otherwise never.
    #[default]
    Auto,
    /// Never.
    Never,
    /// After this many failures, times each next term of Luby's sequence 1, 1, 2, 1, 1, 2, 4 and so on.
    Luby(u64),
    /// After this many failures, and then each time after this factor more. Each run is longer than the last.
    Geometric(u64, f64),
}
