//! The orders in which a search can take variables and values.

use super::named_enum;

named_enum! {
    /// Which variable a search takes next. Ties go to the earliest declared.
    pub enum VariableOrder {
        /// Whatever suits the engine and the question
        #[default]
        Auto = "auto",
        /// In order of declaration
        Input = "input",
        /// The one with the fewest values left
        Smallest = "smallest" | "mrv",
        /// The one in the most constraints
        Degree = "degree",
        /// The one with the fewest values for the conflicts that it has been in (weighted degree)
        Weighted = "weighted",
        /// The one with the most values left
        Largest = "largest",
        /// The one with the lowest value left
        LowestMin = "lowest-min",
        /// The one with the highest value left
        HighestMax = "highest-max",
        /// The one with the widest gap between its two lowest values
        Regret = "regret",
    }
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

named_enum! {
    /// Which value a search tries first.
    pub enum ValueOrder {
        /// Whatever suits the question
        #[default]
        Auto = "auto",
        /// The smallest
        Min = "min",
        /// The largest
        Max = "max",
        /// The nearest to the middle of the bounds
        Middle = "middle",
        /// Any, by the seed
        Random = "random",
        /// The one that leaves the other variables most values
        LeastConstraining = "least-constraining" | "lcv",
        /// The middle one in order
        Median = "median",
        /// The lower half of the range, and then the upper
        LowerHalf = "lower-half",
        /// The upper half of the range, and then the lower
        UpperHalf = "upper-half",
    }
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
