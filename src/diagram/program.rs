//! A problem in one order of its variables: the stages from each layer to the next, and where each machine's state lies
//! in the few words that make up a state of the diagram.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::problem::{Part, Problem};
use crate::machines::Table;
use crate::machines::{Machine, Read, bits_for};
use crate::run::{Meter, Stop};

/// The words of a state. Each size has its own compiled loop.
const WORDS: [usize; 6] = [1, 2, 3, 4, 8, 16];
/// A machine is written out if that takes at most this many transitions for each of its terms.
const TABLE_EFFORT: usize = 1 << 8;
const MIN_TABLE_EFFORT: usize = 1 << 13;
/// A machine with more bits has too many states for its steps to be worth remembering.
const MAX_REMEMBERED_BITS: u32 = 16;
/// A stage takes a further variable only while it reads at most this many bits, and has at most this many variables.
const MAX_STAGE_BITS: u32 = 24;
const MAX_STAGE_VARIABLES: usize = 64;

/// Bits of a state. They lie within two neighbouring words.
#[derive(Clone, Copy, Default)]
pub(super) struct Field {
    pub offset: u32,
    pub bits: u32,
}

pub(super) enum Form {
    Table(Table),
    /// With the values of each step, and the state and the step that its constants have brought it to.
    Machine {
        machine: Box<dyn Machine>,
        values: Vec<Arc<[i64]>>,
        start: u128,
        first: usize,
    },
}

/// A machine in one order.
pub(super) struct Reader {
    pub form: Form,
    /// The variable of each step.
    variables: Vec<usize>,
}

/// One step of a reader in a stage.
#[derive(Clone, Copy)]
pub(super) struct Move {
    /// Its position among the stage's tenants.
    pub tenant: usize,
    pub step: usize,
}

/// A reader that takes part in a stage, and where its state is. It has no field before its first step, and
/// unless it is wide none after its last.
pub(super) struct Tenant {
    pub reader: usize,
    pub before: Option<Field>,
    pub after: Option<Field>,
    pub is_done: bool,
}

/// The way from one layer to the next, through one variable or through a few that leave little choice.
#[derive(Default)]
pub(super) struct Stage {
    pub variables: Vec<usize>,
    /// For each of those.
    pub moves: Vec<Vec<Move>>,
    pub tenants: Vec<Tenant>,
    /// No state has more children.
    pub branching: usize,
    /// The meter's steps for each state, besides one for each child.
    pub cost: u64,
    /// The logarithm of a bound on the next layer's width.
    pub entropy: f64,
}

pub(super) struct Program {
    pub readers: Vec<Reader>,
    pub stages: Vec<Stage>,
    pub words: usize,
}

pub(super) enum Compiled {
    Program(Program),
    Refuted,
    TooWide,
}

impl Reader {
    /// Whether it has so many states that it is stepped for each state of the diagram.
    pub fn is_wide(&self) -> bool {
        matches!(&self.form, Form::Machine { machine, .. } if machine.bits() > MAX_REMEMBERED_BITS)
    }

    pub fn start(&self) -> u128 {
        if let Form::Machine { start, .. } = self.form { start } else { 0 }
    }

    pub fn step(&self, state: u128, step: usize, choice: usize) -> Option<u128> {
        match &self.form {
            Form::Table(table) => table.next(step, state as usize, choice).map(|next| next as u128),
            Form::Machine { machine, values, first, .. } => {
                machine.step(state, first + step, values[step][choice])
            }
        }
    }

    fn bits(&self, steps: usize) -> u32 {
        match &self.form {
            Form::Table(table) => bits_for(table.width(steps) as u128 - 1),
            Form::Machine { machine, .. } => machine.bits(),
        }
    }

    fn entropy(&self, steps: usize) -> f64 {
        match &self.form {
            _ if steps == 0 || steps == self.variables.len() => 0.0,
            Form::Table(table) => (table.width(steps) as f64).log2(),
            Form::Machine { machine, first, .. } => machine.entropy(first + steps),
        }
    }

    fn table(&self) -> Option<&Table> {
        if let Form::Table(table) = &self.form { Some(table) } else { None }
    }
}

