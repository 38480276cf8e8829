//! Questions about a puzzle. Each is answered in stages, so that what is quick to tell does not wait for what is slow.

use std::collections::{BTreeMap, VecDeque};

use ferz::picture::{Position, Sheet, Shown};
use ferz::{
    ClueSymmetry, Count, Hint, Question as Plan, Reasoning, Solution, Solutions, Solver, Uniqueness, Wanted,
};
use serde::{Deserialize, Serialize};

use crate::desk::Desk;
use crate::marks;
use crate::refusal::Refusal;

/// So many solutions are found before all are counted, which may take for ever.
const FEW: usize = 1000;
/// A list of reasons or differences is cut after this many.
const MAX_DETAILS: usize = 200;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Ask {
    /// Whether the player has finished.
    Board,
    Look,
    Technique,
    Step,
    Solution,
    Count,
    Candidates,
    Heat,
    Grade,
    New,
}

/// The type `Question` in `page/questions.js`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    ask: Ask,
    marks: String,
    wants_all: bool,
    difficulty: String,
    seed: u64,
}

/// The type `News` in `page/questions.js`. It has all that is known by now, but a picture only when that changes.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct News {
    words: String,
    details: Vec<String>,
    pictures: Vec<Shown>,
    plan: String,
    /// The marks after a hint, and the text of a new puzzle.
    marks: Option<String>,
    text: Option<String>,
    is_done: bool,
}

enum Stage {
    Check,
    Hint,
    First,
    /// With the value of the best so far.
    Improve(Box<Solutions>, Option<i64>),
    Optimum,
    Unique,
    Explain,
    Candidates,
    Heat,
    Few,
    Count,
    Grade,
    New,
}

pub struct Inquiry {
    question: Question,
    position: Position,
    /// For the optimal solutions, once those are what is asked about.
    solver: Solver,
    noun: &'static str,
    stages: VecDeque<Stage>,
    /// What the verdict is followed by: a sentence on the picture, and a list.
    legend: String,
    details: Vec<String>,
}

fn grouped(count: &Count) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    Vec::from_iter(groups).join(",")
}

fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().map_or(String::new(), |first| format!("{}{}.", first.to_uppercase(), letters.as_str()))
}

impl Inquiry {
    pub fn new(desk: &Desk, question: Question) -> Result<Self, Refusal> {
        let solver = desk.solver.clone();
        let has_objective = solver.model().has_objective();
        let stages = match question.ask {
            Ask::Board => vec![Stage::Check],
            Ask::Look | Ask::Technique | Ask::Step => vec![Stage::Hint],
            Ask::Solution if has_objective => vec![Stage::Improve(solver.improvements().into(), None)],
            Ask::Solution if question.wants_all => vec![Stage::First, Stage::Unique, Stage::Few],
            Ask::Solution => vec![Stage::First, Stage::Unique],
            Ask::Count => vec![Stage::Optimum, Stage::Unique, Stage::Few],
            Ask::Candidates => vec![Stage::Optimum, Stage::Candidates, Stage::Few],
            Ask::Heat => vec![Stage::Optimum, Stage::Heat, Stage::Few],
            Ask::Grade => vec![Stage::Grade],
            Ask::New => vec![Stage::New],
        };
        let position = marks::read(&question.marks, &desk.variables)?;
        Ok(Self {
            question,
            position,
            solver,
            noun: "solution",
            stages: stages.into(),
            legend: String::new(),
            details: Vec::new(),
        })
    }

