//! Makes the filters once all differences are known, and adds those that follow from them.

use std::collections::BTreeMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::cliques::Differences;
use super::layers::Scope;
use super::sum::{Group, MAX_LISTED_RANKS, SetsBySum};
use super::{Filter, Filters, Kind, Layers, Sets, Sum};
use crate::compile::{self, ConflictGraph, Sums};
use crate::domain::{IntVar, ones};
use crate::model::Model;
use crate::packed::Tables;

/// A longer implied equation hardly ever prunes.
const MAX_IMPLIED_TERMS: usize = 7;
/// A filter constrains a variable about as much as this many conflicts of each of its values.
const FILTER_DEGREE: f32 = 5.0;

/// Weighted variables, and the least and the greatest total of their values.
pub(super) struct Linear {
    pub terms: Vec<(i64, usize)>,
    pub low: i128,
    pub high: i128,
}

struct Assembly<'a> {
    model: &'a Model,
    graph: ConflictGraph,
    filters: Vec<Filter>,
    sums: Sums,
    /// For each number of ranks.
    sets: BTreeMap<usize, Arc<SetsBySum>>,
}

/// Each diagram comes with its variables. `rest` has the positions of the constraints that none of these cover.
pub(super) fn assemble(
    model: &Model,
    graph: ConflictGraph,
    linears: Vec<Linear>,
    diagrams: Vec<(Vec<usize>, Layers)>,
    rest: Vec<usize>,
) -> Filters {
    let mut assembly =
        Assembly { model, graph, filters: Vec::new(), sums: Sums::default(), sets: BTreeMap::new() };
    assembly.add_all(linears, diagrams);
    let Assembly { graph, mut filters, .. } = assembly;
    filters.sort_by_key(|filter| (filter.is_implied, filter.variables.len()));
    let pairs = &graph.pairs;
    let mut readers = vec![FixedBitSet::with_capacity(filters.len()); pairs.variable_count()];
    let conflicts =
        |variable| pairs.of(variable).map(|pair| graph.conflicts[pair].count_ones(..)).sum::<usize>();
    let degree = |variable| 1.0 + conflicts(variable) as f32 / pairs.of(variable).len().max(1) as f32;
    let mut degrees = Vec::from_iter((0..pairs.variable_count()).map(degree));
    for (position, filter) in filters.iter().enumerate() {
        for &variable in &filter.variables {
            readers[variable].insert(position);
            degrees[variable] += if filter.is_implied { FILTER_DEGREE / 2.0 } else { FILTER_DEGREE };
        }
    }
    let rest_variables = rest.iter().flat_map(|&position| model.constraints[position].scope());
    let rest_variables = rest_variables.sorted_unstable().dedup().collect();
    log::debug!("there are {} filters, and {} constraints keep their propagators", filters.len(), rest.len());
    Filters { tables: Tables::new(model, &graph.into()), rest, rest_variables, filters, readers, degrees }
}

