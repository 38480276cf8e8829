//! One order's way through the layers, and its prediction of the work that is left.

use std::sync::Arc;

use num_bigint::BigUint;

use super::layer::{Edge, Hand, Layer, Round, reserve};
use super::problem::Problem;
use super::program::{Program, Stage};
use crate::run::{Count, Meter, Stop};

/// A round deals at most this many children, and fewer if they would take much of the memory.
const MAX_ROUND: usize = 1 << 23;
/// Vectors hold up to half as much again as they use.
const SLACK: (usize, usize) = (3, 2);
/// Edges have 32 bits for a place in a layer, of which a shard may need 24.
const MAX_WIDTH: usize = 1 << 30;

/// What a pass back needs of one stage.
pub(super) struct Trace {
    pub stage: usize,
    /// The paths to each parent, in `limbs` words.
    pub counts: Vec<u64>,
    pub limbs: usize,
    /// In the order of their parents.
    pub edges: Vec<Edge>,
    pub children: usize,
}

/// What the sweeps of one diagram share.
pub(super) struct Workspace {
    pub problem: Problem,
    pub threads: usize,
    pub memory_limit: usize,
    pub hands: Vec<Hand>,
}

/// The stages so far, as far as memory allows. Earlier ones are made again from a checkpoint.
#[derive(Default)]
struct History {
    /// Each is a stage, and the layer before it. The traces begin at the last.
    checkpoints: Vec<(usize, Layer)>,
    traces: Vec<Trace>,
    checkpoint_bytes: usize,
    trace_bytes: usize,
}

pub(super) struct Sweep {
    pub program: Arc<Program>,
    stage: usize,
    layer: Layer,
    /// The next layer so far, the edges to it, and how many parents it is from.
    next: Layer,
    edges: Vec<Edge>,
    dealt: usize,
    history: Option<History>,
    table_bytes: usize,
    /// The widest layer so far.
    pub widest: usize,
    /// The greatest entropy so far, and how much of it was real where it was last nearly reached.
    entropy: f64,
    realised: f64,
}

pub(super) fn big(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}

impl Trace {
    fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.counts[..]) + size_of_val(&self.edges[..])
    }
}

impl Sweep {
    pub fn new(program: Arc<Program>, keeps_history: bool) -> Self {
        Self::from(0, Layer::root(program.words), program, keeps_history)
    }

