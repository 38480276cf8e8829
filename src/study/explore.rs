//! Records searches into one self-contained page.

use std::io::Write;
use std::rc::Rc;
use std::time::Duration;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use web_time::Instant;

use super::compare::{LOCAL_BUDGET, with_default_limit};
use super::entries::EntryWriter;
use super::visit::Visit;
use super::{Goal, Layout, PageProblem, Recording, Strategy, page};
use crate::run::Limits;
use crate::{Error, ErrorKind, Solver, Stop};

/// The explorer records at most this many nodes of each strategy.
const MAX_RECORDED_NODES: u64 = 200_000;
/// And nodes of at most this weight, which is some 100 MB while they are held.
const MAX_RECORDED_WEIGHT: usize = 1_500_000;
/// Unless there is a node limit, a search is followed this far past its recording, to show how it ends.
const MAX_FOLLOWED_NODES: u64 = 1_000_000;
/// With no limit of the user's, each strategy gets this long to search, and half of it again to be drawn.
const DEFAULT_LIMIT: Duration = Duration::from_secs(1);
/// The compressed bytes of a page, which with its code stays under 3 MB; and of one whose solver has a node limit.
const ROOM: usize = 2_100_000;
const WIDER_ROOM: usize = 20_000_000;

const EXPLORER: page::Parts = page::Parts {
    brand: "Ferz search explorer",
    policy: "script-src 'unsafe-inline'",
    styles: "",
    markup: "",
    scripts: &[include_str!("page/explorer.js")],
};

/// A page that shows the search of each strategy, two at a time, and works offline from a file.
///
/// The first and the last of `strategies` are shown when it opens. The solver's limits hold for each, and
/// without any each gets a second. The page stays under 3 MB, or 30 MB if the solver has a node limit,
/// by leaving out the middle of a long search, and says so.
///
/// ```
/// use ferz::study::{Goal, Strategy, explore};
///
/// let queens = ferz::models::queens::Queens::new(5);
/// let layout = queens.picture().into();
/// let page = explore(&queens.model.solver()?, Goal::all(), &Strategy::standard(), &layout, "Five queens")?;
/// assert!(page.contains("Five queens"));
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn explore(
    solver: &Solver,
    goal: Goal,
    strategies: &[Strategy],
    layout: &Layout,
    title: &str,
) -> Result<String, Error> {
    let problem = PageProblem::new(solver, goal, layout)?;
    if strategies.is_empty() {
        return Err(Error::new(ErrorKind::Malformed, "there is no strategy to explore"));
    }
    let description = page::compressed(problem.describe(title, strategies).as_bytes());
    let limits = &solver.run.limits;
    let mut room = if limits.nodes.is_some() { WIDER_ROOM } else { ROOM }.saturating_sub(description.len());
    let mut runs = vec![Vec::new(); strategies.len()];
    // The stronger strategies come later and need less, so they go first and leave the rest of their share.
    for (index, &strategy) in strategies.iter().enumerate().rev() {
        // The last is on show when the page opens, and gets a double share.
        let share = if index + 1 == strategies.len() { 2 * room / (index + 2) } else { room / (index + 1) };
        let limit = |options| with_default_limit(options, DEFAULT_LIMIT);
        runs[index] = match Recording::limited(&problem, strategy, LOCAL_BUDGET, limit) {
            Ok(recording) => Excerpt::of(recording, limits).packed(&problem, share),
            Err(error) if error.kind() == ErrorKind::TooLarge && strategies.len() > 1 => {
                page::compressed(serde_json::json!({ "refusal": error.to_string() }).to_string().as_bytes())
            }
            Err(error) => return Err(error),
        };
        room = room.saturating_sub(runs[index].len());
    }
    let blobs = [("problem", &description[..])].into_iter().chain(runs.iter().map(|run| ("run", &run[..])));
    Ok(page::assemble(&crate::picture::Escaped(title).to_string(), &EXPLORER, blobs))
}

struct Excerpt {
    /// The first nodes, with none left out.
    opening: Vec<Rc<Visit>>,
    /// The latest solution, and the last node.
    landmarks: Vec<Rc<Visit>>,
    ending: String,
    /// How long the opening may take to draw.
    budget: Duration,
}

impl Excerpt {
    fn of(mut recording: Recording, limits: &Limits) -> Self {
        let mut opening = vec![Rc::clone(recording.latest())];
        let mut weight = 0;
        while let Some(visit) = recording.next_visit() {
            let nodes = visit.after().nodes;
            weight = visit.weight().saturating_add(weight);
            if nodes <= MAX_RECORDED_NODES && weight <= MAX_RECORDED_WEIGHT {
                opening.push(visit);
            } else if nodes >= MAX_FOLLOWED_NODES && limits.nodes.is_none() {
                recording.stop(Stop::NodeLimit);
            }
        }
        let budget = limits.time.or(limits.nodes.map(|_| Duration::MAX)).unwrap_or(DEFAULT_LIMIT) / 2;
        let landmarks = recording.answer.iter().chain([recording.latest()]).cloned().collect();
        Self { opening, landmarks, ending: recording.ending(), budget }
    }

    /// As much of the opening as leaves room for the landmarks, or failing that as fits without them.
    fn packed(&self, problem: &PageProblem, room: usize) -> Vec<u8> {
        for landmarks in [&self.landmarks[..], &[]] {
            let Some(least) = self.pack(problem, 0, landmarks, room) else { continue };
            // The size is known only at each flush, so the opening may overshoot what it is allowed.
            let mut allowances =
                [0.85, 0.5].into_iter().map(|share| (share * (room - least.len()) as f64) as usize);
            return allowances
                .find_map(|allowed| self.pack(problem, allowed, landmarks, room))
                .unwrap_or(least);
        }
        page::compressed(br#"{"refusal":"even its first step is too large for this page"}"#)
    }

    /// The root, more of the opening while it takes fewer bytes than `allowed`, and `landmarks`, if all that fits.
    fn pack(
        &self,
        problem: &PageProblem,
        allowed: usize,
        landmarks: &[Rc<Visit>],
        room: usize,
    ) -> Option<Vec<u8>> {
        let started = Instant::now();
        let mut writer = EntryWriter::new(problem);
        let mut lines = String::new();
        let mut packer = DeflateEncoder::new(Vec::new(), Compression::new(4));
        for visit in &self.opening {
            writer.write(visit, &mut lines);
            if lines.len() > allowed / 2 {
                packer.write_all(std::mem::take(&mut lines).as_bytes()).and_then(|()| packer.flush()).ok()?;
                if packer.get_ref().len() >= allowed || started.elapsed() > self.budget {
                    break;
                }
            }
        }
        landmarks.iter().for_each(|visit| writer.write(visit, &mut lines));
        packer.write_all((lines + &self.ending).as_bytes()).ok()?;
        packer.finish().ok().filter(|bytes| bytes.len() <= room)
    }
}
