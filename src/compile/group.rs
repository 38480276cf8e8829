//! The group that a model's declared symmetries generate.

use std::collections::HashSet;
use std::sync::OnceLock;

use fixedbitset::FixedBitSet;

use super::{Interchangeable, Pairs};
use crate::error::{Error, ErrorKind};
use crate::model::{Model, Symmetry};

/// The most pairs, times elements of the group, that are tabulated to tell classes apart: 64 MB.
const MAX_GROUP_TABLE: usize = 1 << 24;

/// A count uses a group in full, or by Burnside's lemma, only up to this size.
pub(crate) const MAX_LISTED_GROUP: usize = 64;

/// The image of each pair, by their numbers.
pub(crate) type Permutation = Vec<u32>;

impl Symmetry {
    /// The map as a table, unless it leaves the domains or sends two pairs to one.
    fn tabulate(&self, pairs: &Pairs) -> Option<Permutation> {
        let mut images: Permutation = (0..pairs.len() as u32).collect();
        let variables = self.variables();
        for (position, view) in variables.iter().enumerate() {
            for pair in pairs.of(view.index()) {
                let (position, value) = (self.map)(position, pairs.value(pair) + view.offset);
                let target = variables.get(position)?;
                images[pair] = pairs.find(target.index(), target.unshift(value))? as u32;
            }
        }
        let mut hit = FixedBitSet::with_capacity(pairs.len());
        images.iter().all(|&image| !hit.put(image as usize)).then_some(images)
    }
}

impl Model {
    /// Those of the declared symmetries that are permutations of `pairs`. Nothing more is known of them.
    pub(crate) fn generators(&self, pairs: &Pairs) -> Vec<Permutation> {
        self.symmetries.iter().filter_map(|symmetry| symmetry.tabulate(pairs)).collect()
    }
}

/// The whole declared group, which sorts solutions into classes.
pub(crate) struct Group {
    pairs: Pairs,
    pub generators: Vec<Permutation>,
    elements: OnceLock<Option<Vec<Permutation>>>,
    pub interchangeable: Option<Interchangeable>,
}

impl Group {
    pub fn new(model: &Model) -> Result<Self, Error> {
        let too_large = || {
            let limit =
                format!("its size times the number of values that it moves is limited to {MAX_GROUP_TABLE}");
            let message = format!("the symmetry group is too large to tell classes apart: {limit}");
            Error::new(ErrorKind::TooLarge, message)
        };
        let moved = model.symmetries.iter().flat_map(|symmetry| symmetry.variables().iter());
        let moved: HashSet<usize> = moved.map(|view| view.index()).collect();
        let pairs = Pairs::new(model, |variable| moved.contains(&variable), MAX_GROUP_TABLE / 2)
            .ok_or_else(too_large)?;
        let generators = model.generators(&pairs);
        if generators.len() < model.symmetries.len() {
            let message =
                "a declared symmetry does not map the values of its variables one to one onto themselves";
            return Err(Error::new(ErrorKind::Malformed, message));
        }
        let interchangeable = Interchangeable::of(model, &pairs, &generators);
        let group = Self { pairs, generators, elements: OnceLock::new(), interchangeable };
        if group.interchangeable.is_none() && group.elements().is_none() {
            return Err(too_large());
        }
        Ok(group)
    }

    /// All but the identity. Only interchangeable values can be too many for that.
    pub fn elements(&self) -> Option<&[Permutation]> {
        let limit = MAX_GROUP_TABLE / self.pairs.len().max(1);
        self.elements.get_or_init(|| Self::close(&self.generators, limit)).as_deref()
    }

    /// Every product of `generators` but the identity, in a fixed order, unless there are more than `limit`.
    pub fn close(generators: &[Permutation], limit: usize) -> Option<Vec<Permutation>> {
        let identity: Permutation = (0..generators.first().map_or(0, Vec::len) as u32).collect();
        let mut seen = HashSet::from([identity.clone()]);
        let mut elements = vec![identity];
        let mut next = 0;
        while next < elements.len() {
            for generator in generators {
                let product: Permutation =
                    elements[next].iter().map(|&pair| generator[pair as usize]).collect();
                if seen.insert(product.clone()) {
                    elements.push(product);
                }
            }
            if elements.len() > limit {
                return None;
            }
            next += 1;
        }
        Some(elements.split_off(1))
    }

    /// Whether no image of `solution` is a lexicographically smaller solution of which `is_solution` approves.
    pub fn is_least(&self, solution: &[i64], is_solution: impl Fn(&[i64]) -> bool) -> bool {
        let chosen =
            solution.iter().enumerate().filter_map(|(variable, &value)| self.pairs.find(variable, value));
        let chosen: Vec<usize> = chosen.collect();
        let mut image = solution.to_vec();
        let mut assigned = FixedBitSet::with_capacity(solution.len());
        !self.elements().expect("only interchangeable values go unlisted").iter().any(|element| {
            assigned.clear();
            // A map that exchanges variables and values may give one variable two values, which is no assignment.
            let is_assignment = chosen.iter().map(|&pair| element[pair] as usize).all(|pair| {
                image[self.pairs.variable(pair)] = self.pairs.value(pair);
                !assigned.put(self.pairs.variable(pair))
            });
            is_assignment && image[..] < *solution && is_solution(&image)
        })
    }
}
