//! Puts a step in the puzzle's own words.

use itertools::Itertools;

use super::board::{Argument, HallSet, Known, Refutation, Why};
use super::grade::cost;
use super::layout::{Layout, Pair};
use super::{Fact, Hint, Link, Reasoning};
use crate::domain::Domain;
use crate::model::Model;
use crate::model::Phrasebook;

/// A reason names no more further rules than this.
const MAX_NAMED_RULES: usize = 3;

pub(super) struct Wording<'a> {
    pub model: &'a Model,
    pub layout: &'a Layout,
    pub phrases: &'a Phrasebook,
}

/// "a", "a and b", or "a, b and c".
fn listed(words: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let words = words.into_iter().unique().collect_vec();
    match words.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => words.concat(),
    }
}

/// A name of more than two words is likely a sentence, which would run into the one that it stands in.
fn quoted(name: String) -> String {
    if name.split(' ').count() > 2 { format!("“{name}”") } else { name }
}

/// Joins "x is not 1" and "x is not 2" as "x is not 1 or 2".
fn joined(deductions: Vec<String>) -> Vec<String> {
    let parts = |words: &str| {
        [" is not ", " ≠ "]
            .into_iter()
            .find_map(|verb| Some(words.find(verb)? + verb.len()))
            .unwrap_or(words.len())
    };
    let runs = deductions.chunk_by(|one, other| one[..parts(one)] == other[..parts(other)]);
    let join = |run: &[String]| {
        run[0][..parts(&run[0])].to_owned()
            + &listed(run.iter().map(|words| words[parts(words)..].to_owned()), "or")
    };
    runs.map(join).collect()
}