    fn from(stage: usize, layer: Layer, program: Arc<Program>, keeps_history: bool) -> Self {
        let history = || History { checkpoints: vec![(stage, layer.clone())], ..History::default() };
        Self {
            history: keeps_history.then(history),
            table_bytes: program.bytes(),
            program,
            stage,
            layer,
            next: Layer::default(),
            edges: Vec::new(),
            dealt: 0,
            widest: 1,
            entropy: 0.0,
            realised: 1.0,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.stage == self.program.stages.len() || self.layer.width() == 0
    }

    /// Once it is finished.
    pub fn count(&self) -> BigUint {
        self.layer.entries(0).next().map_or(BigUint::ZERO, |entry| big(&entry[self.layer.words..]))
    }

    pub fn bytes(&self) -> usize {
        let history =
            self.history.as_ref().map_or(0, |history| history.checkpoint_bytes + history.trace_bytes);
        // The memory of the layer before serves the next.
        let layers =
            self.layer.bytes() + self.next.bytes().max(self.layer.bytes()) + size_of_val(&self.edges[..]);
        self.table_bytes + history + layers * SLACK.0 / SLACK.1
    }

    /// The width of a layer to come. Its bound is far too high, but in about the same measure throughout.
    fn predicted_width(&self, stage: &Stage) -> f64 {
        (self.realised * stage.entropy).min(512.0).exp2()
    }

    /// The steps that are left, and the bytes of the widest layer to come.
    pub fn prediction(&self) -> (f64, f64) {
        let mut steps = 0.0;
        let mut widest = 0.0;
        for stage in &self.program.stages[self.stage..] {
            let width = self.predicted_width(stage);
            steps += width * (2 + stage.cost) as f64;
            widest = width.max(widest);
        }
        (steps, widest * ((self.layer.words + self.layer.limbs) * size_of::<u64>()) as f64)
    }

    /// Makes the next layer or some of it, in at most `room` bytes.
    pub fn round(&mut self, workspace: &mut Workspace, room: usize, meter: &mut Meter) -> Result<(), Stop> {
        let stage = &self.program.stages[self.stage];
        let width = self.layer.width();
        if self.dealt == 0 {
            self.next.prepare(
                self.layer.words,
                self.next.limbs.max(self.layer.limbs),
                width,
                stage.branching,
            );
            self.edges.clear();
        }
        let child_bytes = (self.next.words + self.next.limbs) * size_of::<u64>() + size_of::<Edge>();
        let most_children = MAX_ROUND.min(workspace.memory_limit / 12 / child_bytes);
        let parents = self.dealt..width.min(self.dealt + (most_children / stage.branching).max(1));
        // The children are held twice: as they are dealt, and at worst as new states.
        let round_bytes = 2 * parents.len() * stage.branching * child_bytes;
        if self.bytes() + round_bytes * SLACK.0 / SLACK.1 > room || self.next.width() > MAX_WIDTH {
            return Err(Stop::MemoryLimit);
        }
        self.dealt = parents.end;
        let Workspace { problem, threads, hands, .. } = workspace;
        let round =
            Round { problem, program: &self.program, stage, layer: &self.layer, parents, threads: *threads };
        if !round.run(&mut self.next, hands, self.history.is_some().then_some(&mut self.edges), meter)? {
            self.next.limbs += 1;
            self.dealt = 0;
            return if 64 * self.next.limbs as u64 > Count::MAX_BITS { Err(Stop::Overflow) } else { Ok(()) };
        }
        if self.dealt == width { self.finish_layer(workspace.memory_limit, meter) } else { Ok(()) }
    }

    fn finish_layer(&mut self, memory_limit: usize, meter: &mut Meter) -> Result<(), Stop> {
        let width = self.next.width();
        if let Some(history) = &mut self.history {
            let mut counts = Vec::new();
            reserve(&mut counts, self.dealt * self.layer.limbs)?;
            self.layer.entries(0).for_each(|entry| counts.extend(entry[self.layer.words..].iter().copied()));
            let mut edges = std::mem::take(&mut self.edges);
            edges.shrink_to_fit();
            self.next.locate(&mut edges);
            let trace = Trace { stage: self.stage, counts, limbs: self.layer.limbs, edges, children: width };
            if history.trace_bytes + trace.bytes() > memory_limit / 4 && !history.traces.is_empty() {
                history.checkpoint_bytes += self.layer.bytes();
                history.checkpoints.push((self.stage, self.layer.clone()));
                history.traces.clear();
                history.trace_bytes = 0;
            }
            history.trace_bytes += trace.bytes();
            history.traces.push(trace);
        }
        let entropy = self.program.stages[self.stage].entropy;
        self.entropy = self.entropy.max(entropy);
        if entropy >= 0.9 * self.entropy && entropy > 1.0 {
            self.realised = (width.max(2) as f64).log2() / entropy;
        }
        std::mem::swap(&mut self.layer, &mut self.next);
        self.stage += 1;
        self.dealt = 0;
        self.widest = self.widest.max(width);
        meter.add_nodes(width as u64)
    }

    /// Visits the stages of a finished sweep that kept its history, from the last to the first.
    pub fn go_back(
        self,
        workspace: &mut Workspace,
        meter: &mut Meter,
        mut visit: impl FnMut(&Trace, &mut Meter) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Self { history, program, layer, next, .. } = self;
        drop((layer, next));
        let History { mut checkpoints, traces, .. } = history.expect("it has kept its history");
        traces.into_iter().rev().try_for_each(|trace| visit(&trace, meter))?;
        let (mut end, _) = checkpoints.pop().expect("the first layer is a checkpoint");
        while let Some((stage, layer)) = checkpoints.pop() {
            let mut again = Self::from(stage, layer, Arc::clone(&program), true);
            // These stages fitted in memory once, and their traces with them.
            while again.stage < end {
                again.round(workspace, usize::MAX, meter)?;
            }
            let traces = again.history.map(|history| history.traces).unwrap_or_default();
            traces.into_iter().rev().try_for_each(|trace| visit(&trace, meter))?;
            end = stage;
        }
        Ok(())
    }
}
