//! The solve item: the objective, and the annotations that steer the search.

use super::lexer::{Fault, Lexer, Token, quoted};
use super::parser::{Symbols, Value};
use crate::model::{Expr, Model};
use crate::{Restarts, ValueOrder, VariableOrder};

/// Reads what follows the word `solve`.
pub(super) fn read<'a>(lexer: &mut Lexer<'a>, symbols: &Symbols<'a>, model: &mut Model) -> Result<(), Fault> {
    let offset = lexer.start;
    let at_item = |cause: String| Fault { offset, cause: format!("the solve item: {cause}") };
    for annotation in lexer.annotations(symbols)? {
        follow(&annotation, model).map_err(at_item)?;
    }
    match lexer.token {
        Token::Word(b"satisfy") => _ = lexer.advance()?,
        Token::Word(word @ (b"minimize" | b"maximize")) => {
            lexer.advance()?;
            let objective = lexer.value(symbols)?.term().map_err(at_item)?;
            model.variables.bounds(&objective).map_err(|error| at_item(error.to_string()))?;
            if word == b"minimize" { model.minimise(objective) } else { model.maximise(objective) }
        }
        _ => return lexer.unexpected("`satisfy`, `minimize` or `maximize`"),
    }
    lexer.expect(Token::Mark(b';'))
}

fn follow(annotation: &Value, model: &mut Model) -> Result<(), String> {
    let failures = |scale: &Value| scale.number().map(|scale| scale.max(1) as u64);
    match annotation.call().unwrap_or_default() {
        (b"seq_search" | b"warm_start_array", [steps]) => {
            steps.items().iter().try_for_each(|step| follow(step, model))?
        }
        (b"int_search" | b"bool_search", [variables, variable, value, ..]) => {
            let variables = variables.terms()?.iter().filter_map(Expr::as_view);
            model.branch(variables, variable_order(variable), value_order(value));
        }
        (b"warm_start", [variables, values]) => {
            let (variables, values) = (variables.terms()?, values.terms()?);
            let known = variables.iter().zip(values.iter());
            let known = known.filter_map(|(variable, value)| variable.as_view().zip(value.as_constant()));
            model.start = model.start.iter().copied().chain(known).collect();
        }
        (b"restart_none", []) => model.restart(Restarts::Never),
        (b"restart_luby", [scale]) => model.restart(Restarts::Luby(failures(scale)?)),
        (b"restart_geometric", [Value::Float(factor), scale]) => {
            model.restart(Restarts::Geometric(failures(scale)?, *factor))
        }
        // These grow too, if slowly, which keeps the search complete.
        (b"restart_constant", [scale]) => model.restart(Restarts::Geometric(failures(scale)?, 1.0)),
        (b"restart_linear", [scale]) => model.restart(Restarts::Geometric(failures(scale)?, 1.1)),
        (name, _) => log::info!("the annotation {} is ignored", quoted(name)),
    }
    Ok(())
}

fn variable_order(choice: &Value) -> VariableOrder {
    match choice.call().unwrap_or_default().0 {
        b"input_order" => VariableOrder::Input,
        b"first_fail" | b"most_constrained" => VariableOrder::Smallest,
        b"anti_first_fail" => VariableOrder::Largest,
        b"smallest" => VariableOrder::LowestMin,
        b"largest" => VariableOrder::HighestMax,
        b"occurrence" => VariableOrder::Degree,
        b"max_regret" => VariableOrder::Regret,
        b"dom_w_deg" => VariableOrder::Weighted,
        _ => VariableOrder::Auto,
    }
}

fn value_order(choice: &Value) -> ValueOrder {
    match choice.call().unwrap_or_default().0 {
        b"indomain" | b"indomain_min" | b"outdomain_max" => ValueOrder::Min,
        b"indomain_max" | b"outdomain_min" => ValueOrder::Max,
        b"indomain_middle" => ValueOrder::Middle,
        b"indomain_median" => ValueOrder::Median,
        b"indomain_random" | b"indomain_split_random" | b"outdomain_random" => ValueOrder::Random,
        b"indomain_split" | b"indomain_interval" => ValueOrder::LowerHalf,
        b"indomain_reverse_split" => ValueOrder::UpperHalf,
        _ => ValueOrder::Auto,
    }
}
