//! Global constraints: required, negated, or reified to a flag.

use std::sync::Arc;

use super::{Guards, Poster, Reification};
use crate::model::{Expr, Global};
use crate::propagators::all_different;
use crate::propagators::predicate::{Predicate, Test};

impl Poster<'_> {
    pub(super) fn reify_distinct(&mut self, terms: &[Expr], mode: Reification, mut guards: Guards) {
        let views = self.views(terms, &mut guards);
        match self.guarded(mode, guards) {
            Reification::Is(true) => all_different::post(&mut self.builder, &views),
            mode => {
                let differ: Test =
                    Arc::new(|values| (1..values.len()).all(|i| !values[..i].contains(&values[i])));
                self.add(Predicate::new(&views, differ), mode);
            }
        }
    }

    pub(super) fn reify_global(
        &mut self,
        terms: &[Expr],
        rule: &Arc<dyn Global>,
        mode: Reification,
        mut guards: Guards,
    ) {
        let views = self.views(terms, &mut guards);
        match self.guarded(mode, guards) {
            Reification::Is(true) => self.require_global(&**rule, &views),
            mode => {
                let rule = Arc::clone(rule);
                self.add(Predicate::new(&views, Arc::new(move |values| rule.check(values))), mode);
            }
        }
    }
}
