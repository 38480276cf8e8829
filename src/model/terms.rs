//! Lists of terms that take no room when they follow a pattern.

use std::sync::{Arc, OnceLock};

use super::Expr;
use crate::domain::IntVar;

/// Views whose variables and offsets go in even steps, as those of an array or of its diagonal do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Progression {
    first: IntVar,
    id_step: u32,
    offset_step: i64,
    len: usize,
}

impl Progression {
    #[inline(always)]
    fn view(&self, position: usize) -> IntVar {
        IntVar {
            id: self.first.id.wrapping_add(self.id_step.wrapping_mul(position as u32)),
            offset: self.first.offset.wrapping_add(self.offset_step.wrapping_mul(position as i64)),
            tag: self.first.tag,
        }
    }

    /// Takes `view` as its next, if it is that.
    #[inline(always)]
    fn extend(&mut self, view: IntVar) -> bool {
        if self.len == 1 {
            self.id_step = view.id.wrapping_sub(self.first.id);
            self.offset_step = view.offset.wrapping_sub(self.first.offset);
        }
        let fits = view == self.view(self.len);
        self.len += usize::from(fits);
        fits
    }

    fn terms(self) -> impl Iterator<Item = Expr> {
        (0..self.len).map(move |position| self.view(position).into())
    }
}

/// A progression is written out only for an engine that asks, so local search can take a model of millions of terms.
#[derive(Clone, Debug)]
pub(crate) enum Terms {
    Listed(Arc<[Expr]>),
    Stepped(Arc<(Progression, OnceLock<Box<[Expr]>>)>),
}

impl Terms {
    pub fn len(&self) -> usize {
        match self {
            Self::Listed(terms) => terms.len(),
            Self::Stepped(stepped) => stepped.0.len,
        }
    }

    pub fn written_out(&self) -> &[Expr] {
        match self {
            Self::Listed(terms) => terms,
            Self::Stepped(stepped) => stepped.1.get_or_init(|| stepped.0.terms().collect()),
        }
    }

    /// The terms, if each is a view.
    pub fn as_views(&self) -> Option<Views<'_>> {
        match self {
            Self::Listed(terms) => Views::of(terms),
            Self::Stepped(stepped) => Some(Views::Stepped(stepped.0)),
        }
    }
}

impl FromIterator<Expr> for Terms {
    fn from_iter<I: IntoIterator<Item = Expr>>(terms: I) -> Self {
        let mut terms = terms.into_iter().peekable();
        let Some(first) = terms.peek().and_then(Expr::as_view) else { return Self::Listed(terms.collect()) };
        let mut progression = Progression { first, id_step: 0, offset_step: 0, len: 0 };
        match terms.find(|term| !term.as_view().is_some_and(|view| progression.extend(view))) {
            Some(odd) => Self::Listed(progression.terms().chain([odd]).chain(terms).collect()),
            None => Self::Stepped(Arc::new((progression, OnceLock::new()))),
        }
    }
}

/// Terms that are all views.
#[derive(Clone, Copy)]
pub(crate) enum Views<'a> {
    Listed(&'a [Expr]),
    Stepped(Progression),
}

impl<'a> Views<'a> {
    pub fn of(terms: &'a [Expr]) -> Option<Self> {
        terms.iter().all(|term| term.as_view().is_some()).then_some(Self::Listed(terms))
    }

    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Listed(terms) => terms.len(),
            Self::Stepped(progression) => progression.len,
        }
    }

    #[inline(always)]
    pub fn get(self, position: usize) -> Option<IntVar> {
        match self {
            Self::Listed(terms) => terms.get(position)?.as_view(),
            Self::Stepped(progression) => (position < progression.len).then(|| progression.view(position)),
        }
    }

    /// The first and the last, if the variables and the offsets of the others lie between theirs.
    pub fn ends(self) -> Option<[IntVar; 2]> {
        let Self::Stepped(progression) = self else { return None };
        let (first, steps) = (progression.first, progression.len as i128 - 1);
        let last = progression.view(progression.len - 1);
        let is_straight = i128::from(last.id)
            == i128::from(first.id) + steps * i128::from(progression.id_step as i32)
            && i128::from(last.offset)
                == i128::from(first.offset) + steps * i128::from(progression.offset_step);
        is_straight.then_some([first, last])
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = IntVar> + use<'a> {
        (0..self.len()).map(move |position| self.get(position).expect("each term is a view"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Model;

    #[test]
    fn terms_come_back_as_they_went_in() {
        let variables = Model::new().int_vars("x", 12, 0..9);
        let foreign = Model::new().int_vars("x", 12, 0..9);
        let (mut random, mut stepped) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..2000 {
            let (step, slope) = (random.isize(-1..=1), random.i64(-2..=2));
            let term = |position: usize| {
                let index = 6usize.wrapping_add_signed(step * position as isize);
                match random.u32(..20) {
                    0 => Expr::from(7),
                    1 => (variables[index] + 5).into(),
                    2 => (foreign[index] + slope * position as i64).into(),
                    _ => (variables[index] + slope * position as i64).into(),
                }
            };
            let list: Vec<Expr> = (0..slope.unsigned_abs() as usize + 3).map(term).collect();
            let terms: Terms = list.iter().cloned().collect();
            let views = |terms: &[Expr]| Vec::from_iter(terms.iter().map(Expr::as_view));
            assert_eq!((terms.len(), views(terms.written_out())), (list.len(), views(&list)));
            assert_eq!(
                terms.as_views().map(|views| Vec::from_iter(views.iter())),
                views(&list).into_iter().collect()
            );
            stepped += usize::from(matches!(terms, Terms::Stepped(_)));
        }
        assert!((500..1500).contains(&stepped), "{stepped}");
    }
}
