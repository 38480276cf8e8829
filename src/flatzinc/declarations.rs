//! The two passes over a file: its declarations, and then its constraints and its solve item.

use super::aliases::{Aliases, unbounded};
use super::lexer::{Fault, Lexer, Token, quoted};
use super::output::Outputs;
use super::parser::{Symbols, Value};
use super::{Program, Purpose, builtins, search};
use crate::domain::{Domain, IntVar, MAX_VALUE};
use crate::model::{Constraint, Expr, Labels, MAX_VARIABLES, Model};

/// What the first pass gathers. Its variables are numbered as the file declares them.
#[derive(Default)]
pub(super) struct Declarations<'a> {
    text: &'a [u8],
    symbols: Symbols<'a>,
    aliases: Aliases,
    /// Each variable's name, and whether the model's author declared it and left it to the search.
    variables: Vec<(&'a [u8], bool)>,
    /// The variables that are declared `var int`.
    unbounded: Vec<IntVar>,
    pub outputs: Outputs,
    /// Where the constraints that were not absorbed begin.
    constraints: Vec<usize>,
    solve: Option<usize>,
    /// Whether some constant lies outside its declared domain.
    contradicted: bool,
}

/// The type of a declaration, or of an array's entries.
struct Type {
    is_variable: bool,
    is_boolean: bool,
    /// `None` for a parameter that is no integer.
    domain: Option<Domain>,
}

impl<'a> Declarations<'a> {
    pub fn read(text: &'a [u8]) -> Result<Self, Fault> {
        let (mut this, mut lexer) = (Self { text, ..Self::default() }, Lexer::at(text, 0)?);
        while lexer.token != Token::End {
            match lexer.token {
                Token::Word(b"predicate") => lexer.skip_item()?,
                Token::Word(b"constraint") => this.constraint(&mut lexer)?,
                Token::Word(b"solve") if this.solve.is_some() => {
                    return lexer.fault("there is a second solve item");
                }
                Token::Word(b"solve") => {
                    lexer.advance()?;
                    this.solve = Some(lexer.start);
                    lexer.skip_item()?;
                }
                _ => this.declaration(&mut lexer)?,
            }
        }
        Ok(this)
    }

    fn constraint(&mut self, lexer: &mut Lexer<'a>) -> Result<(), Fault> {
        lexer.advance()?;
        let (start, name) = (lexer.start, lexer.word("a constraint's name")?);
        if Aliases::may_absorb(name) && self.aliases.absorb(name, &lexer.arguments(&self.symbols)?) {
            lexer.annotations(&self.symbols)?;
            return lexer.expect(Token::Mark(b';'));
        }
        self.constraints.push(start);
        lexer.skip_item()
    }

    fn entry_type(&self, lexer: &mut Lexer<'a>, length: Option<usize>) -> Result<Type, Fault> {
        let is_variable = lexer.accept(Token::Word(b"var"))?;
        if is_variable && length == Some(0) {
            // An empty array holds no variable, so its type may be one that is not supported.
            while !matches!(lexer.token, Token::Mark(b':' | b';') | Token::End) {
                lexer.advance()?;
            }
            return Ok(Type { is_variable, is_boolean: false, domain: Some(unbounded()) });
        }
        let is_boolean = lexer.token == Token::Word(b"bool");
        let domain = match lexer.token {
            Token::Word(b"float") | Token::Float if is_variable => {
                return lexer.fault("float variables are not supported");
            }
            Token::Word(b"set") if is_variable => {
                return lexer.fault("set variables are not supported; MiniZinc turns them into Booleans when it compiles for Ferz");
            }
            Token::Word(b"set") => {
                lexer.advance().and_then(|_| lexer.expect(Token::Word(b"of")))?;
                lexer.value(&self.symbols).map(|_| None)?
            }
            Token::Word(b"float") => lexer.advance().map(|_| None)?,
            Token::Word(b"bool") => lexer.advance().map(|_| Some(Domain::from(0..=1)))?,
            Token::Word(b"int") => lexer.advance().map(|_| Some(unbounded()))?,
            Token::Integer(_) | Token::Mark(b'{') => {
                Some(lexer.value(&self.symbols)?.set().or_else(|cause| lexer.fault(cause))?)
            }
            _ if is_variable => return lexer.unexpected("a type"),
            _ => return lexer.unexpected("a declaration, a constraint or a solve item"),
        };
        let bounds = domain.as_ref().and_then(Domain::bounds);
        if is_variable && bounds.is_some_and(|(min, max)| min < -MAX_VALUE || max > MAX_VALUE) {
            return lexer.fault(format!("a variable's values must lie within ±{MAX_VALUE}"));
        }
        Ok(Type { is_variable, is_boolean, domain })
    }

