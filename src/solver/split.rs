//! Cuts a search tree into subproblems for threads to share.

use fixedbitset::FixedBitSet;

use super::plan::{Leaf, Method};
use super::{Solver, Split, symmetric_pieces};
use crate::run::{Atom, Decision, Meter, Search, Stop};

/// A variable with more values than this is halved rather than enumerated.
const MAX_BRANCHES: u64 = 64;
/// A tree that stays thin for this many levels is not worth cutting further.
const MAX_LEVELS: usize = 64;

/// A subproblem.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub path: Vec<Decision>,
    /// How many solutions of the whole each of its solutions stands for.
    pub weight: u64,
}

impl Piece {
    pub fn whole(givens: &[Decision]) -> Self {
        Self { path: givens.to_vec(), weight: 1 }
    }

    /// How many variables it assigns. Each makes it many times smaller.
    pub fn assigned(&self) -> usize {
        self.path.iter().filter(|decision| decision.atom == Atom::Equal).count()
    }

    pub fn and(&self, decision: Decision) -> Self {
        Self { path: self.path.iter().copied().chain([decision]).collect(), weight: self.weight }
    }
}

impl Solver {
    pub(crate) fn may_use_symmetry(&self) -> bool {
        let compiled = &self.compiled;
        !compiled.options.ignore_symmetry
            && compiled.group.is_none()
            && !compiled.is_projected
            && compiled.model.has_symmetries()
    }

    /// Weighted pieces whose counts add up to the whole: at least `target` of them, if the tree has that many.
    pub(crate) fn pieces(
        &self,
        leaf: &Leaf,
        target: usize,
        search: &mut dyn Search,
        meter: &mut Meter,
    ) -> Result<Vec<Piece>, Stop> {
        let symmetric = match leaf.leader() {
            _ if !self.may_use_symmetry() => None,
            Method::Cover { .. } => self.cover_pieces(),
            _ => match self.compiled.graph(meter)? {
                Some(graph) => symmetric_pieces(self.model(), graph, &self.givens, Split::Second, meter)?
                    .map(|symmetric| symmetric.pieces),
                None => None,
            },
        };
        let pieces = symmetric.unwrap_or_else(|| vec![Piece::whole(&self.givens)]);
        even_out(pieces, target, &self.model().projected(), search, meter)
    }

    /// Every solution has one option of an item that the group keeps, and symmetric options have equally many.
    fn cover_pieces(&self) -> Option<Vec<Piece>> {
        if !self.givens.is_empty() {
            return None;
        }
        let cover = self.compiled.facts.cover.as_ref()?;
        let piece = |(option, weight)| Piece {
            path: vec![Decision::new(option, Atom::Equal, 1)],
            weight: weight as u64,
        };
        Some(cover.representatives(&cover.symmetries(self.model())?)?.into_iter().map(piece).collect())
    }
}

/// Splits pieces until there are about `target`: on the search's own branches, or else in lexicographic order on the
/// first of `variables` that is open.
pub(crate) fn split(
    mut pieces: Vec<Piece>,
    target: usize,
    variables: &FixedBitSet,
    search: &mut dyn Search,
    meter: &mut Meter,
) -> Result<Vec<Piece>, Stop> {
    for _ in 0..MAX_LEVELS {
        if pieces.len() >= target {
            break;
        }
        let (mut finer, mut divided) = (Vec::new(), false);
        for piece in pieces {
            meter.work(variables.len() as u64)?;
            if !search.start(&piece.path, meter)? {
                meter.failures += 1;
                continue;
            }
            if let Some(branches) = search.branches() {
                divided = true;
                meter.add_nodes(branches.len() as u64)?;
                finer.extend(branches.into_iter().map(|decision| piece.and(decision)));
                continue;
            }
            let open = variables
                .ones()
                .map(|variable| (variable, search.domain(variable)))
                .find(|(_, domain)| domain.size() > 1);
            let Some((variable, domain)) = open else {
                finer.push(piece);
                continue;
            };
            divided = true;
            let made = finer.len();
            if domain.size() <= MAX_BRANCHES {
                finer.extend(
                    domain.values().map(|value| piece.and(Decision::new(variable, Atom::Equal, value))),
                );
            } else if let Some((min, max)) = domain.bounds() {
                let lower = Decision::new(variable, Atom::AtMost, min + (max - min) / 2);
                finer.extend([piece.and(lower), piece.and(lower.opposite())]);
            }
            meter.add_nodes((finer.len() - made) as u64)?;
        }
        pieces = finer;
        if !divided {
            break;
        }
    }
    Ok(pieces)
}

/// Splits the largest pieces, those that assign least, until there are at least `target` of that size.
fn even_out(
    mut pieces: Vec<Piece>,
    target: usize,
    variables: &FixedBitSet,
    search: &mut dyn Search,
    meter: &mut Meter,
) -> Result<Vec<Piece>, Stop> {
    for _ in 0..MAX_LEVELS {
        let least = pieces.iter().map(Piece::assigned).min();
        let largest = |piece: &mut Piece| Some(piece.assigned()) == least;
        let count = pieces.iter_mut().map(largest).filter(|&large| large).count();
        if count >= target {
            break;
        }
        let finer = split(pieces.extract_if(.., largest).collect(), count + 1, variables, search, meter)?;
        let stuck = finer.len() <= count && finer.iter().any(|piece| Some(piece.assigned()) == least);
        pieces.extend(finer);
        if stuck {
            break;
        }
    }
    Ok(pieces)
}
