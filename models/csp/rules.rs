//! Turns formulas into constraints, and refuses those that mix numbers, names and conditions.

use std::collections::HashMap;
use std::sync::Arc;

use ferz::{Constraint, Domain, Expr, IntVar, ReadError, abs, all, all_different, any, max, min, table};
use itertools::Itertools;

use super::super::reading::quoted;
use super::lexer::Place;
use super::names::Names;
use super::syntax::{Form, Member, Tree};

/// A variable, with its values if they are names.
pub(super) type Declared = (IntVar, Option<Arc<[i64]>>);

pub(super) struct Scope {
    pub variables: HashMap<String, Declared>,
    pub names: Names,
}

/// What a formula stands for, other than a condition.
#[derive(Clone)]
struct Term {
    expression: Expr,
    /// The names that it may be, unless it is a number.
    names: Option<Arc<[i64]>>,
}

const FUNCTIONS: &str = "the functions are abs, min, max and all_different";

fn is_all_different(function: &str) -> bool {
    ["alldifferent", "alldiff"].contains(&function.to_ascii_lowercase().replace('_', "").as_str())
}

fn is_condition(tree: &Tree) -> bool {
    match &tree.form {
        Form::Not(_) | Form::In(..) => true,
        Form::Chain(_, rest) => !["+", "-", "*", "/", "%"].contains(&rest[0].0),
        Form::Call(function, _) => is_all_different(function),
        Form::Number(_) | Form::Name(_) | Form::Tuple(_) | Form::Minus(_) => false,
    }
}

fn check_alike(first: &Term, second: &Term, place: Place) -> Result<(), ReadError> {
    match first.names.is_some() == second.names.is_some() {
        true => Ok(()),
        false => Err(place.error("this compares a name with a number")),
    }
}

impl Scope {
    pub fn condition(&self, tree: &Tree) -> Result<Constraint, ReadError> {
        match &tree.form {
            _ if !is_condition(tree) => {
                self.term(tree)?;
                tree.refuse("expected a condition, such as a comparison, and this is only a value")
            }
            Form::Not(operand) => Ok(!self.condition(operand)?),
            Form::In(operand, members) => self.membership(operand, members),
            Form::Call(_, arguments) => {
                let terms = self.terms(arguments)?;
                for (term, tree) in terms.iter().zip(arguments) {
                    check_alike(&terms[0], term, tree.place)?;
                }
                Ok(all_different(terms.into_iter().map(|term| term.expression)))
            }
            Form::Chain(first, rest) if ["and", "or", "->", "<->"].contains(&rest[0].0) => {
                let operands = [&**first].into_iter().chain(rest.iter().map(|link| &link.2));
                let parts: Vec<_> = operands.map(|operand| self.condition(operand)).try_collect()?;
                let implied = |then, given: Constraint| given.implies(then);
                match (rest[0].0, rest.get(1)) {
                    ("and", _) => Ok(all(parts)),
                    ("or", _) => Ok(any(parts)),
                    ("->", _) => Ok(parts.into_iter().rev().reduce(implied).expect("there are two")),
                    (_, None) => Ok(parts.into_iter().reduce(Constraint::iff).expect("there are two")),
                    (_, Some(second)) => {
                        Err(second.1.error("a chain of <-> could mean two things; add brackets"))
                    }
                }
            }
            Form::Chain(first, rest) => self.comparisons(first, rest),
            _ => unreachable!("it is a condition"),
        }
    }

    /// `A < B <= C` is two comparisons, as in mathematics.
    fn comparisons(&self, first: &Tree, rest: &[(&str, Place, Tree)]) -> Result<Constraint, ReadError> {
        if let Some(second) = rest.iter().filter(|link| link.0 == "!=").nth(1) {
            return Err(second.1.error(
                "a chain of != could mean two things; write all_different(...), or a rule for each pair",
            ));
        }
        let (mut left, mut parts) = (self.term(first)?, Vec::new());
        for (operator, place, tree) in rest {
            let right = self.term(tree)?;
            check_alike(&left, &right, *place)?;
            if let (Some(own), Some(other), false) =
                (&left.names, &right.names, ["=", "!="].contains(operator))
                && !self.names.orders(own.iter().chain(other.iter()).copied())
            {
                return Err(place.error("these names have no order: one declaration must list them all, and no other may contradict it"));
            }
            let (one, other) = (&left.expression, &right.expression);
            parts.push(match *operator {
                "=" => one.eq(other),
                "!=" => one.ne(other),
                "<" => one.lt(other),
                "<=" => one.le(other),
                ">" => one.gt(other),
                _ => one.ge(other),
            });
            left = right;
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { all(parts) })
    }

