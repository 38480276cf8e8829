//! FlatZinc's built-in constraints, each of which may also be reified (`_reif`) or half-reified (`_imp`).

use super::aliases::as_difference;
use super::globals;
use super::parser::Value;
use crate::model::{Constraint, Expr, Model, Operation};
use crate::{Strength, abs, all, any, max, min, pow, predicate, sum, weighted_sum};

/// The constraint that an item states, checked against `model`.
pub(super) fn constraint(
    name: &[u8],
    arguments: &[Value],
    annotations: &[Value],
    model: &Model,
) -> Result<Constraint, String> {
    let name = std::str::from_utf8(name).unwrap_or_default();
    let reified = (name.strip_suffix("_reif"), name.strip_suffix("_imp"));
    let mut constraint = match (reified, arguments) {
        ((Some(base), _), [rest @ .., flag]) => reify(truth(flag)?, side_condition(base, rest, model)?),
        ((_, Some(base)), [rest @ .., flag]) => truth(flag)?.implies(side_condition(base, rest, model)?),
        _ => condition(name, arguments, model)?,
    };
    for annotation in annotations.iter().filter_map(Value::call) {
        constraint = match annotation {
            (b"domain" | b"domain_propagation", []) => constraint.strength(Strength::Domain),
            (b"bounds" | b"bounds_propagation", []) => constraint.strength(Strength::Bounds),
            (b"value_propagation", []) => constraint.strength(Strength::Value),
            (b"mzn_constraint_name", [Value::Text(text)]) => {
                constraint.named(String::from_utf8_lossy(text).replace("\\\"", "\""))
            }
            _ => constraint,
        };
    }
    model.variables.validate_required(&constraint).map_err(|error| error.to_string())?;
    Ok(constraint)
}

/// A condition that need not hold. A product or a power in it may pass every limit, and is then only tested.
fn side_condition(name: &str, arguments: &[Value], model: &Model) -> Result<Constraint, String> {
    let condition = condition(name, arguments, model)?;
    Ok(match condition.as_definition() {
        Some((&Operation::Binary(operator, ref x, ref y), result))
            if model.variables.validate(&condition).is_err() =>
        {
            predicate([x, y, result], move |values| {
                operator.apply(values[0].into(), values[1].into()) == Some(values[2].into())
            })
        }
        _ => condition,
    })
}

fn truth(value: &Value) -> Result<Constraint, String> {
    Ok(value.term()?.eq(1))
}

/// The flattener writes a plain condition as one reified to `true`.
fn reify(flag: Constraint, condition: Constraint) -> Constraint {
    if flag.scope().is_empty() && flag.holds(&|_| 0) { condition } else { flag.iff(condition) }
}

fn flags(value: &Value, wanted: i64) -> Result<impl Iterator<Item = Constraint>, String> {
    Ok(value.terms()?.iter().map(move |flag| flag.eq(wanted)))
}

fn compare(relation: &str, left: &Expr, right: Expr) -> Option<Constraint> {
    Some(match relation {
        "eq" => left.eq(right),
        "ne" => left.ne(right),
        "lt" => left.lt(right),
        "le" => left.le(right),
        "gt" => left.gt(right),
        "ge" => left.ge(right),
        _ => return None,
    })
}

/// The two sides of a linear comparison.
fn linear(weights: &Value, terms: &Value, total: &Value, model: &Model) -> Result<(Expr, Expr), String> {
    let terms = terms.terms()?;
    if let Some((x, y)) =
        as_difference(weights, terms, total).filter(|views| model.variables.view_bounds(views.1).is_ok())
    {
        return Ok((x.into(), y.into()));
    }
    let weights = weights.numbers()?;
    if weights.len() != terms.len() {
        return Err(format!("there are {} coefficients for {} variables", weights.len(), terms.len()));
    }
    Ok((weighted_sum(weights.into_iter().zip(terms.iter())), total.term()?))
}

fn condition(name: &str, arguments: &[Value], model: &Model) -> Result<Constraint, String> {
    let function = match (name, arguments) {
        ("int_abs", [x, _]) => abs(x.term()?),
        ("int_plus", [x, y, _]) => x.term()? + y.term()?,
        ("int_minus", [x, y, _]) => x.term()? - y.term()?,
        ("int_negate", [x, _]) => -x.term()?,
        ("int_times", [x, y, _]) => x.term()? * y.term()?,
        ("int_div", [x, y, _]) => x.term()? / y.term()?,
        ("int_mod", [x, y, _]) => x.term()? % y.term()?,
        ("int_pow" | "int_pow_fixed", [x, y, _]) => pow(x.term()?, y.term()?),
        ("int_min", [x, y, _]) => min([x.term()?, y.term()?]),
        ("int_max", [x, y, _]) => max([x.term()?, y.term()?]),
        ("bool2int", [x, _]) => x.term()?,
        (
            "array_int_element"
            | "array_bool_element"
            | "array_var_int_element"
            | "array_var_bool_element"
            | "array_var_int_element_nonshifted"
            | "array_var_bool_element_nonshifted",
            [index, list, _],
        ) => Expr::element(list.terms()?, counted_from(&index.term()?, 1, model)),
        _ => return relation(name, arguments, model),
    };
    Ok(function.eq(arguments[arguments.len() - 1].term()?))
}

/// A position counted from `first`, as one counted from 0. An unbounded variable has no room for a plain shift.
pub(super) fn counted_from(position: &Expr, first: i64, model: &Model) -> Expr {
    let shifted = position - first;
    let limit = 1i64 << 40;
    if model.variables.bounds(&shifted).is_ok() {
        shifted
    } else {
        min([max([position.clone(), (-limit).into()]), limit.into()]) - first
    }
}

fn relation(name: &str, arguments: &[Value], model: &Model) -> Result<Constraint, String> {
    Ok(match (name, arguments) {
        ("array_int_maximum", [result, terms]) => max(terms.terms()?.iter()).eq(result.term()?),
        ("array_int_minimum", [result, terms]) => min(terms.terms()?.iter()).eq(result.term()?),
        ("set_in", [term, set]) => term.term()?.is_in(set.set()?),
        ("bool_clause", [positive, negative]) => any(flags(positive, 1)?.chain(flags(negative, 0)?)),
        ("array_bool_and", [list]) => all(flags(list, 1)?),
        ("array_bool_or", [list]) => any(flags(list, 1)?),
        ("array_bool_xor", [list]) => (sum(list.terms()?.iter()) % 2).eq(1),
        ("bool_and", [a, b]) => truth(a)?.and(truth(b)?),
        ("bool_or", [a, b]) => truth(a)?.or(truth(b)?),
        ("bool_xor" | "bool_not", [a, b]) => a.term()?.ne(b.term()?),
        ("array_bool_and" | "array_bool_or" | "array_bool_xor", [_, flag])
        | ("bool_and" | "bool_or" | "bool_xor", [_, _, flag]) => {
            reify(truth(flag)?, relation(name, &arguments[..arguments.len() - 1], model)?)
        }
        _ => {
            let kind = name.strip_prefix("int_").or(name.strip_prefix("bool_")).unwrap_or_default();
            let compared = match (kind.strip_prefix("lin_"), arguments) {
                (Some(kind), [weights, terms, total]) => {
                    linear(weights, terms, total, model).map(|(left, right)| compare(kind, &left, right))?
                }
                (None, [left, right]) if kind.len() == 2 => compare(kind, &left.term()?, right.term()?),
                _ => None,
            };
            return compared.map_or_else(|| globals::global(name, arguments, model), Ok);
        }
    })
}
