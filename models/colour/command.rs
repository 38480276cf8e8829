//! `ferz colour`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use ferz::cli::{Command, Failure, Problem, Runner, clap, number_in, spaced};
use ferz::{IntVar, Solution};
use indexmap::IndexMap;

use super::super::reading::{printable, read_file};
use super::{Colouring, Graph, dimacs};

const MAX_COLOURS: usize = 1_000_000_000;

/// Colour a graph so that neighbours differ, with the fewest colours or with K
#[derive(clap::Args)]
#[command(
    visible_alias = "color",
    after_help = "Examples:
  ferz colour map.col                        a colouring with the fewest colours
  ferz colour map.col --time-limit 10        the best that ten seconds find
  ferz colour map.col --colours 4 --count    how many colourings four colours allow
  ferz colour map.col --all --format line    every colouring with the fewest colours"
)]
pub struct Arguments {
    /// A list of edges with two names on each line, a DIMACS graph ("p edge VERTICES EDGES", then "e A B" for each edge; or a binary .col.b), or - for standard input
    file: PathBuf,
    /// Choose from K colours instead of the fewest
    #[arg(long, visible_alias = "colors", value_name = "K", allow_negative_numbers = true)]
    #[arg(value_parser = number_in(0..=MAX_COLOURS))]
    colours: Option<usize>,
    /// Leave out the edges that join a vertex to itself, as published results for benchmark graphs do
    #[arg(long)]
    ignore_loops: bool,
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let (mut graph, first_loop) = read_file(runner, &self.file, dimacs::read)?;
        if self.ignore_loops {
            graph = graph.without_loops();
        } else if let Some((line, vertex)) = first_loop {
            log::warn!(
                "line {line}: a loop joins vertex {} to itself, which no colouring allows; --ignore-loops leaves loops out",
                printable(&graph.label(vertex))
            );
        }
        let colouring = match self.colours {
            Some(palette) => Colouring::new(&graph, palette),
            None if runner.wants_several() => {
                // With no optimum there is a self-loop, which no palette helps.
                let fewest = runner.optimum(&Colouring::fewest(&graph).model)?;
                Colouring::new(&graph, fewest.map_or(graph.vertices(), |fewest| fewest as usize))
            }
            None => Colouring::fewest(&graph),
        };
        let (model, for_text) = (colouring.model.clone(), Arc::new((colouring, graph)));
        let [for_line, for_json, for_picture] = [(); 3].map(|()| Arc::clone(&for_text));
        let problem = Problem::new(model)
            .picture(move || for_picture.0.picture(&for_picture.1))
            .text(move |solution| classes(solution, &for_text.0.colours, &for_text.1))
            .line(move |solution| spaced(solution.values(&for_line.0.colours)));
        runner.solve(match for_json.1.names() {
            Some(_) => problem.json(move |solution| {
                let names = for_json.1.names().into_iter().flatten().cloned();
                IndexMap::<_, _>::from_iter(names.zip(solution.values(&for_json.0.colours)))
            }),
            None => problem.json(move |solution| solution.values(&for_json.0.colours)),
        })
    }
}

/// The number of colours used, and a line for each with its vertices.
fn classes(solution: &Solution, colours: &[IntVar], graph: &Graph) -> String {
    let mut classes = BTreeMap::<i64, Vec<String>>::new();
    for (vertex, colour) in solution.values(colours).into_iter().enumerate() {
        classes.entry(colour).or_default().push(printable(&graph.label(vertex)));
    }
    let between = if graph.names().is_some() { ", " } else { " " };
    let heading = format!("{} colour{}\n", classes.len(), if classes.len() == 1 { "" } else { "s" });
    let line = |(colour, vertices): (i64, Vec<_>)| format!("colour {colour}: {}\n", vertices.join(between));
    heading + &String::from_iter(classes.into_iter().map(line))
}
