//! What is seen along a line.

use crate::model::{Expr, max, min, sum, weighted_sum};

/// How many of `heights` are greater than all before them: the skyscrapers that are seen from the start of a line.
/// The line may be about as long as [`MAX_NESTING`](crate::MAX_NESTING). It has no value where a height has none.
///
/// ```
/// let mut model = ferz::Model::new();
/// let heights = model.int_vars("height", 4, 1..=4);
/// model.require(ferz::all_different(&heights));
/// model.require(ferz::visible(&heights).eq(2));
/// assert_eq!(model.solver()?.count().value, 11);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn visible(heights: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    let mut tallest: Option<Expr> = None;
    sum(heights.into_iter().map(Into::into).map(|height: Expr| {
        let is_seen = tallest.as_ref().map_or(Expr::from(1), |tallest| height.gt(tallest).into());
        tallest = Some(tallest.take().map_or(height.clone(), |tallest| max([tallest, height.clone()])));
        // After a division by zero the comparison is merely false. The term of weight 0 leaves the sum with no value.
        if height.operation().is_some() { weighted_sum([(1, is_seen), (0, height)]) } else { is_seen }
    }))
}

/// How many of `clear`, which are flags or conditions, hold before the first that does not: how far one sees.
///
/// ```
/// let mut model = ferz::Model::new();
/// let clear = model.bool_vars("clear", 4);
/// model.require(ferz::run_length(&clear).eq(2));
/// assert_eq!(model.solver()?.solutions().next().unwrap().values(&clear), [true, true, false, false]);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn run_length(clear: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    let clear: Vec<Expr> = clear.into_iter().map(Into::into).collect();
    let length = clear.len();
    let ends = clear.into_iter().enumerate().map(|(place, is_clear)| is_clear * (length - place) + place);
    min(ends.chain([length.into()]))
}