    pub fn next(&mut self, desk: &Desk) -> Result<News, Refusal> {
        let mut news = News::default();
        let verdict = match self.stages.pop_front().ok_or("the question has been answered")? {
            Stage::Check => self.check(desk)?,
            Stage::Hint => self.hint(desk, &mut news)?,
            Stage::First => self.first(desk, &mut news)?,
            Stage::Improve(improvements, best) => self.improve(desk, improvements, best, &mut news)?,
            Stage::Optimum => {
                if self.solver.model().has_objective() {
                    (self.solver, self.noun) = (self.solver.optimal().finished()?, "optimal solution");
                }
                return self.next(desk);
            }
            Stage::Unique => self.unique(desk, &mut news)?,
            Stage::Explain => self.explain(desk, &mut news)?,
            Stage::Candidates => self.candidates(desk, &mut news)?,
            Stage::Heat => self.heat(desk, &mut news)?,
            stage @ (Stage::Few | Stage::Count) => self.count(matches!(stage, Stage::Count), &mut news)?,
            Stage::Grade => self.grade()?,
            Stage::New => self.another(desk, &mut news)?,
        };
        let mut details = Vec::from_iter(self.details.iter().take(MAX_DETAILS).cloned());
        details.extend(
            self.details.len().checked_sub(MAX_DETAILS + 1).map(|more| format!("and {} more", more + 1)),
        );
        let words = format!("{verdict} {}", self.legend).trim().into();
        Ok(News { words, details, is_done: self.stages.is_empty(), ..news })
    }

    fn plan(&self, question: Plan) -> String {
        self.solver.plan(question).unwrap_or_default()
    }

    /// Gives up the stages to come for the reason why there is no solution.
    fn refuted(&mut self) -> String {
        self.stages = [Stage::Explain].into();
        "No solution.".into()
    }

    fn show(&mut self, desk: &Desk, solution: &Solution, news: &mut News) -> Result<(), Refusal> {
        self.details =
            desk.caption(solution).iter().flat_map(|words| words.lines()).map(String::from).collect();
        let broken = desk.solver.model().broken_preferences(solution).into_iter();
        self.details.extend(broken.map(|(name, cost)| format!("It breaks “{name}”, which costs {cost}.")));
        news.pictures
            .extend(desk.sheet.as_ref().ok().map(|sheet| sheet.solution(solution, None)).transpose()?);
        Ok(())
    }

    fn first(&mut self, desk: &Desk, news: &mut News) -> Result<String, Refusal> {
        news.plan = self.plan(Plan::One);
        let Some(solution) = self.solver.first().finished()? else { return Ok(self.refuted()) };
        self.show(desk, &solution, news)?;
        Ok("Here is a solution.".into())
    }

    fn improve(
        &mut self,
        desk: &Desk,
        mut improvements: Box<Solutions>,
        best: Option<i64>,
        news: &mut News,
    ) -> Result<String, Refusal> {
        news.plan = self.plan(Plan::Best);
        let Some(solution) = improvements.next() else {
            improvements.outcome().finished()?;
            return Ok(best.map_or_else(|| self.refuted(), |best| format!("Proved optimal: {best}.")));
        };
        let value = self.solver.model().objective_value(&solution).unwrap_or_default();
        self.stages.push_back(Stage::Improve(improvements, Some(value)));
        self.show(desk, &solution, news)?;
        Ok(format!("The best so far is {value}, not proved optimal."))
    }

    fn unique(&mut self, desk: &Desk, news: &mut News) -> Result<String, Refusal> {
        news.plan = self.plan(Plan::Unique);
        let (one, other) = match self.solver.unique().finished()? {
            Uniqueness::None => return Ok(self.refuted()),
            Uniqueness::Unique(only) => {
                self.show(desk, &only, news)?;
                self.stages.clear();
                return Ok(format!("This is the only {}.", self.noun));
            }
            Uniqueness::Multiple(one, other) => (one, other),
        };
        if let Ok(sheet) = &desk.sheet {
            news.pictures = vec![sheet.solution(&one, Some(&other))?, sheet.solution(&other, Some(&one))?];
            self.legend += "Here are two, which differ where they are yellow.";
            let differences = sheet.differences(&one, &other).into_iter();
            self.details = differences.map(|words| format!("In the second, {words}")).collect();
        } else {
            self.show(desk, &one, news)?;
        }
        Ok(format!("There are several {}s.", self.noun))
    }

