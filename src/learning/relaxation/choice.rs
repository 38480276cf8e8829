//! Chooses a fractional variable to branch on.

use super::program::Program;
use crate::learning::kernel::{Lit, Term, Trail};

/// How the relaxation steers the search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::learning) enum Guidance {
    /// It rounds up whatever is nearest to that. This reaches a good solution quickly.
    #[default]
    Dive,
    /// It takes the variable whose branches have both raised the bound most (Bénichou et al., 1971).
    PseudoCosts,
    /// It only says which values to try.
    Values,
}

/// A mean of what the bound has gained for each unit that a variable was pushed.
#[derive(Clone, Copy, Default)]
struct Gain {
    total: f64,
    count: f64,
}

#[derive(Clone, Default)]
pub(super) struct PseudoCosts {
    /// For raising each side, and for all together.
    gains: Vec<Gain>,
    overall: Gain,
    /// The latest decision, how far it pushes, and the cost before it.
    pending: Option<(Lit, f64, f64)>,
}

impl PseudoCosts {
    /// Notes the cost that the latest decision has led to.
    pub fn observe(&mut self, cost: f64) {
        let Some((lit, distance, before)) = self.pending.take() else { return };
        self.gains.resize(self.gains.len().max(lit.side as usize + 1), Gain::default());
        for gain in [&mut self.gains[lit.side as usize], &mut self.overall] {
            gain.total += (cost - before).max(0.0) / distance.max(0.05);
            gain.count += 1.0;
        }
    }

    fn expected(&self, lit: Lit, distance: f64) -> f64 {
        let usual = (self.overall.total + 1e-3) / (self.overall.count + 1.0);
        let own = self.gains.get(lit.side as usize).filter(|gain| gain.count > 0.0);
        (distance * own.map_or(usual, |gain| gain.total / gain.count)).max(1e-3 * usual)
    }

    /// An open literal that the simplex's solution breaks, as does its opposite.
    pub fn choose(
        &mut self,
        guidance: Guidance,
        program: &Program,
        trail: &Trail,
        random: &mut fastrand::Rng,
    ) -> Option<Lit> {
        let branch = |(column, value): (usize, f64)| {
            let (up, fraction) =
                (Term::of_variable(column).at_least(value.ceil() as i64), value - value.floor());
            let (rise, fall) = (self.expected(up, 1.0 - fraction), self.expected(!up, fraction));
            let is_flag = trail.upper(up.side) - trail.lower(up.side) == 1;
            let (score, is_up) = match guidance {
                Guidance::Dive => {
                    (fraction + f64::from(is_flag) + 0.1 * random.f64(), is_flag || fraction > 0.5)
                }
                // A flag that is set says more than one that is not, so a small fraction is enough.
                _ => (rise * fall, fraction > 0.3),
            };
            let (lit, distance) = if is_up { (up, 1.0 - fraction) } else { (!up, fraction) };
            trail.is_open(up).then_some((score, lit, distance))
        };
        let branches = program.fractional().filter(|_| guidance != Guidance::Values).filter_map(branch);
        let (_, lit, distance) = branches.max_by(|a, b| a.0.total_cmp(&b.0))?;
        self.pending = Some((lit, distance, program.cost()));
        Some(lit)
    }

    /// After a conflict, the latest decision's opposite is what the next solve will tell about.
    pub fn turn_back(&mut self, cost: f64, trail: &Trail) {
        let pending = self.pending;
        self.observe(cost);
        let opposite = pending.map(|(lit, distance, before)| (!lit, 1.0 - distance, before));
        self.pending = opposite.filter(|own| trail.is_true(own.0));
    }
}