impl Wording<'_> {
    /// That a variable has a value. It is `None` if the model has no words for that.
    pub fn has(&self, variable: usize, value: i64) -> Option<String> {
        if self.model.phrases.is_empty() {
            return Some(self.model.equation(variable, value));
        }
        self.phrases.phrase(variable, value)
    }

    /// That a variable has not a value.
    pub fn lacks(&self, variable: usize, value: i64) -> Option<String> {
        let domain = self.model.variables.domain(variable);
        let other = domain.values().find(|&other| other != value).filter(|_| domain.size() == 2);
        other.and_then(|other| self.has(variable, other)).or_else(|| {
            let words = self.has(variable, value)?;
            let denial =
                [(" is ", " is not "), (" = ", " ≠ ")].into_iter().find(|denial| words.contains(denial.0));
            Some(
                denial.map_or_else(
                    || format!("it is false that {words}"),
                    |(yes, no)| words.replacen(yes, no, 1),
                ),
            )
        })
    }

    /// That the values which a player has left a variable lack the true one.
    pub fn mistake(&self, variable: usize, marks: &Domain, truth: i64) -> String {
        let only = marks.values().take(2).exactly_one().ok();
        match (only.and_then(|value| self.has(variable, value)), self.has(variable, truth)) {
            (Some(words), _) => format!("it is wrong that {words}"),
            (None, Some(words)) if self.model.variables.domain(variable).size() == 2 => {
                format!("the marks wrongly rule out that {words}")
            }
            _ => format!("the marks for {} leave out its value", self.subject(variable)),
        }
    }

    fn words(&self, fact: Known) -> Option<String> {
        let Pair { variable, low, high } = self.layout.pairs[fact.pair];
        if low < high {
            return fact
                .holds
                .then(|| format!("{} is from {low} to {high}", self.model.variables.name(variable)));
        }
        let domain = self.model.variables.domain(variable);
        let other = || {
            self.lacks(variable, domain.values().find(|&other| other != low).filter(|_| domain.size() == 2)?)
        };
        if fact.holds { self.has(variable, low).or_else(other) } else { self.lacks(variable, low) }
    }

    /// What a variable's phrases are about, such as "r1c4".
    fn subject(&self, variable: usize) -> String {
        let words = self.has(variable, self.layout.pairs[self.layout.pairs_of(variable).start].low);
        let subject = words.and_then(|words| Some(words.split_once(" is ")?.0.to_owned()));
        subject.unwrap_or_else(|| self.model.variables.name(variable))
    }

    fn rule(&self, position: usize) -> String {
        self.model.variables.describe(&self.model.constraints[position])
    }

    /// The name of a lane's rule, or of its variable.
    fn owner(&self, lane: usize) -> String {
        self.layout.lanes[lane].rule.map_or_else(|| self.subject(lane), |rule| quoted(self.rule(rule)))
    }

    /// The value whose places a lane has, unless its terms have offsets that make it several.
    fn value(&self, lane: usize) -> String {
        let mut pairs = self.layout.lanes[lane].pairs.iter().map(|&pair| self.layout.pairs[pair]).peekable();
        let variable = pairs.peek().map_or(0, |pair| pair.variable);
        let Ok(value) = pairs.map(|pair| pair.low).all_equal_value() else {
            return "one of its values".into();
        };
        let phrased =
            self.has(variable, value).and_then(|words| Some(words.split_once(" is ")?.1.to_owned()));
        phrased.unwrap_or_else(|| self.model.variables.word(variable, value))
    }

    fn rules(&self, why: &Why) -> Vec<String> {
        let of_lanes = |lanes: &mut dyn Iterator<Item = &usize>| {
            lanes
                .filter_map(|&lane| self.layout.lanes[lane].rule)
                .map(|rule| self.rule(rule))
                .unique()
                .collect()
        };
        match why {
            Why::Given | Why::Supposed | Why::Search(_) => Vec::new(),
            Why::Taken(_, lane) | Why::Single(lane) => of_lanes(&mut [lane].into_iter()),
            Why::Look(part) => vec![self.rule(self.layout.parts[*part].rule)],
            Why::Hall(set) => of_lanes(&mut set.bases.iter().chain(&set.covers)),
            Why::Chain(refutation) => {
                refutation.arguments.iter().flat_map(|argument| self.rules(&argument.why)).unique().collect()
            }
        }
    }

    fn reasoning(&self, why: &Why) -> Reasoning {
        match why {
            Why::Supposed => Reasoning::Supposition,
            Why::Given | Why::Taken(..) => Reasoning::Elimination,
            Why::Single(lane) if self.layout.lanes[*lane].rule.is_none() => Reasoning::LastValue,
            Why::Single(_) => Reasoning::LastPlace,
            Why::Look(_) => Reasoning::OneRule,
            Why::Hall(set) => Reasoning::HallSet(set.bases.len()),
            Why::Chain(_) => Reasoning::Chain,
            Why::Search(_) => Reasoning::Search,
        }
    }

    fn add_links(&self, Argument { why, facts, premises }: &Argument, links: &mut Vec<Link>) {
        if let Why::Chain(refutation) = why {
            return refutation.arguments.iter().for_each(|argument| self.add_links(argument, links));
        }
        let public = |facts: &[Known]| {
            let fact = |fact: &Known| {
                let Pair { variable, low, high } = self.layout.pairs[fact.pair];
                Fact {
                    variable: self.model.variables.handle(variable),
                    value: low,
                    last: high,
                    holds: fact.holds,
                }
            };
            facts.iter().map(fact).collect()
        };
        links.push(Link {
            reasoning: self.reasoning(why),
            given: public(premises),
            rules: self.rules(why),
            follows: public(facts),
        });
    }

    fn hall_set(&self, HallSet { bases, covers }: &HallSet) -> (String, String) {
        let owners =
            |lanes: &[usize], conjunction| listed(lanes.iter().map(|&lane| self.owner(lane)), conjunction);
        let values = |lanes: &[usize]| listed(lanes.iter().map(|&lane| self.value(lane)), "and");
        let noun = ["single", "pair", "triple", "quad"][bases.len() - 1];
        let is_of_places = |lanes: &[usize]| self.layout.lanes[lanes[0]].rule.is_some();
        if !is_of_places(bases) {
            return (
                format!("naked {noun}"),
                format!("{} take the {} of {}", owners(bases, "and"), values(covers), owners(covers, "and")),
            );
        }
        let technique = match bases.len() {
            _ if !is_of_places(covers) => format!("hidden {noun}"),
            1 => "locked candidates".into(),
            _ => "fish".into(),
        };
        (
            technique,
            format!(
                "in {}, {} can only be in {}",
                owners(bases, "and"),
                values(bases),
                owners(covers, "and")
            ),
        )
    }

    fn chain(&self, Refutation { arguments, .. }: &Refutation) -> String {
        let (end, before) = arguments.split_last().expect("a chain ends in a contradiction");
        let thoughts = before.iter().filter(|argument| !matches!(argument.why, Why::Taken(..)));
        let mut facts = thoughts.flat_map(|argument| &argument.facts).filter_map(|&fact| self.words(fact));
        let supposition = facts.next().unwrap_or_default();
        let end = match end.why {
            Why::Single(lane) if self.layout.lanes[lane].rule.is_none() => {
                format!("no value is left for {}", self.subject(lane))
            }
            Why::Single(lane) => format!("{} has no place for {}", self.owner(lane), self.value(lane)),
            ref why => format!("“{}” is broken", self.rules(why).join("; ")),
        };
        format!("if {supposition}, then {}", listed(facts.chain([end]), "and then"))
    }

    /// The pairs to look at.
    fn about(&self, Argument { why, premises, .. }: &Argument) -> Vec<usize> {
        let lane = |lane: &usize| self.layout.lanes[*lane].pairs.iter().copied();
        match why {
            Why::Single(own) => lane(own).collect(),
            Why::Hall(set) => set
                .bases
                .iter()
                .flat_map(lane)
                .filter(|&pair| !premises.contains(&Known::removed(pair)))
                .collect(),
            // A rule about the whole grid says nothing of where to look.
            Why::Look(part) if 4 * self.layout.parts[*part].variables.len() <= self.model.variables.len() => {
                self.layout.parts[*part]
                    .variables
                    .iter()
                    .map(|&variable| self.layout.pairs_of(variable).start)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// A step's own argument comes last.
    pub fn hint(&self, step: &[Argument], is_told: impl Fn(&Why, Known) -> bool) -> Hint {
        let own = step.last().expect("a step has an argument");
        let told = own
            .facts
            .iter()
            .copied()
            .filter(|&fact| is_told(&own.why, fact))
            .sorted_by_key(|fact| !fact.holds)
            .collect_vec();
        let public = |pair: usize| {
            (self.model.variables.handle(self.layout.pairs[pair].variable), self.layout.pairs[pair].low)
        };
        let pairs = |holds: bool| {
            told.iter().filter(|fact| fact.holds == holds).map(|fact| public(fact.pair)).collect()
        };
        let mut rules = self.rules(&own.why);
        let (technique, mut reason) = match &own.why {
            Why::Single(lane) if rules.is_empty() => {
                ("naked single".into(), format!("no other value is left for {}", self.subject(*lane)))
            }
            Why::Single(lane) => (
                "hidden single".into(),
                format!("{} has no other place for {}", self.owner(*lane), self.value(*lane)),
            ),
            Why::Hall(set) => self.hall_set(set),
            Why::Chain(refutation) => ("chain".into(), self.chain(refutation)),
            Why::Search(_) => {
                ("trial and error".into(), "a search finds no solution with any other value".into())
            }
            _ => ("one rule".into(), rules.concat()),
        };
        let earlier = step.iter().rev().skip(1).filter(|argument| !matches!(argument.why, Why::Taken(..)));
        // A rule that only ties a helper to one variable goes without saying.
        let is_plain =
            |why: &Why| matches!(why, Why::Look(part) if self.layout.parts[*part].variables.len() <= 2);
        let further = earlier
            .clone()
            .filter(|argument| !is_plain(&argument.why))
            .flat_map(|argument| self.rules(&argument.why));
        let further = further.unique().filter(|rule| !rules.contains(rule)).collect_vec();
        if !further.is_empty() {
            let more = (further.len() > MAX_NAMED_RULES)
                .then(|| format!("{} more", further.len() - MAX_NAMED_RULES));
            reason += &format!(
                "; with {}",
                listed(further.into_iter().take(MAX_NAMED_RULES).map(quoted).chain(more), "and")
            );
        }
        rules = rules
            .into_iter()
            .chain(earlier.flat_map(|argument| self.rules(&argument.why)))
            .unique()
            .collect();
        let mut proof = Vec::new();
        step.iter().for_each(|argument| self.add_links(argument, &mut proof));
        let mut hint = Hint {
            reasoning: self.reasoning(&own.why),
            technique,
            values: pairs(true),
            removes: pairs(false),
            deductions: joined(told.iter().filter_map(|&fact| self.words(fact)).collect()),
            reason,
            rules,
            about: self.about(own).into_iter().map(public).collect(),
            cost: cost(self.layout, step),
            proof,
            is_easiest: !matches!(&own.why, Why::Chain(refutation) if !refutation.is_shortest),
        };
        self.model.rewordings.iter().for_each(|reword| reword.0(&mut hint));
        hint
    }
}