    fn explain(&mut self, desk: &Desk, news: &mut News) -> Result<String, Refusal> {
        let rules = match &desk.sheet {
            Ok(sheet) => {
                let (rules, shown) = sheet.conflict(&desk.solver)?.finished()?.unzip();
                news.pictures.extend(shown);
                rules
            }
            Err(_) => desk.solver.explain().finished()?,
        };
        self.details = rules.unwrap_or_default();
        self.legend = match self.details.len() {
            1 => "This rule cannot hold:".into(),
            _ => "These rules and clues cannot all hold, though without any one of them the rest can:".into(),
        };
        Ok("No solution.".into())
    }

    fn candidates(&mut self, desk: &Desk, news: &mut News) -> Result<String, Refusal> {
        let sheet = desk.sheet.as_ref()?;
        news.plan = self.plan(Plan::Candidates);
        let Some(candidates) = self.solver.candidates().finished()? else { return Ok(self.refuted()) };
        news.pictures.push(sheet.candidates(&candidates)?);
        self.legend = format!(
            "What is filled in is in every {0}, a small mark is in some {0}, and a cross is in none.",
            self.noun
        );
        Ok(String::new())
    }

    fn heat(&mut self, desk: &Desk, news: &mut News) -> Result<String, Refusal> {
        news.plan = self.plan(Plan::Tally);
        let Some(shown) = desk.sheet.as_ref()?.heat_map(&self.solver)?.finished()? else {
            return Ok(self.refuted());
        };
        news.pictures.push(shown);
        self.legend = format!("The stronger a colour, the more {}s have what it marks.", self.noun);
        Ok(String::new())
    }

    fn count(&mut self, is_whole: bool, news: &mut News) -> Result<String, Refusal> {
        news.plan = self.plan(Plan::Count);
        let count = if is_whole { self.solver.count() } else { self.solver.count_up_to(FEW) }.finished()?;
        if !is_whole && count == FEW as u128 {
            self.stages.push_back(Stage::Count);
            return Ok(format!("There are at least {} {}s.", grouped(&count), self.noun));
        }
        Ok(if count == 1 {
            format!("There is one {}.", self.noun)
        } else {
            format!("There are {} {}s.", grouped(&count), self.noun)
        })
    }

    fn grade(&mut self) -> Result<String, Refusal> {
        let Some(grade) = self.solver.grade().finished()? else {
            self.stages.push_back(Stage::Unique);
            self.legend = "Only a puzzle with one solution has a grade. ".into();
            return Ok(String::new());
        };
        Ok(format!("The grade is {}, with a score of {:.2}.", grade.difficulty, grade.score))
    }

    fn another(&self, desk: &Desk, news: &mut News) -> Result<String, Refusal> {
        let Question { difficulty, seed, .. } = &self.question;
        let difficulty = if difficulty.is_empty() { None } else { Some(difficulty.parse()?) };
        let editor = desk.editor.ok_or("this kind of puzzle cannot be made anew")?;
        news.text = Some(editor.another(&desk.text, *seed, Wanted::new(difficulty, ClueSymmetry::None))?);
        Ok(String::new())
    }

    /// The value of each variable that can be written, if the player has left nothing undecided that must be drawn.
    fn answer(&self, desk: &Desk, sheet: &Sheet) -> Option<BTreeMap<usize, i64>> {
        let mut answer = self.position.placed.clone();
        let mut drawn = BTreeMap::<usize, Vec<i64>>::new();
        for entry in &sheet.entries {
            drawn.entry(entry.variable).or_default().push(entry.value);
        }
        let is_set = |variable: usize| {
            let entries = sheet.entries.iter().filter(|entry| entry.variable == variable);
            entries.flat_map(|entry| &entry.spots).any(|&spot| !sheet.spots[spot].clue.is_empty())
        };
        for (variable, drawn) in drawn.into_iter().filter(|own| !self.position.placed.contains_key(&own.0)) {
            // What is left blank has the value that draws nothing.
            match desk.variables[variable].1.values().find(|value| !drawn.contains(value)) {
                Some(blank) => _ = answer.insert(variable, blank),
                None if is_set(variable) => {}
                None => return None,
            }
        }
        sheet
            .spots
            .iter()
            .filter_map(|spot| spot.number)
            .all(|own| answer.contains_key(&own))
            .then_some(answer)
    }

