//! Random binary problems, for studying where search is hard.
//!
//! This is the literature's model B: an exact share of the pairs of variables is constrained, and each constraint
//! forbids an exact share of the pairs of values.

use ferz::{Model, predicate};

/// `variables` variables over `values` values. `density` is the share of their pairs that is constrained, and
/// `tightness` the share of the value pairs that each constraint forbids. Equal seeds give equal problems, and with
/// one seed a tighter problem forbids all that a looser one does.
pub fn random_problem(variables: usize, values: usize, density: f64, tightness: f64, seed: u64) -> Model {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut model = Model::new();
    model.key(format!("{tightness} {seed}"));
    let x = model.int_vars("x", variables, 0..values);
    let mut pairs: Vec<_> =
        (0..variables).flat_map(|second| (0..second).map(move |first| (first, second))).collect();
    shuffle(&mut pairs, &mut random);
    pairs.truncate(share(density, pairs.len()));
    pairs.sort_unstable();
    for (first, second) in pairs {
        let mut ranks: Vec<usize> = (0..values * values).collect();
        shuffle(&mut ranks, &mut random);
        let allowed: Vec<bool> = ranks.iter().map(|&rank| rank >= share(tightness, ranks.len())).collect();
        let rule = predicate([x[first], x[second]], move |pair| {
            allowed[pair[0] as usize * values + pair[1] as usize]
        });
        model.require(rule.named(format!("rule {first}-{second}")));
    }
    model
}

fn share(fraction: f64, whole: usize) -> usize {
    (fraction * whole as f64).round() as usize
}

/// Draws 64 bits at a time on any machine, so that a seed names the same problem everywhere.
fn shuffle<T>(items: &mut [T], random: &mut fastrand::Rng) {
    for index in 1..items.len() {
        items.swap(index, random.u64(..=index as u64) as usize);
    }
}

#[cfg(feature = "cli")]
pub(super) mod command {
    use ferz::cli::{Command, Failure, Runner, clap, number_in};

    /// The most entries in all the constraints' tables.
    const MAX_ENTRIES: f64 = 1e8;

    /// A random binary problem, chosen by --seed
    #[derive(clap::Args)]
    #[command(after_help = "Examples:
  ferz random 20 --values 10 --density 0.5 --tightness 0.35 --seed 1
  ferz compare random 15 --tightness 0.1..0.8 --output phase.svg    the phase transition")]
    pub struct Arguments {
        /// The number of variables
        #[arg(default_value_t = 15, value_parser = number_in(0..=1000), allow_negative_numbers = true)]
        size: usize,
        /// The number of values of each
        #[arg(long, default_value_t = 8, value_parser = number_in(1..=1000), allow_negative_numbers = true)]
        values: usize,
        /// The share of the pairs of variables that is constrained
        #[arg(long, default_value_t = 0.5, value_parser = fraction, allow_negative_numbers = true)]
        density: f64,
        /// The share of the pairs of values that each constraint forbids
        #[arg(long, default_value_t = 0.35, value_parser = fraction, allow_negative_numbers = true)]
        tightness: f64,
    }

    fn fraction(text: &str) -> Result<f64, &'static str> {
        text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).ok_or("expected a number from 0 to 1")
    }

    impl Command for Arguments {
        fn run(self, runner: &Runner) -> Result<(), Failure> {
            let Self { size, values, density, tightness } = self;
            if ((size * values) as f64).powi(2) / 2.0 * density > MAX_ENTRIES {
                let reason = format!("the constraints would hold more than {MAX_ENTRIES} pairs of values");
                return Err(Failure::input(reason));
            }
            runner.solve(super::random_problem(size, values, density, tightness, runner.seed()))
        }
    }
}
