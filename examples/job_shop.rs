//! The shortest schedule for Fisher and Thompson's ten jobs on ten machines (ft10), which stood open for 25 years.

use ferz::cli::Problem;
use ferz::{Model, disjunctive};

/// Each job's steps in order: a machine, and how long the step takes.
const JOBS: [[(usize, i64); 10]; 10] = [
    [(0, 29), (1, 78), (2, 9), (3, 36), (4, 49), (5, 11), (6, 62), (7, 56), (8, 44), (9, 21)],
    [(0, 43), (2, 90), (4, 75), (9, 11), (3, 69), (1, 28), (6, 46), (5, 46), (7, 72), (8, 30)],
    [(1, 91), (0, 85), (3, 39), (2, 74), (8, 90), (5, 10), (7, 12), (6, 89), (9, 45), (4, 33)],
    [(1, 81), (2, 95), (0, 71), (4, 99), (6, 9), (8, 52), (7, 85), (3, 98), (9, 22), (5, 43)],
    [(2, 14), (0, 6), (1, 22), (5, 61), (3, 26), (4, 69), (8, 21), (7, 49), (9, 72), (6, 53)],
    [(2, 84), (1, 2), (5, 52), (3, 95), (8, 48), (9, 72), (0, 47), (6, 65), (4, 6), (7, 25)],
    [(1, 46), (0, 37), (3, 61), (2, 13), (6, 32), (5, 21), (9, 32), (8, 89), (7, 30), (4, 55)],
    [(2, 31), (0, 86), (1, 46), (5, 74), (4, 32), (6, 88), (8, 19), (9, 48), (7, 36), (3, 79)],
    [(0, 76), (1, 69), (3, 76), (5, 51), (2, 85), (9, 11), (6, 40), (7, 89), (4, 26), (8, 74)],
    [(1, 85), (0, 13), (2, 61), (6, 7), (8, 64), (9, 76), (5, 47), (3, 52), (4, 90), (7, 45)],
];

fn main() -> std::process::ExitCode {
    let horizon: i64 = JOBS.as_flattened().iter().map(|&(_, duration)| duration).sum();
    let mut model = Model::new();
    let starts = model.int_grid("start", JOBS.len(), JOBS[0].len(), 0..=horizon);
    let end = model.int_var("end", 0..=horizon);

    let mut machines = vec![Vec::new(); JOBS[0].len()];
    for (steps, starts) in JOBS.iter().zip(starts.rows()) {
        for (position, (&(machine, duration), &start)) in steps.iter().zip(&starts).enumerate() {
            model.require((start + duration).le(starts.get(position + 1).unwrap_or(&end)));
            machines[machine].push((start, duration));
        }
    }
    for steps in machines {
        model.require(disjunctive(steps));
    }
    model.minimise(end);
    ferz::cli::run(Problem::new(model).text(move |solution| solution.value(&starts).to_string()))
}
