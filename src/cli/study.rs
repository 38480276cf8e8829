//! The verbs `compare`, `trace` and `explore`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::console::say;
use super::flags::Style;
use super::{Failure, Problem, Runner};
use crate::study::{self, Goal, Strategy};
use crate::{Propagation, Solver, Stop, VariableOrder};

/// A way to look at a model other than solving it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Verb {
    /// Run a model under each strategy, and tabulate their work; a range such as 4..12 sweeps an argument
    Compare,
    /// Print a model's search in words, a line per step
    Trace,
    /// Write a page that plays the search of two strategies side by side
    Explore,
}

/// The flag that the verbs add.
#[derive(Args)]
pub(super) struct Destination {
    /// Write to this file; for compare, a name that ends in .svg gets a plot
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
}

/// What a run is studying, and what it has gathered.
pub(super) struct Study {
    pub verb: Verb,
    pub output: Option<PathBuf>,
    /// The arguments, as the user typed them.
    pub title: String,
    /// The current point of a sweep.
    pub parameter: Option<f64>,
    pub comparison: std::cell::RefCell<study::Comparison>,
}

impl Runner {
    /// Studies a problem instead of solving it.
    pub(super) fn study(&self, study: &Study, problem: &Problem, solver: &Solver) -> Result<(), Failure> {
        let flags = &self.flags;
        let goal = if flags.count {
            Goal::count()
        } else if flags.all {
            Goal::all()
        } else {
            Goal::one()
        };
        let goal = flags.limit.into_iter().fold(goal, Goal::up_to);
        self.console.set_reading(false);
        match study.verb {
            Verb::Compare => {
                let (mut strategies, options) = (self.strategies(study.verb), flags.options());
                // No flag that steers a complete search applies to min-conflicts.
                let unsteered =
                    options.propagation == Propagation::Auto && options.orders == Default::default();
                if unsteered && goal.is_one_solution(solver.model()) {
                    strategies.push(Strategy::min_conflicts());
                }
                let rows = study::compare(solver, goal, &strategies)?;
                study.comparison.borrow_mut().add(study.parameter, rows);
            }
            Verb::Explore => {
                let page = study::explore(
                    solver,
                    goal,
                    &self.strategies(study.verb),
                    &problem.layout,
                    &study.title,
                )?;
                self.write(study.output.as_deref(), |out| out.write_all(page.as_bytes()))?;
            }
            Verb::Trace => {
                let mut trace = study::trace(solver, goal)?;
                self.write(study.output.as_deref(), |mut out| match flags.style {
                    Some(Style::Dot) => trace.write_dot(&mut out),
                    Some(Style::Json) => {
                        trace.try_for_each(|step| writeln!(out, "{}", serde_json::to_string(&step)?))
                    }
                    _ => trace.try_for_each(|step| writeln!(out, "{step}")),
                })?;
                return trace
                    .outcome()
                    .map_or(Ok(()), |outcome| self.conclude(&outcome, "the trace is partial"));
            }
        }
        if self.console.cancel.is_cancelled() {
            say(format_args!("{}; the result is partial", Stop::Cancelled));
            return Err(Failure::silent(Failure::STOPPED));
        }
        Ok(())
    }

    /// The standard strategies in the order that the flags ask for. If the flags name one, it comes last; a
    /// comparison then keeps only plain backtracking beside it.
    fn strategies(&self, verb: Verb) -> Vec<Strategy> {
        let options = self.flags.options();
        let mut strategies = Strategy::standard();
        if options.orders.variable != VariableOrder::Auto {
            strategies.retain(|strategy| strategy.variable == VariableOrder::Input);
            strategies.iter_mut().for_each(|strategy| strategy.variable = options.orders.variable);
        }
        let propagation = match (options.propagation, verb) {
            (Propagation::Auto, Verb::Explore) => Propagation::Forward,
            (Propagation::Auto, _) => return strategies,
            (named, _) => named,
        };
        let named = Strategy { propagation, backjump: options.backjump, ..strategies[0] };
        if verb == Verb::Compare {
            strategies.truncate(1);
        }
        if named != strategies[0] {
            strategies.retain(|strategy| *strategy != named);
            strategies.push(named);
        }
        strategies
    }

    /// Prints what `compare` has gathered.
    pub(super) fn finish_comparison(&self, study: &Study) -> Result<(), Failure> {
        let comparison = study.comparison.borrow();
        if comparison.is_empty() {
            return Ok(());
        }
        let plot = study
            .output
            .as_deref()
            .filter(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")));
        let table = match self.flags.style {
            Some(Style::Json) => comparison.to_json(),
            Some(Style::Csv) => comparison.to_csv(),
            _ if self.flags.wants_several() => comparison.to_string(),
            _ => format!(
                "{comparison}\nEach search ends at its first solution, or its best. With --all it finds every one.\n"
            ),
        };
        self.write(study.output.as_deref().filter(|_| plot.is_none()), |out| {
            out.write_all(table.as_bytes())
        })?;
        plot.map_or(Ok(()), |plot| {
            self.write(Some(plot), |out| out.write_all(comparison.to_svg(&study.title).as_bytes()))
        })
    }

    fn write(
        &self,
        path: Option<&Path>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let Some(path) = path else { return write(&mut &*self.console).map_err(Failure::output) };
        let refusal = |error| format!("cannot write {}: {error}", path.display());
        let mut file = BufWriter::new(File::create(path).map_err(refusal).map_err(Failure::input)?);
        write(&mut file).and_then(|()| file.flush()).map_err(refusal).map_err(Failure::other)
    }
}