    pub fn membership(&self, operand: &Tree, members: &[Member]) -> Result<Constraint, ReadError> {
        let Form::Tuple(operands) = &operand.form else {
            let term = self.term(operand)?;
            return Ok(term.expression.is_in(self.values(members, term.names.is_some())?));
        };
        let terms = self.terms(operands)?;
        let constant = |(value, term): (&Tree, &Term)| self.constant(value, term.names.is_some());
        let row = |Member(row, end): &Member| match (&row.form, end) {
            (Form::Tuple(values), None) if values.len() == terms.len() => {
                values.iter().zip(&terms).map(constant).collect()
            }
            _ => row.refuse(format!("expected {} values in brackets, one for each on the left", terms.len())),
        };
        let rows = members.iter().map(row).collect::<Result<Vec<Vec<i64>>, _>>()?;
        Ok(table(terms.into_iter().map(|term| term.expression), rows))
    }

    /// A set of numbers, or of names.
    pub fn values(&self, members: &[Member], are_names: bool) -> Result<Domain, ReadError> {
        let range = |Member(first, last): &Member| {
            let low = self.constant(first, are_names)?;
            match last.as_ref().map(|last| self.constant(last, are_names)).transpose()? {
                Some(_) if are_names => first.refuse("a range is of numbers; list the names one by one"),
                Some(high) if high < low => {
                    first.refuse(format!("{low}..{high} is empty; put the lower end first"))
                }
                high => Ok((low, high.unwrap_or(low))),
            }
        };
        Ok(Domain::from_ranges(members.iter().map(range).collect::<Result<Vec<_>, _>>()?))
    }

    fn constant(&self, tree: &Tree, is_name: bool) -> Result<i64, ReadError> {
        match &tree.form {
            Form::Number(number) if !is_name => Ok(*number),
            Form::Name(name) if self.variables.contains_key(name) => {
                tree.refuse(format!("{} is a variable, and a set holds only values", quoted(name)))
            }
            Form::Name(name) if is_name => self.value(name, tree),
            Form::Name(name) => tree.refuse(format!("expected a number, found the name {}", quoted(name))),
            Form::Number(number) => tree.refuse(format!("expected a name, found the number {number}")),
            _ => tree.refuse("expected a single number or name; a name with a sign in it needs quotes"),
        }
    }

    /// The number of the value that `tree` names.
    fn value(&self, name: &str, tree: &Tree) -> Result<i64, ReadError> {
        if let Some(number) = self.names.number(name) {
            return Ok(number);
        }
        let known = self.variables.keys().chain(self.names.words.iter());
        let advice = match known.filter(|known| known.to_lowercase() == name.to_lowercase()).min() {
            Some(known) => format!("did you mean {}?", quoted(known)),
            None if name.starts_with(|first: char| first.is_ascii_digit()) => "a product needs its *".into(),
            None => "declare it first, as in \"A in 1..4\"".into(),
        };
        tree.refuse(format!("{} is neither a variable nor a declared value; {advice}", quoted(name)))
    }

    /// A condition counts as 0 or 1.
    pub fn number(&self, tree: &Tree) -> Result<Expr, ReadError> {
        match self.term(tree)? {
            Term { expression, names: None } => Ok(expression),
            _ => tree.refuse("this stands for a name, and arithmetic needs a number"),
        }
    }

    fn terms(&self, trees: &[Tree]) -> Result<Vec<Term>, ReadError> {
        trees.iter().map(|tree| self.term(tree)).collect()
    }

    fn term(&self, tree: &Tree) -> Result<Term, ReadError> {
        let expression = match &tree.form {
            _ if is_condition(tree) => self.condition(tree)?.into(),
            Form::Number(number) => (*number).into(),
            Form::Name(name) => {
                if let Some((variable, names)) = self.variables.get(name) {
                    return Ok(Term { expression: variable.into(), names: names.clone() });
                }
                let value = self.value(name, tree)?;
                return Ok(Term { expression: value.into(), names: Some([value].into()) });
            }
            Form::Minus(operand) => -self.number(operand)?,
            Form::Chain(first, rest) => {
                rest.iter().try_fold(self.number(first)?, |left, (operator, _, right)| {
                    let right = self.number(right)?;
                    Ok::<_, ReadError>(match *operator {
                        "+" => left + right,
                        "-" => left - right,
                        "*" => left * right,
                        "/" => left / right,
                        _ => left % right,
                    })
                })?
            }
            Form::Call(function, arguments) => self.call(function, arguments, tree)?,
            _ => {
                return tree.refuse("values in brackets go only before \"in\", as in \"(A, B) in {(1, 2)}\"");
            }
        };
        Ok(Term { expression, names: None })
    }

    fn call(&self, function: &str, arguments: &[Tree], tree: &Tree) -> Result<Expr, ReadError> {
        let numbers =
            || arguments.iter().map(|argument| self.number(argument)).collect::<Result<Vec<_>, _>>();
        match (function.to_ascii_lowercase().as_str(), arguments) {
            ("abs", [only]) => Ok(abs(self.number(only)?)),
            ("min", [_, ..]) => Ok(min(numbers()?)),
            ("max", [_, ..]) => Ok(max(numbers()?)),
            ("abs", _) => tree.refuse("abs takes one number"),
            ("min" | "max", _) => tree.refuse(format!("{function} takes at least one number")),
            _ if self.variables.contains_key(function) => tree.refuse("a product needs its *"),
            _ => tree.refuse(format!("{} is no function; {FUNCTIONS}", quoted(function))),
        }
    }
}
