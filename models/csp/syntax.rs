//! Parses one item into a tree.

use ferz::ReadError;

use super::lexer::{Kind, Place, Token};

/// The deepest that brackets, signs and chains of `*`, `/`, `%`, `->` and `<->` may nest.
pub const MAX_DEPTH: usize = 50;
const COMPARISONS: [&str; 6] = ["=", "!=", "<", "<=", ">", ">="];
/// The operators that join two formulas, from the loosest to the tightest. `not` comes after the fourth.
const LEVELS: [&[&str]; 7] =
    [&["<->"], &["->"], &["or"], &["and"], &COMPARISONS, &["+", "-"], &["*", "/", "%"]];
const OPERATOR_WORDS: [&str; 4] = ["in", "not", "and", "or"];
const COMPARISON: usize = 4;
const SUM: usize = 5;

pub(super) struct Tree {
    pub place: Place,
    pub form: Form,
}

impl Tree {
    pub fn refuse<T>(&self, reason: impl std::fmt::Display) -> Parsed<T> {
        Err(self.place.error(reason))
    }
}

pub(super) enum Form {
    Number(i64),
    Name(String),
    Tuple(Vec<Tree>),
    Call(String, Vec<Tree>),
    Minus(Box<Tree>),
    Not(Box<Tree>),
    /// A first operand, and each further one with the operator before it, all of one level.
    Chain(Box<Tree>, Vec<(&'static str, Place, Tree)>),
    In(Box<Tree>, Vec<Member>),
}

/// One value or tuple of a set, or the two ends of a range.
pub(super) struct Member(pub Tree, pub Option<Tree>);

pub(super) enum Statement {
    /// Names and a set: a declaration, or rules if the names have been declared already.
    Domain(Vec<(String, Place)>, Vec<Member>),
    Rule(Tree),
    /// A rule that may be broken, with what that costs.
    Preference(i64, Tree),
    Objective {
        maximise: bool,
        term: Tree,
    },
}

type Parsed<T> = Result<T, ReadError>;

struct Parser<'a> {
    tokens: &'a [Token],
    depth: usize,
}

pub(super) fn parse(tokens: &[Token]) -> Parsed<Statement> {
    let mut parser = Parser { tokens, depth: 0 };
    if let Some(names) = parser.declared_names() {
        let (members, has_several) = (parser.set()?, names.len() > 1);
        if has_several || parser.peek() == &Kind::End {
            return parser.finish(Statement::Domain(names, members));
        }
    }
    parser.tokens = tokens;
    if let Some(weight) = parser.preference()? {
        let rule = parser.formula(0)?;
        return parser.finish(Statement::Preference(weight, rule));
    }
    let is_objective = |words: [&str; 2]| {
        let is_operator = matches!(tokens[1].kind, Kind::Sign(sign) if sign != "(" && sign != "-");
        !is_operator && words.iter().any(|word| tokens[0].kind.is_word(word))
    };
    let maximise = is_objective(["maximise", "maximize"]);
    let statement = if maximise || is_objective(["minimise", "minimize"]) {
        parser.advance();
        Statement::Objective { maximise, term: parser.formula(0)? }
    } else {
        Statement::Rule(parser.formula(0)?)
    };
    parser.finish(statement)
}

impl Parser<'_> {
    fn peek(&self) -> &Kind {
        &self.tokens[0].kind
    }

    fn place(&self) -> Place {
        self.tokens[0].place
    }

    fn advance(&mut self) {
        self.tokens = &self.tokens[usize::from(self.tokens.len() > 1)..];
    }

    /// Takes one of `operators`. Where an operator is due no name can stand, so its word may be in capitals.
    fn take(&mut self, operators: &[&'static str]) -> Option<&'static str> {
        let is_next = |operator: &&&str| match self.peek() {
            Kind::Sign(sign) => sign == *operator,
            Kind::Word(word) => word.eq_ignore_ascii_case(operator),
            _ => false,
        };
        operators.iter().find(is_next).copied().inspect(|_| self.advance())
    }

    fn unexpected(&self, wanted: &str) -> ReadError {
        self.place().error(format!("expected {wanted}, found {}", self.peek().described()))
    }

    fn finish(self, statement: Statement) -> Parsed<Statement> {
        match (self.peek(), &statement) {
            (Kind::End, _) => Ok(statement),
            (Kind::Sign(","), Statement::Rule(Tree { form: Form::Name(_), .. })) => {
                Err(self.place().error("expected names and then their values, as in \"A, B in 1..4\""))
            }
            (Kind::Sign(","), _) => {
                Err(self.place().error("each rule needs a line of its own, or \"and\" before it"))
            }
            (_, Statement::Domain(..)) => Err(self.unexpected("the end of the line after the values")),
            _ => Err(self.unexpected("an operator or the end of the line")),
        }
    }

    /// Takes `prefer` and any weight, which it gives. A variable of that name has an operator after it.
    fn preference(&mut self) -> Parsed<Option<i64>> {
        let kinds = Vec::from_iter(self.tokens.iter().take(4).map(|token| &token.kind));
        let (weight, length) = match kinds[..] {
            _ if !self.peek().is_word("prefer") => return Ok(None),
            [_, Kind::Sign(":"), ..] => (1, 2),
            [_, &Kind::Number(weight), Kind::Sign(":"), ..] => (weight, 3),
            _ if kinds.contains(&&Kind::Sign(":")) => {
                return Err(self.tokens[1]
                    .place
                    .error("a weight is a whole number from 0, as in \"prefer 5: A != B\""));
            }
            [_, Kind::Number(_), Kind::Word(_) | Kind::Quoted(_), ..]
                if !OPERATOR_WORDS.iter().any(|word| kinds[2].is_word(word)) =>
            {
                return Err(self.tokens[2]
                    .place
                    .error("a colon follows the weight, as in \"prefer 5: A != B\""));
            }
            [_, next, ..]
                if OPERATOR_WORDS.iter().any(|word| next.is_word(word))
                    && (!next.is_word("not") || kinds[2].is_word("in")) =>
            {
                return Ok(None);
            }
            [_, Kind::Number(_) | Kind::Word(_) | Kind::Quoted(_) | Kind::Sign("(" | "not"), ..] => (1, 1),
            _ => return Ok(None),
        };
        self.tokens = &self.tokens[length..];
        Ok(Some(weight))
    }

    /// The names before the `in` of a declaration.
    fn declared_names(&mut self) -> Option<Vec<(String, Place)>> {
        let mut names = Vec::new();
        while let Kind::Word(name) | Kind::Quoted(name) = self.peek() {
            names.push((name.clone(), self.place()));
            self.advance();
            if self.take(&[",", "in"])? == "in" {
                return Some(names);
            }
        }
        None
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.place().error(format!("this nests deeper than the limit of {MAX_DEPTH}")));
        }
        self.depth += 1;
        parse(self).inspect(|_| self.depth -= 1)
    }

