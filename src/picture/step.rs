//! A hint on its puzzle: what it rests on, its chain, and what it places and removes.

use super::Picture;
use super::drawing::{Drawing, Knowledge};
use super::overlay::{Overlay, Role};
use super::sites::{Finder, MAX_MARKS, Site};
use crate::{Error, Fact, Hint, Hints, IntVar, Reasoning};

impl Picture {
    /// The puzzle just after `hint`, which is the latest of `hints`, with its pencil marks. What the hint rests on is yellow,
    /// its chain violet, what it removes red and what it places green. Its words stand below.
    pub fn step(&self, hint: &Hint, hints: &Hints) -> Result<Drawing, Error> {
        Ok(Overlay { caption: hint.to_string(), ..self.step_without_words(hint, hints)? }.into())
    }

    pub(super) fn step_without_words(&self, hint: &Hint, hints: &Hints) -> Result<Overlay, Error> {
        let position = hints.position();
        let only = |index: usize| position[index].1.single().filter(|_| position[index].2);
        let finder = Finder::new(self, &hints.model().variables)?;
        let known = Knowledge { solution: None, clues: &hints.clues().collect(), fixed: &only };
        let mut step = Overlay::new(self.draw(&known)?);
        for (variable, values, is_filled) in position.iter().filter(|entry| entry.1.size() <= MAX_MARKS) {
            for value in values.values() {
                match finder.sites(variable.index(), value)[..] {
                    [site @ Site::Mark(..), ..] if !is_filled => step.write(site, value.to_string()),
                    [site @ (Site::Cell(_) | Site::Line(..))] if *is_filled => step.cross(site),
                    _ => {}
                }
            }
        }
        light(&mut step, hint, &finder, |variable, value| position[variable.index()].1.contains(value));
        Ok(step)
    }
}

fn light(step: &mut Overlay, hint: &Hint, finder: &Finder, is_left: impl Fn(IntVar, i64) -> bool) {
    let whole = |&(variable, value): &(IntVar, i64)| finder.whole(variable.index(), value);
    if hint.reasoning == Reasoning::Mistake {
        // The true value stays untold.
        return hint.removes.iter().for_each(|pair| step.light(Role::Removed, finder.homes(pair.0.index())));
    }
    hint.about.iter().for_each(|pair| step.light(Role::Setting, whole(pair)));
    let mut supposed = Vec::<&Fact>::new();
    // Past the singles, a player reads the pencil marks, and not the values that made them.
    let is_single = matches!(hint.reasoning, Reasoning::LastPlace | Reasoning::LastValue);
    for link in hint.proof.iter().filter(|link| is_single || link.reasoning != Reasoning::Elimination) {
        for fact in link.given.iter().filter(|fact| !supposed.contains(fact)) {
            let role = if fact.holds { Role::Premise } else { Role::Setting };
            step.light(role, whole(&(fact.variable, fact.value)));
        }
        if link.reasoning == Reasoning::Supposition || !supposed.is_empty() {
            supposed.extend(&link.follows);
        }
    }
    if matches!(hint.reasoning, Reasoning::HallSet(_)) {
        for &(variable, value) in hint.about.iter().filter(|pair| is_left(pair.0, pair.1)) {
            step.light(Role::Premise, finder.sites(variable.index(), value));
        }
    }
    for fact in supposed.iter().filter(|fact| fact.holds) {
        let sites = finder.sites(fact.variable.index(), fact.value);
        step.chain.extend(sites.first());
        step.light(Role::Link, sites);
    }
    hint.values.iter().for_each(|pair| step.light(Role::Placed, whole(pair)));
    for &(variable, value) in &hint.removes {
        let sites = finder.sites(variable.index(), value);
        for &site in &sites {
            match site {
                Site::Mark(..) => step.strike(site, value.to_string()),
                Site::Cell(_) | Site::Line(..) => step.strike(site, "×".into()),
                Site::Node(_) => {}
            }
        }
        step.light(Role::Removed, sites);
    }
}