    fn check(&self, desk: &Desk) -> Result<String, Refusal> {
        let (Ok(sheet), false) = (&desk.sheet, self.position.placed.is_empty()) else {
            return Ok(String::new());
        };
        let Some(answer) = self.answer(desk, sheet) else { return Ok(String::new()) };
        let givens = answer.into_iter().map(|(variable, value)| (desk.variables[variable].0, value));
        Ok(match self.solver.given(givens)?.first().finished()? {
            Some(solution) => match self.solver.model().objective_value(&solution) {
                Some(value) => format!("This keeps every rule, and its objective is {value}."),
                None => "Solved: this keeps every rule.".into(),
            },
            None if sheet.entries.is_empty() => {
                "Everything is filled in, but a rule is broken. A hint shows where.".into()
            }
            None => String::new(),
        })
    }

    fn hint(&mut self, desk: &Desk, news: &mut News) -> Result<String, Refusal> {
        let sheet = desk.sheet.as_ref()?;
        let mut hints = self.solver.hints_from(marks::domains(&self.position, &desk.variables))?;
        let Some(hint) = hints.next() else {
            return Ok(match hints.outcome().finished()? {
                None => self.refuted(),
                Some(0) => "Nothing is left to deduce.".into(),
                Some(_) => {
                    self.stages.push_back(Stage::Unique);
                    self.legend = "Nothing more follows by reasoning. ".into();
                    String::new()
                }
            });
        };
        let is_mistake = hint.reasoning == Reasoning::Mistake;
        news.marks = Some(marks::write(&self.after(desk, sheet, &hint, &hints.position())));
        if self.question.ask == Ask::Step {
            news.pictures.push(if is_mistake {
                sheet.look(&self.position, &hint)?
            } else {
                sheet.step(&hint, &hints)?
            });
            self.details.clone_from(&hint.deductions);
            return Ok(sentence(&format!("{}: {}", hint.technique, hint.reason)));
        }
        news.pictures.push(sheet.look(&self.position, &hint)?);
        self.details.clone_from(&hint.rules);
        Ok(match self.question.ask {
            _ if is_mistake => "Something that you have entered is wrong.".into(),
            Ask::Look => "Look at what is yellow.".into(),
            _ => format!("The technique: {}.", hint.technique),
        })
    }

    /// The player's marks once a hint has been followed. `left` is what that leaves each variable.
    fn after(
        &self,
        desk: &Desk,
        sheet: &Sheet,
        hint: &Hint,
        left: &[(ferz::IntVar, ferz::Domain, bool)],
    ) -> Position {
        let touched = Vec::from_iter(hint.values.iter().chain(&hint.removes).map(|pair| pair.0));
        let is_touched = |variable: &usize| touched.contains(&desk.variables[*variable].0);
        let mut position = self.position.clone();
        position.placed.retain(|variable, _| !is_touched(variable));
        position.noted.retain(|note| !is_touched(&note.0));
        position.crossed.retain(|cross| !is_touched(&cross.0));
        if hint.reasoning != Reasoning::Mistake {
            let left = left.iter().filter(|own| touched.contains(&own.0)).map(|own| (own.0, own.1.clone()));
            let Position { placed, noted, crossed } = sheet.position_of(&Vec::from_iter(left));
            position.placed.extend(placed);
            position.noted.extend(noted);
            position.crossed.extend(crossed);
        }
        position
    }
}