    fn declaration(&mut self, lexer: &mut Lexer<'a>) -> Result<(), Fault> {
        let mut length = None;
        if lexer.accept(Token::Word(b"array"))? {
            [Token::Mark(b'['), Token::Integer(1), Token::Dots]
                .into_iter()
                .try_for_each(|token| lexer.expect(token))?;
            length = Some(lexer.integer()?.max(0) as usize);
            [Token::Mark(b']'), Token::Word(b"of")].into_iter().try_for_each(|token| lexer.expect(token))?;
        }
        let kind = self.entry_type(lexer, length)?;
        lexer.expect(Token::Mark(b':'))?;
        let (offset, name) = (lexer.start, lexer.word("a name")?);
        let annotations = lexer.annotations(&self.symbols)?;
        let given = if lexer.accept(Token::Mark(b'='))? { Some(lexer.value(&self.symbols)?) } else { None };
        lexer.expect(Token::Mark(b';'))?;
        self.declare(name, &kind, length, &annotations, given)
            .map_err(|cause| Fault { offset, cause: format!("{}: {cause}", quoted(name)) })
    }

    fn declare(
        &mut self,
        name: &'a [u8],
        kind: &Type,
        length: Option<usize>,
        annotations: &[Value],
        given: Option<Value<'a>>,
    ) -> Result<(), String> {
        let annotation = |wanted: &[u8]| {
            annotations.iter().filter_map(Value::call).find(|call| call.0 == wanted).map(|call| call.1)
        };
        let value = match (given, &kind.domain) {
            (Some(value), None) => value,
            (Some(value), Some(domain)) => {
                let terms = if length.is_some() { value.terms()?.clone() } else { [value.term()?].into() };
                if terms.len() != length.unwrap_or(1) {
                    return Err(format!("expected {} entries, found {}", length.unwrap_or(1), terms.len()));
                }
                for term in terms.iter().filter(|_| kind.is_variable) {
                    self.restrict(term, domain)?;
                }
                value
            }
            (None, Some(domain)) if kind.is_variable => {
                // An array with no entries written out is FlatZinc 1, and costs memory that no text pays for.
                if length.is_some_and(|length| length > 1 << 20)
                    || self.variables.len() + length.unwrap_or(1)
                        > MAX_VARIABLES.min(self.text.len().max(1 << 20))
                {
                    return Err(format!(
                        "too many variables; the limit is {MAX_VARIABLES}, and 1,048,576 in arrays without entries"
                    ));
                }
                let is_decision =
                    annotation(b"var_is_introduced").or(annotation(b"is_defined_var")).is_none();
                let mut variable = || {
                    self.variables.push((name, is_decision));
                    let variable = self.aliases.add(domain.clone());
                    if *domain == unbounded() {
                        self.unbounded.push(variable);
                    }
                    Expr::from(variable)
                };
                match length {
                    Some(length) => Value::Terms((0..length).map(|_| variable()).collect()),
                    None => Value::Term(variable()),
                }
            }
            (None, _) => return Err("a parameter needs a value".into()),
        };
        if let Some(arguments) = annotation(b"output_var").or(annotation(b"output_array")) {
            self.outputs.add(name, kind.is_boolean, &value, arguments)?;
        }
        self.symbols.insert(name, value).map_or(Ok(()), |_| Err("it is declared twice".into()))
    }

