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
}
