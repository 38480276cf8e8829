//! Covers a set of values, however far apart, with words.

/// The bases of the fewest windows of 64 consecutive values that cover `ascending`.
pub(super) fn cover(ascending: impl IntoIterator<Item = i64>) -> Vec<i64> {
    let mut bases: Vec<i64> = Vec::new();
    for value in ascending {
        if bases.last().is_none_or(|&base| value - base >= 64) {
            bases.push(value);
        }
    }
    bases
}

/// The window that holds a covered `value`, and its bit there.
pub(super) fn locate(bases: &[i64], value: i64) -> (usize, usize) {
    let window = bases.partition_point(|&base| base <= value) - 1;
    (window, (value - bases[window]) as usize)
}
