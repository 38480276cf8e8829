//! Orders and permutations.
