//! The verbs `compare`, `trace` and `explore`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::failure::Failure;
use super::flags::{StudyFlags, Style, Verb};
use super::problem::Problem;
use super::session::Session;
use super::terminal::say;
use crate::study::{self, Goal, Strategy};
use crate::{Solver, Stop};

/// What a run is studying, and what it has gathered.
pub(super) struct Study {
    verb: Verb,
    output: Option<PathBuf>,
    arcs: bool,
    title: String,
    /// The current point of a sweep.
    pub parameter: Option<f64>,
    comparison: std::cell::RefCell<study::Comparison>,
}

/// The endings of files that people expect a picture in.
const PICTURES: [&str; 14] =
    ["avif", "bmp", "emf", "eps", "gif", "heic", "jpeg", "jpg", "pdf", "png", "ps", "tif", "tiff", "webp"];

fn has_ending(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(wanted))
}

impl Study {
    /// `swept` names what a sweep varies. It is a failure if `output` names a picture that the verb cannot write.
    pub fn new(
        verb: Verb,
        StudyFlags { output, arcs }: StudyFlags,
        (title, swept): (String, Option<String>),
    ) -> Result<Self, Failure> {
        if arcs && verb == Verb::Compare {
            return Err(Failure::input("--arcs goes with trace or explore"));
        }
        let mut refused = PICTURES.into_iter().chain((verb != Verb::Compare).then_some("svg"));
        if let Some(path) = &output
            && let Some(ending) = refused.find(|ending| has_ending(path, ending))
        {
            let instead = match verb {
                Verb::Compare => "compare plots to a name that ends in .svg",
                Verb::Trace => "trace writes text, or with --format dot a tree for Graphviz to draw",
                Verb::Explore => "explore writes a page, whose name should end in .html",
            };
            let format = ending.to_uppercase();
            return Err(Failure::input(format_args!(
                "cannot write {} as {format}: {instead}",
                path.display()
            )));
        }
        let mut comparison = study::Comparison::default();
        swept.into_iter().for_each(|name| comparison.name_parameter(name));
        Ok(Self { verb, output, arcs, title, parameter: None, comparison: comparison.into() })
    }

    /// Studies a problem instead of solving it.
    pub fn run(&self, session: &Session, problem: &Problem, solver: &Solver) -> Result<(), Failure> {
        let flags = &session.flags;
        let goal = if flags.count {
            Goal::count()
        } else if flags.all {
            Goal::all()
        } else {
            Goal::one()
        };
        let goal = flags.limit.map_or(goal, |limit| goal.up_to(limit));
        session.console.set_reading(false);
        match self.verb {
            Verb::Compare => {
                let rows = study::compare(solver, goal, &Strategy::for_table(solver, goal))?;
                self.comparison.borrow_mut().add(self.parameter, rows);
            }
            Verb::Explore => {
                let page = study::explore(
                    solver,
                    goal,
                    &Strategy::for_page(solver, goal, self.arcs)?,
                    &problem.explorer_layout(),
                    &self.title,
                )?;
                write(session, self.output.as_deref(), |out| out.write_all(page.as_bytes()))?;
            }
            Verb::Trace => {
                let mut trace = if self.arcs { study::trace_arcs } else { study::trace }(solver, goal)?;
                write(session, self.output.as_deref(), |mut out| match flags.style {
                    Some(Style::Dot) => trace.write_dot(&mut out),
                    Some(Style::Json) => {
                        trace.try_for_each(|step| writeln!(out, "{}", serde_json::to_string(&step)?))
                    }
                    _ => trace.try_for_each(|step| writeln!(out, "{step}")),
                })?;
                return trace
                    .outcome()
                    .map_or(Ok(()), |outcome| session.conclude(&outcome, "the trace is partial"));
            }
        }
        if session.console.cancel.is_cancelled() {
            say(format_args!("{}; the result is partial", Stop::Cancelled));
            return Err(Failure::silent(Failure::STOPPED));
        }
        Ok(())
    }

    /// Prints what `compare` has gathered.
    pub fn finish_comparison(&self, session: &Session) -> Result<(), Failure> {
        let comparison = self.comparison.borrow();
        if comparison.is_empty() {
            return Ok(());
        }
        let plot = self.output.as_deref().filter(|path| has_ending(path, "svg"));
        let table = match session.flags.style {
            Some(Style::Json) => comparison.to_json(),
            Some(Style::Csv) => comparison.to_csv(),
            _ if session.flags.wants_several() => comparison.to_string(),
            _ => format!(
                "{comparison}\nEach search ends at its first solution, or its best. With --all it finds every one.\n"
            ),
        };
        write(session, self.output.as_deref().filter(|_| plot.is_none()), |out| {
            out.write_all(table.as_bytes())
        })?;
        if plot.is_some() {
            write(session, plot, |out| out.write_all(comparison.to_svg(&self.title).as_bytes()))?;
        }
        Ok(())
    }
}

fn write(
    session: &Session,
    path: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    if let Some(limit) = session.flags.time_limit {
        session.console.limit_output(limit);
    }
    let Some(path) = path else { return write(&mut &*session.console).map_err(Failure::output) };
    let refusal = |error| format!("cannot write {}: {error}", path.display());
    let mut file = BufWriter::new(File::create(path).map_err(refusal).map_err(Failure::input)?);
    write(&mut file).and_then(|()| file.flush()).map_err(refusal).map_err(Failure::other)
}
