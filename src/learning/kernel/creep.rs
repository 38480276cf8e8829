//! Refutes bounds that would creep for ever, as those of `x < y, y < x` do.
//!
//! It follows a bound back through the inequalities that raised it, each time to the term that rose last, until it
//! meets the same side again, lower by some gain. If starting higher by that gain would end higher by as much, with
//! no rounding on the way, then the same steps repeat without end, and what they rely on cannot all hold.

use super::linear::Inequalities;
use super::trail::NONE;
use super::{Lit, Reason, Trail};

/// Cycles whose rounding only repeats after more laps than this are not found.
const MAX_LAPS: usize = 64;

/// Fills `nogood` and returns `true` if the entry at `place` is part of such a cycle.
pub(super) fn refute(
    inequalities: &Inequalities,
    trail: &Trail,
    mut place: u32,
    nogood: &mut Vec<Lit>,
    ticks: &mut u64,
) -> bool {
    let last = trail.entries[place as usize];
    // The weights of the term that rose and of the one that was bounded, from the last step to the first.
    let (mut steps, mut laps) = (Vec::new(), 0);
    nogood.clear();
    while laps < MAX_LAPS {
        let entry = trail.entries[place as usize];
        let Reason::Inequality(id) = entry.reason else { return false };
        let inequality = &inequalities.all[id as usize];
        let (mut bounded_weight, mut driver) = (0, None);
        for summand in &inequality.summands {
            *ticks += 2;
            let (lower, since) = trail.before(summand.side, place);
            if summand.side == entry.side ^ 1 {
                bounded_weight = summand.weight;
                continue;
            }
            if since != NONE && driver.is_none_or(|(latest, _, _)| since > latest) {
                driver = Some((since, summand.weight, nogood.len()));
            }
            nogood.push(Lit::new(summand.side, lower));
        }
        let Some((since, weight, position)) = driver else { return false };
        let start = nogood.swap_remove(position);
        nogood.push(inequality.condition);
        steps.push((i128::from(weight), i128::from(bounded_weight)));
        place = since;
        if start.side == last.side {
            laps += 1;
            let gain = i128::from(last.new - start.bound);
            let carried = steps.iter().rev().try_fold(gain, |shift: i128, &(weight, bounded_weight)| {
                let sum = shift.checked_mul(weight)?;
                (sum % bounded_weight == 0).then(|| sum / bounded_weight)
            });
            if carried.is_some_and(|carried| carried >= gain) {
                // A cycle of differences gains wherever it starts.
                if steps.iter().any(|(weight, bounded_weight)| weight != bounded_weight) {
                    nogood.push(start);
                }
                return true;
            }
        }
    }
    false
}
