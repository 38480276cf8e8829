//! The variables take the values of one of a list of rows, or of none of them.

mod allowed;
mod binary;
mod forbidden;
mod live_rows;
mod sparse_bit_set;

use crate::domain::{Domain, IntVar};
use crate::propagation::{Builder, Conflict, Form};
use binary::Binary;

/// Adds the propagator that suits the table's shape. The rows are distinct, and as long as `variables`.
pub(crate) fn post<'a>(
    builder: &mut Builder,
    variables: &[IntVar],
    rows: impl Iterator<Item = &'a [i64]>,
    allowed: bool,
) {
    let store = builder.store();
    let possible = |row: &&[i64]| variables.iter().zip(*row).all(|(&x, &value)| store.contains(x, value));
    let rows: Vec<&[i64]> = rows.filter(possible).collect();
    if rows.is_empty() || variables.is_empty() {
        let holds = rows.is_empty() != allowed;
        return builder.restrict(|_| holds.then_some(()).ok_or(Conflict));
    }
    if allowed {
        for (column, &variable) in variables.iter().enumerate() {
            let values: Domain = rows.iter().map(|row| row[column]).collect();
            builder.restrict(|store| store.intersect(variable, &values));
        }
    }
    let form = || Form::Table { variables: variables.to_vec(), cells: rows.concat(), allowed };
    if builder.state((3 * rows.len() * variables.len()) as u64, form) {
        return;
    }
    if let Some(binary) = Binary::new(builder.store(), variables, &rows, allowed) {
        return builder.add(binary);
    } else if allowed {
        let propagator = allowed::Allowed::new(builder, variables, &rows);
        builder.add(propagator);
    } else {
        let propagator = forbidden::Forbidden(live_rows::LiveRows::new(builder, variables, &rows));
        builder.add(propagator);
    }
    builder.add_steps(rows.len() * variables.len() / 256);
}
