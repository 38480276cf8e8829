//! Models that are an exact cover: flags, and bounds on how many of some of them are set.

use super::{Group, MAX_LISTED_GROUP, Pairs, Permutation, Shape};
use crate::model::{Model, weighted_sum};

/// The most items times options, which is the bits of the search's largest table: 32 MB.
const MAX_BITS: usize = 1 << 28;

/// Something that options cover. The options are the model's variables.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Item {
    pub least: u32,
    pub most: u32,
    /// In ascending order.
    pub options: Vec<u32>,
}

impl Item {
    /// Whether exactly one option covers it, so that a search can branch on which.
    pub fn is_primary(&self) -> bool {
        (self.least, self.most) == (1, 1)
    }

    /// `None` if the totals that `allows` have a gap.
    fn new(options: Vec<u32>, allows: impl Fn(u32) -> bool) -> Option<Self> {
        let allowed: Vec<u32> = (0..=options.len() as u32).filter(|&total| allows(total)).collect();
        match allowed[..] {
            [] => Some(Self { least: 1, most: 1, options: Vec::new() }),
            [least, ..] => {
                let most = least + allowed.len() as u32 - 1;
                (allowed.last() == Some(&most)).then_some(Self { least, most, options })
            }
        }
    }

    fn of(shape: Shape) -> Option<Self> {
        match shape {
            Shape::Within(variable, values) => {
                Self::new(vec![variable as u32], |total| values.contains(total.into()))
            }
            Shape::Linear(linear) => {
                let terms = &linear.sum.terms;
                let weight = terms.first().map_or(1, |term| term.0);
                terms.iter().all(|term| term.0 == weight).then_some(())?;
                let base = linear.sum.constant
                    + terms.iter().map(|term| weight * i128::from(term.1.offset)).sum::<i128>();
                let options = terms.iter().map(|term| term.1.id).collect();
                Self::new(options, |total| linear.distance(base + weight * i128::from(total)) == 0)
            }
            _ => None,
        }
    }
}

/// Every option covers some primary item.
pub(crate) struct Cover {
    /// The primary ones come first, and the others that no two options may share next.
    pub items: Vec<Item>,
    pub options: usize,
}

impl Cover {
    pub fn of(model: &Model) -> Option<Self> {
        let options = model.variables.len();
        let is_flags = model.variables.blocks().iter().all(|block| block.domain.ranges() == [(0, 1)]);
        if options == 0 || !is_flags || model.is_projected() {
            return None;
        }
        let mut items = Some(Vec::new());
        for constraint in model.constraints.iter() {
            constraint.visit_shapes(&mut |_, shape| match items
                .as_mut()
                .and_then(|items| Some((items, Item::of(shape)?)))
            {
                Some((items, item)) => items.push(item),
                None => items = None,
            });
            items.as_ref()?;
        }
        let mut items = items?;
        items.retain(|item| item.least > 0 || (item.most as usize) < item.options.len());
        items.sort_by_key(|item| (!item.is_primary(), item.most != 1));
        let mut is_branched = vec![false; options];
        for &option in items.iter().filter(|item| item.is_primary()).flat_map(|item| &item.options) {
            is_branched[option as usize] = true;
        }
        (!is_branched.contains(&false) && items.len().saturating_mul(options) <= MAX_BITS)
            .then_some(Self { items, options })
    }

    /// The group that the model declares, less the identity, as permutations of the options. It is `None` unless each
    /// element is proved to map the items onto each other.
    pub fn symmetries(&self, model: &Model) -> Option<Vec<Permutation>> {
        let generators = model.generators(&Pairs::new(model, |_| true, usize::MAX)?);
        let of_options = |pairs: &Permutation| -> Option<Permutation> {
            let option = |images: &[u32]| {
                (images[0].is_multiple_of(2) && images[1] == images[0] + 1).then_some(images[0] / 2)
            };
            pairs.chunks(2).map(option).collect()
        };
        let generators: Vec<_> = generators.iter().map(of_options).collect::<Option<_>>()?;
        let sorted = |map: &dyn Fn(u32) -> u32| {
            let mut items = self.items.clone();
            for item in &mut items {
                item.options = item.options.iter().map(|&option| map(option)).collect();
                item.options.sort_unstable();
            }
            items.sort_unstable();
            items
        };
        let items = sorted(&|option| option);
        let holds = |generator: &Permutation| sorted(&|option| generator[option as usize]) == items;
        (generators.len() == model.symmetries.len() && generators.iter().all(holds))
            .then(|| Group::close(&generators, MAX_LISTED_GROUP))?
    }

    /// One option of each orbit, with the orbit's size, of the smallest primary item that `group` maps to itself.
    pub fn representatives(&self, group: &[Permutation]) -> Option<Vec<(usize, usize)>> {
        let is_kept = |item: &&Item| {
            let has = |option: u32| item.options.binary_search(&option).is_ok();
            let stays =
                |element: &Permutation| item.options.iter().all(|&option| has(element[option as usize]));
            item.is_primary() && group.iter().all(stays)
        };
        let item = self.items.iter().filter(is_kept).min_by_key(|item| item.options.len())?;
        let orbit = |&option: &u32| {
            let mut orbit: Vec<u32> =
                group.iter().map(|element| element[option as usize]).chain([option]).collect();
            orbit.sort_unstable();
            orbit.dedup();
            (orbit[0] == option).then_some((option as usize, orbit.len()))
        };
        Some(item.options.iter().filter_map(orbit).collect())
    }

    /// For Burnside's lemma: a model for each of the [`symmetries`](Self::symmetries).
    pub fn fixed_by_symmetries(&self, model: &Model) -> Option<Vec<Model>> {
        Some(self.symmetries(model)?.iter().map(|symmetry| self.fixed_by(symmetry)).collect())
    }

    /// The model of the solutions that `symmetry` leaves as they are, with a flag for each of its cycles.
    fn fixed_by(&self, symmetry: &Permutation) -> Model {
        let cycle = |option: u32| {
            std::iter::successors(Some(symmetry[option as usize]), move |&next| {
                (next != option).then(|| symmetry[next as usize])
            })
        };
        let leaders: Vec<usize> =
            (0..self.options as u32).map(|option| cycle(option).min().unwrap_or(option) as usize).collect();
        // Each item's cycles, with how often each covers it.
        let tally = |item: &Item| {
            let mut cycles: Vec<usize> =
                item.options.iter().map(|&option| leaders[option as usize]).collect();
            cycles.sort_unstable();
            Vec::from_iter(cycles.chunk_by(usize::eq).map(|run| (run.len() as u32, run[0])))
        };
        let tallies: Vec<_> = self.items.iter().map(tally).collect();
        let mut fits: Vec<bool> =
            leaders.iter().enumerate().map(|(option, &leader)| option == leader).collect();
        for (item, tally) in self.items.iter().zip(&tallies) {
            for &(times, leader) in tally {
                fits[leader] &= times <= item.most;
            }
        }
        let mut model = Model::new();
        let flags: Vec<_> = fits.into_iter().map(|fits| fits.then(|| model.bool_var("cycle"))).collect();
        for (item, tally) in self.items.iter().zip(tallies) {
            let total =
                weighted_sum(tally.into_iter().filter_map(|(times, leader)| Some((times, flags[leader]?))));
            let Item { least, most, .. } = *item;
            model.require(if least == most { total.eq(most) } else { total.ge(least).and(total.le(most)) });
        }
        model
    }
}