    fn restrict(&mut self, term: &Expr, domain: &Domain) -> Result<(), String> {
        match (term.as_view(), term.as_constant()) {
            (Some(_), _) if *domain == unbounded() => {}
            (Some(view), _) => self.aliases.restrict(view, domain),
            (_, Some(value)) if value.unsigned_abs() <= MAX_VALUE as u64 => {
                self.contradicted |= !domain.contains(value)
            }
            _ => return Err(format!("a variable's values must lie within ±{MAX_VALUE}")),
        }
        Ok(())
    }

    /// Makes a variable of the model for each root, and points every symbol and output at those.
    /// Returns the variables that are the search's to decide.
    fn declare_roots(&mut self, model: &mut Model) -> Vec<IntVar> {
        let names = self.outputs.names(self.variables.len(), &mut self.aliases);
        let variables = std::mem::take(&mut self.variables);
        let mut views = Vec::<IntVar>::with_capacity(variables.len());
        let mut decisions = Vec::new();
        for (index, ((name, is_decision), output_name)) in variables.into_iter().zip(names).enumerate() {
            let root = self.aliases.root(IntVar::at(index));
            views.push(match views.get(root.index()) {
                Some(&earlier) => earlier + root.offset,
                None => {
                    let (name, labels) = output_name
                        .map_or_else(|| (String::from_utf8_lossy(name).into_owned(), None), |named| *named);
                    let variable = model.int_var(name, std::mem::take(&mut self.aliases.domains[index]));
                    if let Some(words) = labels {
                        model.label(&[variable], Labels::listed(words));
                    }
                    variable
                }
            });
            if is_decision {
                decisions.push(views[index]);
            }
        }
        self.aliases = Aliases::default();
        let resolve =
            |term: &Expr| term.as_view().map_or_else(|| term.clone(), |view| views[view.index()].into());
        for value in self.symbols.values_mut() {
            match value {
                Value::Term(term) => *term = resolve(term),
                Value::Terms(terms) => *terms = terms.iter().map(resolve).collect(),
                // Only a parameter that is no integer can be anything else, and it must not smuggle a variable in.
                Value::List(items) if items.iter().all(|item| item.set().is_ok()) => {}
                Value::List(_) | Value::Call(_) => *value = Value::Float(f64::NAN),
                _ => {}
            }
        }
        for term in &mut self.outputs.terms {
            *term = resolve(term);
        }
        let is_still_wide =
            |view: &IntVar| model.variables.domain(view.index()).size() > MAX_VALUE as u64 / 2;
        model.unbounded =
            self.unbounded.iter().map(|variable| views[variable.index()]).filter(is_still_wide).collect();
        decisions
    }

    pub fn into_program(mut self, purpose: Purpose) -> Result<Program, Fault> {
        let mut model = Model::new();
        let mut decisions = self.declare_roots(&mut model);
        if self.contradicted {
            model.require(Constraint::from(false).named("a constant lies outside its declared domain"));
        }
        for offset in std::mem::take(&mut self.constraints) {
            let mut lexer = Lexer::at(self.text, offset)?;
            let (name, arguments) = (lexer.word("a constraint's name")?, lexer.arguments(&self.symbols)?);
            let annotations = lexer.annotations(&self.symbols)?;
            lexer.expect(Token::Mark(b';'))?;
            let locate = |cause| Fault { offset, cause: format!("constraint {}: {cause}", quoted(name)) };
            model.require(builtins::constraint(name, &arguments, &annotations, &model).map_err(locate)?);
        }
        let solve = self
            .solve
            .ok_or(Fault { offset: self.text.len(), cause: "the file has no solve item".into() })?;
        search::read(&mut Lexer::at(self.text, solve)?, &self.symbols, &mut model)?;

        if purpose == Purpose::Distinct {
            model.project(self.outputs.terms.iter().filter_map(Expr::as_view));
        } else {
            // An objective follows from the other variables; deciding it first would only guess at it.
            let objective = model.objective.as_ref().and_then(|goal| goal.term.as_view());
            decisions.retain(|view| objective.is_none_or(|objective| objective.id != view.id));
            model.project(decisions);
        }
        Ok(Program { model, outputs: self.outputs })
    }
}
