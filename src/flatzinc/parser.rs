//! FlatZinc's expressions and annotations.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lexer::{Fault, Lexer, Token, quoted};
use crate::domain::Domain;
use crate::model::Expr;

/// Only annotations nest, and real ones a few levels.
const MAX_DEPTH: usize = 100;

#[derive(Clone)]
pub(super) enum Value<'a> {
    /// A variable or a number. A Boolean is 0 or 1.
    Term(Expr),
    Terms(Arc<[Expr]>),
    Set(Arc<Domain>),
    /// A range with its ends as written, since an empty one still names an index set.
    Range(i64, i64),
    /// A list of anything but terms.
    List(Arc<[Value<'a>]>),
    /// An annotation. A name that was never declared is one too, with no arguments.
    Call(Arc<(&'a [u8], Vec<Value<'a>>)>),
    Text(&'a [u8]),
    Float(f64),
}

pub(super) type Values<'a> = SmallVec<[Value<'a>; 4]>;
pub(super) type Symbols<'a> = FxHashMap<&'a [u8], Value<'a>>;

impl<'a> Value<'a> {
    fn mismatch<T>(&self, wanted: &str) -> Result<T, String> {
        let found = match self {
            Self::Term(term) if term.as_view().is_some() => "a variable",
            Self::Term(_) => "a number",
            Self::Terms(_) => "an array",
            Self::List(items) => {
                let odd = items.iter().find(|item| !matches!(item, Self::Term(_)));
                return odd.unwrap_or(&items[0]).mismatch(wanted);
            }
            Self::Set(_) | Self::Range(..) => "a set",
            Self::Call(call) => return Err(format!("{} is not declared", quoted(call.0))),
            Self::Text(_) => "a string",
            Self::Float(_) => "a float, and floats are not supported",
        };
        Err(format!("expected {wanted}, found {found}"))
    }

    pub fn term(&self) -> Result<Expr, String> {
        if let Self::Term(term) = self { Ok(term.clone()) } else { self.mismatch("a variable or a number") }
    }

    pub fn terms(&self) -> Result<&Arc<[Expr]>, String> {
        let Self::Terms(terms) = self else { return self.mismatch("an array of variables or numbers") };
        Ok(terms)
    }

    pub fn number(&self) -> Result<i64, String> {
        self.term()?.as_constant().map_or_else(|| self.mismatch("a number"), Ok)
    }

    pub fn numbers(&self) -> Result<Vec<i64>, String> {
        self.terms()?.iter().map(|term| Self::Term(term.clone()).number()).collect()
    }

    pub fn set(&self) -> Result<Domain, String> {
        match self {
            Self::Set(set) => Ok(Domain::clone(set)),
            Self::Range(low, high) => Ok(Domain::from(*low..=*high)),
            _ => self.mismatch("a constant set"),
        }
    }

    /// The items of a list of anything but terms.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn call(&self) -> Option<(&'a [u8], &[Self])> {
        if let Self::Call(call) = self { Some((call.0, &call.1)) } else { None }
    }
}