    fn formula(&mut self, level: usize) -> Parsed<Tree> {
        let place = self.place();
        // In capitals it could be a variable.
        if level == COMPARISON
            && (self.peek() == &Kind::Sign("not") || self.peek() == &Kind::Word("not".into()))
        {
            self.advance();
            return Ok(Tree { place, form: Form::Not(self.nested(|parser| parser.formula(level))?.into()) });
        }
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let (first, mut rest) = (self.formula(level + 1)?, Vec::new());
        if level == COMPARISON
            && let Some(word) = self.take(&["in", "not in", "not"])
        {
            if word == "not" {
                self.take(&["in"]).ok_or_else(|| self.unexpected("\"in\" after \"not\""))?;
            }
            let test = Tree { place, form: Form::In(first.into(), self.set()?) };
            return Ok(if word == "in" { test } else { Tree { place, form: Form::Not(test.into()) } });
        }
        while let (place, Some(operator)) = (self.place(), self.take(operators)) {
            if rest.len() == MAX_DEPTH && ["*", "/", "%", "->", "<->"].contains(&operator) {
                return Err(place.error(format!("this nests deeper than the limit of {MAX_DEPTH}")));
            }
            rest.push((operator, place, self.formula(level + 1)?));
        }
        Ok(if rest.is_empty() { first } else { Tree { place, form: Form::Chain(first.into(), rest) } })
    }

    fn operand(&mut self) -> Parsed<Tree> {
        let place = self.place();
        let kind = self.peek().clone();
        let begins_operand = match &kind {
            Kind::Word(word) => !["and", "or", "not", "in"].contains(&word.as_str()),
            other => matches!(other, Kind::Number(_) | Kind::Quoted(_) | Kind::Sign("-" | "+" | "(")),
        };
        if !begins_operand {
            return Err(self.unexpected("a number, a name or \"(\""));
        }
        self.advance();
        let form = match kind {
            Kind::Number(number) => Form::Number(number),
            Kind::Word(name) if self.take(&["("]).is_some() => {
                Form::Call(name, self.list(")", |parser| parser.formula(0))?)
            }
            Kind::Word(name) | Kind::Quoted(name) => Form::Name(name),
            Kind::Sign("+") => return self.nested(Self::operand),
            Kind::Sign("-") => match self.nested(Self::operand)? {
                Tree { form: Form::Number(number), .. } => Form::Number(-number),
                operand => Form::Minus(operand.into()),
            },
            _ => match <[Tree; 1]>::try_from(self.list(")", |parser| parser.formula(0))?) {
                Ok([only]) => only.form,
                Err(trees) => Form::Tuple(trees),
            },
        };
        Ok(Tree { place, form })
    }

    /// Items between commas, up to the closing bracket.
    fn list<T>(&mut self, close: &'static str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while self.take(&[close]).is_none() {
            items.push(self.nested(item)?);
            if self.take(&[","]).is_none() && self.peek() != &Kind::Sign(close) {
                return Err(self.unexpected(&format!("\",\" or \"{close}\"")));
            }
        }
        Ok(items)
    }

    fn member(&mut self) -> Parsed<Member> {
        Ok(Member(self.formula(SUM)?, self.take(&[".."]).map(|_| self.formula(SUM)).transpose()?))
    }

    fn set(&mut self) -> Parsed<Vec<Member>> {
        if self.take(&["{"]).is_some() {
            return self.list("}", Self::member);
        }
        let wanted = self.unexpected("values, such as 1..4 or {red, green}");
        match self.member() {
            Ok(range @ Member(_, Some(_))) => Ok(vec![range]),
            Err(error) if error.column() != wanted.column() => Err(error),
            _ => Err(wanted),
        }
    }
}