impl Assembly<'_> {
    fn add_all(&mut self, linears: Vec<Linear>, diagrams: Vec<(Vec<usize>, Layers)>) {
        let differences = Differences::of(&self.graph);
        self.add_permutations(&differences);
        for (variables, layers) in diagrams {
            self.add_diagram(variables, layers, &differences);
        }
        for linear in linears {
            self.add_sum(&linear, false, &differences);
            if linear.low == linear.high {
                let terms = Vec::from_iter(
                    linear.terms.iter().map(|&(weight, variable)| (weight, IntVar::at(variable))),
                );
                self.sums.parts.extend(compile::Sum::of_equation(&terms, linear.low));
            }
        }
        if !self.sums.permutations.is_empty() && !self.sums.parts.is_empty() {
            self.note_narrow_sums();
        }
        for (terms, total) in self.sums.implied() {
            if terms.len() <= MAX_IMPLIED_TERMS {
                self.add_sum(&Linear { terms, low: total, high: total }, true, &differences);
            }
        }
    }

    /// Notes the constraints in the graph that leave their one or two variables a single total.
    fn note_narrow_sums(&mut self) {
        let ConflictGraph { pairs, allowed, conflicts, .. } = &self.graph;
        let live = |variable: usize| pairs.of(variable).filter(|&pair| allowed[pair]);
        let value = |pair: usize| i128::from(pairs.value(pair));
        for constraint in self.model.constraints.iter() {
            constraint.visit_shapes(&mut |part, _| {
                let scope = part.scope();
                let total = match scope[..] {
                    [only] => live(only).map(value).all_equal_value().ok(),
                    [one, other] => {
                        let ways =
                            live(one).cartesian_product(live(other)).filter(|&(a, b)| !conflicts[a][b]);
                        ways.map(|(a, b)| value(a) + value(b)).all_equal_value().ok()
                    }
                    _ => None,
                };
                self.sums.parts.extend(total.map(|total| compile::Sum { variables: scope.to_vec(), total }));
            });
        }
    }

    /// Gives each value of each permutation a lane, and notes their sums.
    fn add_permutations(&mut self, differences: &Differences) {
        let pairs = &self.graph.pairs;
        let members = |place: &Vec<usize>| Vec::from_iter(place.iter().map(|&pair| pairs.variable(pair)));
        let is_full = |clique: &Vec<usize>| {
            clique.iter().map(|&variable| pairs.of(variable).len()).max() == Some(clique.len())
        };
        let stated = self.graph.places.iter().map(members).dedup();
        let stated = Vec::from_iter(stated.filter(|clique| is_full(clique) && differences.is_clique(clique)));
        let mut derived = differences.permutations(&stated, |variable| pairs.of(variable).len());
        // The tables must stay near the size that the plan has allowed for.
        let mut room = pairs.variable_count() * 4;
        derived.retain(|clique| room.checked_sub(clique.len()).inspect(|&left| room = left).is_some());
        for clique in &derived {
            let place = |rank| clique.iter().filter_map(|&variable| pairs.of(variable).nth(rank)).collect();
            self.graph.places.extend((0..clique.len()).map(place));
        }
        for clique in stated.iter().chain(&derived) {
            let Some(start) = pairs.start_of_run(clique[0]) else { continue };
            let total = (0..clique.len() as i128).map(|rank| i128::from(start) + rank).sum();
            self.sums.permutations.extend(compile::Sum::new(clique.iter().copied().map(IntVar::at), total));
        }
    }

    fn add_diagram(&mut self, variables: Vec<usize>, mut layers: Layers, differences: &Differences) {
        let pairs = &self.graph.pairs;
        if differences.is_clique(&variables) {
            let is_full = variables.iter().all(|&variable| pairs.of(variable).len() <= variables.len());
            layers.scope = if is_full { Scope::Permutation } else { Scope::Different };
        }
        if let Some(sets) = (layers.scope != Scope::Free).then(|| layers.as_sets()).flatten() {
            if let Ok(ranks) = sets.iter().map(|&set| ones(set).sum::<usize>()).all_equal_value() {
                let start = pairs.value(pairs.of(variables[0]).start);
                let total = ranks as i128 + variables.len() as i128 * i128::from(start);
                self.sums.parts.extend(compile::Sum::new(variables.iter().copied().map(IntVar::at), total));
            }
            return self.filters.push(Filter { variables, is_implied: false, kind: Kind::Sets(Sets(sets)) });
        }
        // A value that every path has must lie in one of the variables. In a permutation it has a lane already.
        let values = variables.iter().flat_map(|&variable| pairs.of(variable)).map(|pair| pairs.value(pair));
        for value in values.sorted_unstable().dedup().filter(|_| layers.scope != Scope::Permutation) {
            let rank =
                |variable: usize| Some((pairs.find(variable, value)? - pairs.of(variable).start) as u32);
            if !layers.has_path(|layer| rank(variables[layer]).map_or(u64::MAX, |rank| !(1 << rank))) {
                let options =
                    variables.iter().filter_map(|&variable| Some((variable, rank(variable)?))).collect();
                self.filters.push(Filter {
                    variables: variables.clone(),
                    is_implied: true,
                    kind: Kind::OneOf(options),
                });
            }
        }
        self.filters.push(Filter { variables, is_implied: false, kind: Kind::Layers(layers) });
    }

    fn add_sum(&mut self, Linear { terms, low, high }: &Linear, is_implied: bool, differences: &Differences) {
        let pairs = &self.graph.pairs;
        let start = |&(weight, variable): &(i64, usize)| {
            Some(i128::from(weight) * i128::from(pairs.start_of_run(variable)?))
        };
        let Some(start) = terms.iter().map(start).sum::<Option<i128>>() else { return };
        let [low, high] = [low, high].map(|end| end.saturating_sub(start).clamp(-(1 << 60), 1 << 60) as i64);
        if terms.is_empty() && !(low..=high).contains(&0) {
            self.graph.allowed.clear();
        }
        let mut groups = Vec::new();
        // The lightest come last, where the filter divides by their weight.
        for weight in
            terms.iter().map(|term| term.0).sorted_unstable_by_key(|weight| (-weight.abs(), *weight)).dedup()
        {
            for variables in
                differences.partition(terms.iter().filter(|term| term.0 == weight).map(|term| term.1))
            {
                let ranks = variables.iter().map(|&variable| pairs.of(variable).len()).max().unwrap_or(0);
                let sets = (variables.len() > 1 && ranks <= MAX_LISTED_RANKS).then(|| {
                    Arc::clone(self.sets.entry(ranks).or_insert_with(|| SetsBySum::new(ranks).into()))
                });
                groups.push(Group { weight, variables, sets });
            }
        }
        let variables = terms.iter().map(|term| term.1).collect();
        self.filters.push(Filter { variables, is_implied, kind: Kind::Sum(Sum { groups, low, high }) });
    }
}