impl Program {
    pub fn compile(problem: &Problem, order: &[usize], meter: &mut Meter) -> Result<Compiled, Stop> {
        let mut places = vec![0; problem.values.len()];
        order.iter().enumerate().for_each(|(place, &variable)| places[variable] = place);
        let mut readers = Vec::new();
        for part in &problem.parts {
            match read(part, &places, meter)? {
                Ok(reader) => readers.extend(reader),
                Err(end) => return Ok(end),
            }
        }
        let mut steps_of = vec![Vec::new(); problem.values.len()];
        for (number, reader) in readers.iter().enumerate() {
            for (step, &variable) in reader.variables.iter().enumerate() {
                steps_of[variable].push((number, step));
            }
        }
        let mut layout = Layout::new(&readers);
        let mut stages = Vec::new();
        let mut rest = order;
        while !rest.is_empty() {
            let (length, branching) = stage_length(problem, &readers, &steps_of, &layout, rest);
            let (variables, later) = rest.split_at(length);
            rest = later;
            let Some(mut stage) = layout.stage(variables, &steps_of) else { return Ok(Compiled::TooWide) };
            meter.work(4 + stage.tenants.len() as u64)?;
            // No layer has more states than there are paths to it.
            let paths = stages.last().map_or(0.0, |last: &Stage| last.entropy) + (branching as f64).log2();
            stage.entropy = layout.entropy.min(paths).max(0.0);
            stage.branching = branching;
            // If it reads many bits, its branches are seldom met twice.
            let narrow = stage.tenants.iter().filter(|tenant| !readers[tenant.reader].is_wide());
            if narrow.filter_map(|tenant| tenant.before).map(|field| field.bits).sum::<u32>() > MAX_STAGE_BITS
            {
                let cost = |(&variable, moves): (&usize, &Vec<Move>)| {
                    problem.values[variable].len() * (1 + moves.len() / 3)
                };
                stage.cost = variables.iter().zip(&stage.moves).map(cost).sum::<usize>() as u64;
            }
            stages.push(stage);
        }
        let words =
            WORDS.into_iter().find(|words| 64 * words >= layout.end).expect("the layout has no more bits");
        Ok(Compiled::Program(Self { readers, stages, words }))
    }

    pub fn bytes(&self) -> usize {
        self.readers.iter().filter_map(Reader::table).map(Table::bytes).sum()
    }
}

/// A part in the order of `places`. There is no reader for one that always holds.
fn read(part: &Part, places: &[usize], meter: &mut Meter) -> Result<Result<Option<Reader>, Compiled>, Stop> {
    let mut columns = Vec::from_iter(part.columns.iter().enumerate());
    columns.sort_by_key(|(_, column)| column.variable.map(|variable| places[variable]));
    let reads =
        columns.iter().map(|&(term, column)| Read { term, values: column.values.iter().copied().collect() });
    let machine = (part.make)(&Vec::from_iter(reads));
    meter.work(8 + columns.len() as u64)?;
    if machine.bits() > u128::BITS {
        return Ok(Err(Compiled::TooWide));
    }
    let first = columns.partition_point(|(_, column)| column.variable.is_none());
    let mut constants = columns[..first].iter().enumerate();
    let Some(start) =
        constants.try_fold(0, |state, (step, (_, column))| machine.step(state, step, column.values[0]))
    else {
        return Ok(Err(Compiled::Refuted));
    };
    let variables = Vec::from_iter(columns[first..].iter().filter_map(|(_, column)| column.variable));
    let values = Vec::from_iter(columns[first..].iter().map(|(_, column)| Arc::clone(&column.values)));
    let lists = Vec::from_iter(values.iter().map(|values| &values[..]));
    let effort = if part.is_local { MIN_TABLE_EFFORT.max(TABLE_EFFORT * lists.len()) } else { 0 };
    let form = match Table::new(&*machine, start, first, &lists, effort, meter)? {
        Some(table) if table.is_empty() => return Ok(Err(Compiled::Refuted)),
        Some(table) if table.is_entailed() => return Ok(Ok(None)),
        Some(table) => Form::Table(table),
        None => Form::Machine { machine, values, start, first },
    };
    Ok(Ok(Some(Reader { form, variables })))
}

