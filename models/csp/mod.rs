//! Small problems as text: variables with their values, and rules as formulas, one on each line.
//!
//! ```
//! let text = "
//!     WA, NT, SA in {red, green, blue}
//!     all_different(WA, NT, SA)
//!     SA = red and WA != green";
//! let problem = ferz::models::csp::Csp::read(text.as_bytes())?;
//! let solution = problem.model.solver()?.first().value.unwrap();
//! assert_eq!(solution.to_string(), "WA = blue\nNT = green\nSA = red\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "cli")]
pub(super) mod command;
mod lexer;
mod names;
mod rules;
mod syntax;

use std::collections::HashSet;
use std::io::Read;
use std::sync::Arc;

use ferz::{Constraint, Expr, IntVar, Model, ReadError, Solution, all};
use lexer::{Item, Place};
use names::Names;
use rules::Scope;
pub use syntax::MAX_DEPTH;
use syntax::{Form, Member, Statement, Tree};

use super::reading::{quoted, short_lines};

/// The most variables that a problem may declare, and the most names in all their domains.
pub const MAX_VARIABLES: usize = 10_000;
const MAX_NAMED_VALUES: usize = 1_000_000;

/// A problem that has been read. Its rules are named as they were typed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Csp {
    /// The rules, to solve or to add to.
    pub model: Model,
    /// In order of declaration.
    pub variables: Vec<IntVar>,
    is_named: Vec<bool>,
    words: Arc<[String]>,
}

/// Some variables' names, and their values.
type Declaration<'a> = (&'a [(String, Place)], &'a [Member]);

/// What an item adds to the model, once its variables are there.
enum Addition {
    Rule(Constraint),
    Preference(Constraint, i64),
    Maximise(Expr),
    Minimise(Expr),
}

fn listed_names(members: &[Member]) -> Vec<&str> {
    let forms = members.iter().map(|member| &member.0.form);
    forms.filter_map(|form| if let Form::Name(name) = form { Some(name.as_str()) } else { None }).collect()
}

impl Csp {
    /// Reads at most 10,000 lines and a megabyte. An error gives the line and the column.
    pub fn read(input: impl Read) -> Result<Self, ReadError> {
        let items = lexer::items(&short_lines(input)?)?;
        let statements =
            items.iter().map(|item| syntax::parse(&item.tokens)).collect::<Result<Vec<_>, _>>()?;
        let (mut declared, mut declarations, mut others) = (HashSet::new(), Vec::new(), Vec::new());
        for (item, statement) in items.iter().zip(&statements) {
            match statement {
                Statement::Domain(names, members) if !names.iter().all(|name| declared.contains(&name.0)) => {
                    if let Some((name, place)) = names.iter().find(|name| !declared.insert(&name.0)) {
                        return Err(place.error(format!("{} has been declared already", quoted(name))));
                    }
                    declarations.push((&names[..], &members[..]));
                }
                _ => others.push((item, statement)),
            }
        }
        let (mut problem, scope) = Self::declare(&declarations)?;
        let additions = additions(&scope, &others)?;
        if declarations.is_empty() {
            return Err(ReadError::at(1, 1, "there is no variable; declare some, as in \"A, B in 1..4\""));
        }
        let with = |count: usize| {
            let mut model = problem.model.clone();
            for addition in &additions[..count] {
                match addition {
                    Addition::Rule(rule) => model.require(rule.clone()),
                    Addition::Preference(rule, weight) => model.prefer(rule.clone(), *weight),
                    Addition::Maximise(term) => model.then_maximise(term),
                    Addition::Minimise(term) => model.then_minimise(term),
                }
            }
            model.solver().map(|_| model)
        };
        // Only a whole model is checked for overflow, so the first rule to blame is found by halving.
        problem.model = with(additions.len()).map_err(|error| {
            let sound = Vec::from_iter(1..additions.len()).partition_point(|&count| with(count).is_ok());
            let place = others.get(sound).map_or(Place(1, 1), |other| other.0.tokens[0].place);
            place.error(with((sound + 1).min(additions.len())).err().unwrap_or(error))
        })?;
        Ok(problem)
    }

    fn declare(declarations: &[Declaration]) -> Result<(Self, Scope), ReadError> {
        let names =
            Names::new(&Vec::from_iter(declarations.iter().map(|declaration| listed_names(declaration.1))));
        let words = Arc::clone(&names.words);
        let mut problem = Self { model: Model::new(), variables: Vec::new(), is_named: Vec::new(), words };
        let mut scope = Scope { variables: Default::default(), names };
        let mut named_values = 0;
        for &(variables, members) in declarations {
            let Some(Member(first, _)) = members.first() else {
                return Err(variables[0].1.error("a variable needs at least one value"));
            };
            let is_named = matches!(first.form, Form::Name(_));
            let domain = scope.values(members, is_named)?;
            let values = is_named.then(|| Arc::from_iter(domain.values()));
            for (name, place) in variables {
                named_values += values.as_ref().map_or(0, |values| values.len());
                if problem.variables.len() == MAX_VARIABLES || named_values > MAX_NAMED_VALUES {
                    return Err(place.error(format!("the limits are {MAX_VARIABLES} variables, and {MAX_NAMED_VALUES} named values in all their domains")));
                }
                if scope.names.number(name).is_some() {
                    return Err(place.error(format!("{} is the name of a value too", quoted(name))));
                }
                let variable = match is_named {
                    true => problem.model.enum_var(name, domain.clone(), &problem.words),
                    false => problem.model.int_var(name, domain.clone()),
                };
                scope.variables.insert(name.clone(), (variable, values.clone()));
                problem.variables.push(variable);
                problem.is_named.push(is_named);
            }
        }
        Ok((problem, scope))
    }

    /// Each variable's value in a solution, as its name or its digits.
    pub fn words(&self, solution: &Solution) -> Vec<String> {
        let word = |(value, &is_named): (i64, &bool)| {
            if is_named { self.words[value as usize - 1].clone() } else { value.to_string() }
        };
        solution.values(&self.variables).into_iter().zip(&self.is_named).map(word).collect()
    }
}

fn additions(scope: &Scope, items: &[(&Item, &Statement)]) -> Result<Vec<Addition>, ReadError> {
    let mut objective_line = None;
    let addition = |&(item, statement): &(&Item, &Statement)| {
        let place = item.tokens[0].place;
        let named = |rule: Constraint| Addition::Rule(rule.named(&item.text));
        match statement {
            Statement::Rule(tree) => scope.condition(tree).map(named),
            Statement::Preference(weight, tree) => {
                scope.condition(tree).map(|rule| Addition::Preference(rule.named(&item.text), *weight))
            }
            Statement::Domain(names, members) => {
                let rule = |(name, place): &(String, Place)| {
                    scope.membership(&Tree { place: *place, form: Form::Name(name.clone()) }, members)
                };
                names.iter().map(rule).collect::<Result<Vec<_>, _>>().map(all).map(named)
            }
            Statement::Objective { maximise, term } => match objective_line.replace(place.0) {
                Some(line) => Err(place.error(format!("a second objective, after that of line {line}"))),
                None if *maximise => scope.number(term).map(Addition::Maximise),
                None => scope.number(term).map(Addition::Minimise),
            },
        }
    };
    items.iter().map(addition).collect()
}
