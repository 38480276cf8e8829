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
    #[cfg_attr(feature = "cli", value(alias = "mrv"))]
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

/// The orders that break the ties of another, in turn. There is room for each order once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ties([Option<VariableOrder>; 9]);

impl Ties {
    pub const NONE: Self = Self([None; 9]);

    pub fn then(mut self, order: VariableOrder) -> Self {
        if let Some(place) = self.0.iter_mut().find(|place| place.is_none_or(|own| own == order)) {
            *place = Some(order);
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0[0].is_none()
    }

    pub fn iter(&self) -> impl Iterator<Item = VariableOrder> + Clone {
        self.0.iter().map_while(|&order| order)
    }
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
    #[cfg_attr(feature = "cli", value(alias = "lcv"))]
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

/// Draws 64 bits at a time on any machine, so that a search takes the same course in WebAssembly.
pub(crate) fn shuffle<T>(items: &mut [T], random: &mut fastrand::Rng) {
    for index in 1..items.len() {
        items.swap(index, random.u64(..=index as u64) as usize);
    }
}
