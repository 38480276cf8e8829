//! Exact cover.

use std::collections::BTreeMap;

use crate::domain::BoolVar;
use crate::model::{Constraint, all, sum};

/// The chosen `options` cover each of `items` exactly once, and any other item at most once. An option is a flag that
/// chooses it, and the items that it covers.
///
/// ```
/// let mut model = ferz::Model::new();
/// let chosen = model.bool_vars("chosen", 4);
/// let options = ["ab", "bc", "c", "ac"].map(str::chars);
/// model.require(ferz::exact_cover("abc".chars(), chosen.iter().copied().zip(options)));
/// assert_eq!(model.solver()?.first().value.unwrap().values(&chosen), [true, false, true, false]);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn exact_cover<T: Ord>(
    items: impl IntoIterator<Item = T>,
    options: impl IntoIterator<Item = (BoolVar, impl IntoIterator<Item = T>)>,
) -> Constraint {
    let mut covers: BTreeMap<T, _> = items.into_iter().map(|item| (item, (true, Vec::new()))).collect();
    for (chosen, items) in options {
        for item in items {
            covers.entry(item).or_default().1.push(chosen);
        }
    }
    all(covers
        .into_values()
        .map(|(is_needed, flags)| if is_needed { sum(flags).eq(1) } else { sum(flags).le(1) }))
}