/// How many of the next variables make one stage, and the most ways through them. A further variable joins if it adds
/// no way, as the last edge at a node of a loop does, or if the variables exclude each other, as the tiles over a cell do.
fn stage_length(
    problem: &Problem,
    readers: &[Reader],
    steps_of: &[Vec<(usize, usize)>],
    layout: &Layout,
    next: &[usize],
) -> (usize, usize) {
    let tables = |variable: usize| {
        steps_of[variable].iter().filter_map(|&(reader, step)| Some((reader, readers[reader].table()?, step)))
    };
    let choices = |variable: usize| {
        tables(variable)
            .map(|(_, table, step)| table.branching(step))
            .fold(problem.values[variable].len(), usize::min)
    };
    let mut branching = choices(next[0]);
    let mut tuples = problem.values[next[0]].len() as u64;
    let mut read = Vec::from_iter(steps_of[next[0]].iter().map(|step| step.0));
    for (length, &variable) in next.iter().enumerate().take(MAX_STAGE_VARIABLES).skip(1) {
        let covering = tables(next[0])
            .filter(|&(reader, _, step)| readers[reader].variables[step..].starts_with(&next[..=length]));
        let exclusive = covering.map(|(_, table, step)| table.paths(step..step + length + 1)).min();
        let exclusive = exclusive.filter(|&paths| paths <= length + 2);
        read.extend(steps_of[variable].iter().map(|step| step.0));
        read.sort_unstable();
        read.dedup();
        let remembered = read.iter().filter(|&&reader| !readers[reader].is_wide());
        let bits: u32 = remembered.map(|&reader| layout.fields[reader].map_or(0, |field| field.bits)).sum();
        tuples *= problem.values[variable].len() as u64;
        match exclusive {
            // An edge of the diagram names its tuple in 32 bits.
            _ if tuples > u64::from(u32::MAX) => return (length, branching),
            _ if choices(variable) == 1 && bits <= MAX_STAGE_BITS => {}
            Some(paths) => branching = paths,
            None => return (length, branching),
        }
    }
    (next.len().min(MAX_STAGE_VARIABLES), branching)
}

/// Which bits of a state are whose, as the stages go by.
struct Layout<'a> {
    readers: &'a [Reader],
    fields: Vec<Option<Field>>,
    steps: Vec<usize>,
    taken: FixedBitSet,
    /// No bit from this one on has ever been taken.
    end: usize,
    entropy: f64,
}

impl<'a> Layout<'a> {
    fn new(readers: &'a [Reader]) -> Self {
        let taken = FixedBitSet::with_capacity(64 * WORDS[WORDS.len() - 1]);
        Self {
            readers,
            fields: vec![None; readers.len()],
            steps: vec![0; readers.len()],
            taken,
            end: 0,
            entropy: 0.0,
        }
    }

    fn allocate(&mut self, bits: u32) -> Option<Field> {
        let size = bits as usize;
        let fits = |&offset: &usize| {
            offset + size <= self.taken.len()
                && offset % 64 + size <= 128
                && !self.taken.contains_any_in_range(offset..offset + size)
        };
        let offset = if bits == 0 { 0 } else { self.taken.zeroes().find(fits)? };
        self.taken.insert_range(offset..offset + size);
        self.end = self.end.max(offset + size);
        Some(Field { offset: offset as u32, bits })
    }

    fn free(&mut self, field: Option<Field>) {
        let Field { offset, bits } = field.unwrap_or_default();
        self.taken.remove_range(offset as usize..(offset + bits) as usize);
    }

    /// `None` if a state would need too many words.
    fn stage(&mut self, variables: &[usize], steps_of: &[Vec<(usize, usize)>]) -> Option<Stage> {
        let mut stage = Stage { variables: variables.into(), ..Stage::default() };
        let mut readers =
            Vec::from_iter(variables.iter().flat_map(|&variable| &steps_of[variable]).map(|step| step.0));
        // The widest get their bits first.
        let rank = |&reader: &usize| (!self.readers[reader].is_wide(), reader);
        readers.sort_unstable_by_key(rank);
        readers.dedup();
        for &variable in variables {
            let mut moves = Vec::new();
            for &(reader, step) in &steps_of[variable] {
                moves.push(Move {
                    tenant: readers.partition_point(|other| rank(other) < rank(&reader)),
                    step,
                });
                self.entropy += self.readers[reader].entropy(step + 1) - self.readers[reader].entropy(step);
                self.steps[reader] = step + 1;
            }
            stage.moves.push(moves);
        }
        // A wide reader is stepped in place. The others are read first and written afresh, so they may move.
        for &reader in readers.iter().filter(|&&reader| !self.readers[reader].is_wide()) {
            self.free(self.fields[reader]);
        }
        let mut vacated = Vec::new();
        for reader in readers {
            let own = &self.readers[reader];
            let before = self.fields[reader];
            let is_done = self.steps[reader] == own.variables.len();
            let after = match before {
                Some(_) if own.is_wide() => before,
                _ if is_done && !own.is_wide() => None,
                _ => Some(self.allocate(own.bits(self.steps[reader]))?),
            };
            self.fields[reader] = after;
            if is_done {
                vacated.push(after);
            }
            stage.tenants.push(Tenant { reader, before, after, is_done });
        }
        vacated.into_iter().for_each(|field| self.free(field));
        Some(stage)
    }
}