impl<'a> Lexer<'a> {
    pub fn value(&mut self, symbols: &Symbols<'a>) -> Result<Value<'a>, Fault> {
        self.nested(symbols, 0)
    }

    /// The values in brackets after a constraint's name.
    pub fn arguments(&mut self, symbols: &Symbols<'a>) -> Result<Values<'a>, Fault> {
        self.expect(Token::Mark(b'('))?;
        let mut values = Values::new();
        self.separated(b')', |lexer| lexer.value(symbols), |value| values.push(value))?;
        Ok(values)
    }

    /// Any number of `:: annotation`.
    pub fn annotations(&mut self, symbols: &Symbols<'a>) -> Result<Values<'a>, Fault> {
        let mut values = Values::new();
        while self.accept(Token::DoubleColon)? {
            values.push(match self.token {
                // An annotation's name is its own, even if a variable has it too.
                Token::Word(name) => self.advance().and_then(|_| self.call(name, symbols, 0))?,
                _ => self.value(symbols)?,
            });
        }
        Ok(values)
    }

    /// Reads items between commas up to the closing bracket, and hands each to `keep`.
    fn separated<T>(
        &mut self,
        close: u8,
        item: impl Fn(&mut Self) -> Result<T, Fault>,
        mut keep: impl FnMut(T),
    ) -> Result<(), Fault> {
        while !self.accept(Token::Mark(close))? {
            keep(item(self)?);
            if !self.accept(Token::Mark(b','))? && self.token != Token::Mark(close) {
                return self.unexpected(format_args!("`,` or `{}`", char::from(close)));
            }
        }
        Ok(())
    }

    fn call(&mut self, name: &'a [u8], symbols: &Symbols<'a>, depth: usize) -> Result<Value<'a>, Fault> {
        let mut arguments = Vec::new();
        if self.accept(Token::Mark(b'('))? {
            self.separated(b')', |lexer| lexer.nested(symbols, depth + 1), |value| arguments.push(value))?;
        }
        Ok(Value::Call(Arc::new((name, arguments))))
    }

    fn nested(&mut self, symbols: &Symbols<'a>, depth: usize) -> Result<Value<'a>, Fault> {
        if depth > MAX_DEPTH {
            return self.fault(format!("brackets nest more than {MAX_DEPTH} deep"));
        }
        let is_literal = matches!(self.token, Token::Integer(_) | Token::Float | Token::Text(_));
        if !is_literal && !matches!(self.token, Token::Word(_) | Token::Mark(b'[' | b'{')) {
            return self.unexpected("a value");
        }
        let written = self.written();
        Ok(match self.advance()? {
            Token::Integer(low) if self.accept(Token::Dots)? => Value::Range(low, self.integer()?),
            Token::Integer(value) => Value::Term(value.into()),
            Token::Float => {
                if self.accept(Token::Dots)? {
                    self.advance()?;
                }
                Value::Float(String::from_utf8_lossy(written).parse().unwrap_or(f64::NAN))
            }
            Token::Text(text) => Value::Text(text),
            Token::Word(word @ (b"true" | b"false")) => Value::Term((word == b"true").into()),
            Token::Word(name) => match symbols.get(name).filter(|_| self.token != Token::Mark(b'(')) {
                Some(array) if self.token == Token::Mark(b'[') => self.entry(name, array)?,
                Some(value) => value.clone(),
                None => self.call(name, symbols, depth)?,
            },
            Token::Mark(b'{') => {
                let mut values = Vec::new();
                self.separated(b'}', Self::integer, |value| values.push(value))?;
                Value::Set(Arc::new(values.into()))
            }
            _ => self.array(symbols, depth)?,
        })
    }

    /// `name[index]`, as FlatZinc before version 2 has it.
    fn entry(&mut self, name: &[u8], array: &Value<'a>) -> Result<Value<'a>, Fault> {
        self.advance()?;
        let position = (self.integer()? as usize).wrapping_sub(1);
        let entry = if let Value::Terms(terms) = array {
            terms.get(position).cloned().map(Value::Term)
        } else {
            array.items().get(position).cloned()
        };
        let Some(entry) = entry else { return self.fault(format!("{} has no such entry", quoted(name))) };
        self.expect(Token::Mark(b']')).map(|()| entry)
    }

    fn array(&mut self, symbols: &Symbols<'a>, depth: usize) -> Result<Value<'a>, Fault> {
        let mut terms = SmallVec::<[Expr; 8]>::new();
        let mut others = Vec::new();
        let keep = |value| match value {
            Value::Term(term) if others.is_empty() => terms.push(term),
            other => others.extend(terms.drain(..).map(Value::Term).chain([other])),
        };
        self.separated(b']', |lexer| lexer.nested(symbols, depth + 1), keep)?;
        Ok(if others.is_empty() { Value::Terms(Arc::from_iter(terms)) } else { Value::List(others.into()) })
    }
}
