//! The names that Sudoku players have for the steps that the solver finds.

use ferz::{Hint, Reasoning};
use itertools::Itertools;

pub(super) fn name(hint: &mut Hint) {
    let is_line = |rule: &String| rule.starts_with("row ") || rule.starts_with("column ");
    let is_box = |rule: &String| rule.starts_with("box ");
    let name = match (hint.reasoning, &hint.rules[..]) {
        (Reasoning::HallSet(1), [within, other, ..]) if is_box(within) && is_line(other) => "pointing",
        (Reasoning::HallSet(1), [within, other, ..]) if is_line(within) && is_box(other) => "claiming",
        (Reasoning::HallSet(size), rules)
            if hint.technique == "fish" && rules.iter().take(2 * size).all(is_line) =>
        {
            ["X-wing", "swordfish", "jellyfish"][size - 2]
        }
        (Reasoning::Chain, _) => chain(hint),
        _ => return,
    };
    hint.technique = name.into();
}

/// A chain is told by its kinds of single, and by how many candidates it takes to make them.
fn chain(hint: &Hint) -> &'static str {
    let links = Vec::from_iter(hint.proof.iter().skip_while(|link| link.reasoning != Reasoning::Supposition));
    let of_kind = |reasoning| links.iter().filter(move |link| link.reasoning == reasoning);
    let [cells, places, eliminations] = [Reasoning::LastValue, Reasoning::LastPlace, Reasoning::Elimination]
        .map(|kind| of_kind(kind).count());
    if 1 + cells + places + eliminations < links.len() {
        return "forcing chain";
    }
    let removed = Vec::from_iter(of_kind(Reasoning::Elimination).flat_map(|link| &link.follows));
    let values = removed.iter().map(|fact| fact.value).unique().count();
    // What the supposition itself removes from other cells.
    let at_once = of_kind(Reasoning::Elimination)
        .filter(|link| link.given == links[0].follows)
        .flat_map(|link| &link.follows);
    let at_once = at_once.filter(|fact| fact.variable != links[0].follows[0].variable).count();
    // A plain chain removes one candidate for each single, and two for the contradiction.
    let is_plain = removed.len() == cells + places + 1;
    match (cells, places) {
        (3, 0) if is_plain => "XY-wing",
        (3, 0) if removed.len() == 5 && values == 3 && at_once == 3 => "XYZ-wing",
        (2, 1) if is_plain && values == 2 && at_once == 2 => "W-wing",
        (_, 0) if is_plain => "XY-chain",
        (0, _) if values == 1 => "X-chain",
        _ if is_plain => "alternating chain",
        _ => "forcing chain",
    }
}
