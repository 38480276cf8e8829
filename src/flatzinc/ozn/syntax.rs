//! The declarations of an output model, as far as they are data. MiniZinc writes one on each line.

use std::collections::HashMap;

use crate::domain::Domain;

const MAX_DEPTH: usize = 50;

pub(super) enum Node<'a> {
    /// A Boolean is 0 or 1.
    Number(i64),
    Absent,
    Name(&'a str),
    Text(String),
    Range(i64, i64),
    Set(Domain),
    List(Vec<Node<'a>>),
    Call(&'a str, Vec<Node<'a>>),
    /// A record, or with empty names a tuple.
    Fields(Vec<(&'a str, Node<'a>)>),
}

pub(super) struct Declaration<'a> {
    /// Empty unless it is an array.
    pub index_sets: Vec<Node<'a>>,
    pub is_boolean: bool,
    /// `None` if the solver gives the value.
    pub value: Option<Node<'a>>,
}

/// The declarations by name. Functions, the output item and whatever needs computing are left out.
pub(super) fn declarations(text: &str) -> HashMap<&str, Declaration<'_>> {
    text.lines().filter_map(|line| Parser(line).declaration()).collect()
}

/// What is left of a line.
struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn accept(&mut self, mark: &str) -> bool {
        let rest = self.0.trim_start().strip_prefix(mark);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let text = self.0.trim_start();
        let (taken, rest) = text.split_at(text.find(|letter| !belongs(letter)).unwrap_or(text.len()));
        self.0 = rest;
        taken
    }

    fn name(&mut self) -> Option<&'a str> {
        if !self.accept("'") {
            return Some(self.take_while(|letter| letter.is_alphanumeric() || letter == '_'));
        }
        let name;
        (name, self.0) = self.0.split_once('\'')?;
        Some(name)
    }

    fn number(&mut self) -> Option<i64> {
        self.take_while(|letter| letter.is_ascii_digit() || letter == '-').parse().ok()
    }

    fn declaration(&mut self) -> Option<(&'a str, Declaration<'a>)> {
        let index_sets =
            if self.accept("array [") { self.list("]", |parser| parser.node(0))? } else { Vec::new() };
        // A record's type has colons of its own, inside brackets.
        let mut depth = 0;
        let colon = self.0.find(|letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            letter == ':' && depth == 0
        })?;
        let is_boolean = self.0[..colon].ends_with("bool");
        self.0 = &self.0[colon + 1..];
        let name = self.name()?;
        while self.accept("::") {
            self.node(0)?;
        }
        let value = if self.accept("=") { Some(self.node(0)?) } else { None };
        self.accept(";").then_some((name, Declaration { index_sets, is_boolean, value }))
    }

    /// Items up to `close`. The bars of a two-dimensional literal separate them as commas do.
    fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        loop {
            while self.accept(",") || self.accept("|") {}
            if self.accept(close) {
                return Some(items);
            }
            items.push(item(self)?);
        }
    }

    fn node(&mut self, depth: usize) -> Option<Node<'a>> {
        let inner = |parser: &mut Self| parser.node(depth + 1);
        self.0 = self.0.trim_start();
        let node = match self.0.chars().next().filter(|_| depth < MAX_DEPTH)? {
            '0'..='9' | '-' => match (self.number()?, self.accept("..")) {
                (low, true) => Node::Range(low, self.number()?),
                (number, false) => Node::Number(number),
            },
            '"' => {
                let mut strings = serde_json::Deserializer::from_str(self.0).into_iter();
                let text = strings.next()?.ok()?;
                self.0 = &self.0[strings.byte_offset()..];
                Node::Text(text)
            }
            _ if self.accept("<>") => Node::Absent,
            _ if self.accept("{") => Node::Set(self.list("}", Self::number)?.into()),
            _ if self.accept("[") => Node::List(self.list("]", inner)?),
            _ if self.accept("(") => Node::Fields(self.list(")", |parser| match inner(parser)? {
                Node::Name(field) if parser.accept(":") => Some((field, inner(parser)?)),
                node => Some(("", node)),
            })?),
            _ => match self.name()? {
                "" => return None,
                word @ ("true" | "false") => Node::Number((word == "true").into()),
                name if self.accept("(") => Node::Call(name, self.list(")", inner)?),
                name => Node::Name(name),
            },
        };
        if self.accept("union ") { Some(Node::Call("union", vec![node, inner(self)?])) } else { Some(node) }
    }
}
