//! A model's variables, stored by the array so that a million of them take no more room than one.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Phrasebook, cell_name};
use crate::domain::{Domain, IntVar, Tag};

/// The most variables that a model may have.
pub const MAX_VARIABLES: usize = 50_000_000;

/// Variables that were declared together.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub name: String,
    pub domain: Domain,
    pub first: u32,
    pub count: u32,
    shape: Shape,
    labels: Labels,
}

/// How values print.
#[derive(Clone)]
pub(crate) enum Labels {
    Numbers,
    Truth,
    /// One for each value from 0.
    Words(Arc<Vec<String>>),
    /// The name of each value that has one. Its author never sees the numbers, so messages use these too.
    Enum(Arc<dyn Fn(i64) -> Option<String> + Send + Sync>),
}

impl Labels {
    /// The first of `names` for 1, the second for 2, and so on.
    pub fn listed(names: Arc<[String]>) -> Self {
        Self::Enum(Arc::new(move |value| names.get((value as usize).wrapping_sub(1)).cloned()))
    }
}

impl fmt::Debug for Labels {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Labels")
    }
}

/// How variables that were declared together are arranged, which their names show.
#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    Single,
    List,
    Grid { columns: u32 },
}

#[derive(Debug)]
pub(crate) struct Variables {
    blocks: Vec<Block>,
    /// Each tag with the first variable that has it. A clone tags its new variables afresh, so it shares with its
    /// original exactly the variables declared before they parted.
    eras: Vec<(u32, Tag)>,
    count: usize,
    /// Whether a grid's variables are named as `name r1c1`, and not as `name[0,0]`.
    names_cells: bool,
    /// Names that replace those of some arrays' members.
    renamed: Arc<FxHashMap<usize, String>>,
    /// The first array that did not fit under the limit.
    pub refused: Option<String>,
}

impl Default for Variables {
    fn default() -> Self {
        let eras = vec![(0, Tag::fresh())];
        Self {
            blocks: Vec::new(),
            eras,
            count: 0,
            names_cells: false,
            renamed: Arc::default(),
            refused: None,
        }
    }
}

impl Clone for Variables {
    fn clone(&self) -> Self {
        let eras = self.eras.iter().copied().chain([(self.count as u32, Tag::fresh())]).collect();
        let renamed = Arc::clone(&self.renamed);
        Self { blocks: self.blocks.clone(), eras, renamed, refused: self.refused.clone(), ..*self }
    }
}

impl Variables {
    /// Gives no variables if they would pass the limit.
    pub(super) fn add(
        &mut self,
        name: String,
        count: usize,
        shape: Shape,
        domain: Domain,
    ) -> impl Iterator<Item = IntVar> + use<> {
        let first = self.count;
        if count > MAX_VARIABLES - first {
            self.refused.get_or_insert(name);
        } else if count > 0 {
            let labels = Labels::Numbers;
            self.blocks.push(Block { name, domain, first: first as u32, count: count as u32, shape, labels });
            self.count += count;
        }
        let tag = self.tag_of(first);
        (first..self.count).map(move |index| IntVar::new(index, tag))
    }

    #[inline]
    fn tag_of(&self, index: usize) -> Tag {
        if let [(_, only)] = self.eras[..] {
            return only;
        }
        self.eras[self.eras.partition_point(|era| era.0 as usize <= index) - 1].1
    }

    pub fn handle(&self, index: usize) -> IntVar {
        IntVar::new(index, self.tag_of(index))
    }

    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn owns(&self, variable: IntVar) -> bool {
        variable.index() < self.count && self.tag_of(variable.index()) == variable.tag
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    fn block(&self, index: usize) -> &Block {
        // Where each variable was declared alone, its index is its block's.
        let guess = self.blocks.get(index).filter(|block| block.first as usize == index);
        guess.unwrap_or_else(|| {
            &self.blocks[self.blocks.partition_point(|block| block.first as usize <= index) - 1]
        })
    }

    pub fn domain(&self, index: usize) -> &Domain {
        &self.block(index).domain
    }

    /// The width of the grid that starts at this variable, if one does and it has `count` cells.
    pub fn columns(&self, first: usize, count: usize) -> Option<usize> {
        let block = self.block(first);
        let Shape::Grid { columns } = block.shape else { return None };
        (block.first as usize == first && block.count as usize == count).then_some(columns as usize)
    }

    /// Each variable's domain, in order.
    pub fn domains(&self) -> impl Iterator<Item = &Domain> {
        self.blocks.iter().flat_map(|block| std::iter::repeat_n(&block.domain, block.count as usize))
    }

    pub fn name(&self, index: usize) -> String {
        if let Some(name) = self.renamed.get(&index) {
            return name.clone();
        }
        let block = self.block(index);
        let position = index as u32 - block.first;
        match block.shape {
            Shape::Single => block.name.clone(),
            Shape::List => format!("{}[{position}]", block.name),
            Shape::Grid { columns } if self.names_cells => {
                let cell = ((position / columns) as usize, (position % columns) as usize);
                format!("{} {}", block.name.trim_end(), cell_name(cell))
            }
            Shape::Grid { columns } => {
                format!("{}[{},{}]", block.name, position / columns, position % columns)
            }
        }
    }

    /// The same variables, with only those of their values that are in `values`.
    pub fn narrowed(&self, values: &Domain) -> Self {
        let mut narrowed = self.clone();
        for block in &mut narrowed.blocks {
            block.domain = block.domain.intersection(values);
        }
        narrowed
    }

    /// The same variables as a page names them. If `names_cells`, rows and columns count from 1. A flag that would have only
    /// a number in a list takes its phrase for a name.
    pub fn for_page(&self, names_cells: bool, phrases: &Phrasebook) -> Self {
        let is_numbered =
            |block: &&Block| matches!((block.shape, &block.labels), (Shape::List, Labels::Truth));
        let flags =
            self.blocks.iter().filter(is_numbered).flat_map(|block| block.first..block.first + block.count);
        let name = |flag: u32| Some((flag as usize, format!("“{}”", phrases.phrase(flag as usize, 1)?)));
        Self { names_cells, renamed: Arc::new(flags.filter_map(name).collect()), ..self.clone() }
    }

    /// Says how the values of a variable print, and of those that were declared with it.
    pub fn label(&mut self, index: usize, labels: Labels) {
        let block = self.blocks.partition_point(|block| block.first as usize <= index) - 1;
        self.blocks[block].labels = labels;
    }

    /// Says how the values of the latest block print.
    pub(super) fn label_last(&mut self, labels: Labels) {
        if let Some(block) = self.blocks.last_mut() {
            block.labels = labels;
        }
    }

    /// A variable's value as its author thinks of it: a number, a truth or a word.
    pub fn typed(&self, index: usize, value: i64) -> Value {
        match &self.block(index).labels {
            Labels::Numbers => value.into(),
            Labels::Enum(_) => self.value_name(index, value).into(),
            Labels::Truth => (value != 0).into(),
            Labels::Words(words) => {
                words.get(value as usize).map_or(value.into(), |word| word.as_str().into())
            }
        }
    }

    /// The same as text.
    pub fn word(&self, index: usize, value: i64) -> String {
        match self.typed(index, value) {
            Value::String(word) => word,
            other => other.to_string(),
        }
    }

    /// Whether a variable's values are words or truths.
    pub fn is_labelled(&self, index: usize) -> bool {
        !matches!(self.block(index).labels, Labels::Numbers)
    }

    /// Whether a variable's values are words.
    pub fn has_words(&self, index: usize) -> bool {
        matches!(self.block(index).labels, Labels::Enum(_) | Labels::Words(_))
    }

    /// What messages call a variable's value.
    pub fn value_name(&self, index: usize, value: i64) -> String {
        let Labels::Enum(name_of) = &self.block(index).labels else { return value.to_string() };
        name_of(value).unwrap_or_else(|| value.to_string())
    }

    pub fn view_name(&self, view: IntVar) -> String {
        let name =
            if self.owns(view) { self.name(view.index()) } else { "(another model's variable)".into() };
        match view.offset {
            0 => name,
            ..0 => format!("{name} - {}", view.offset.unsigned_abs()),
            1.. => format!("{name} + {}", view.offset),
        }
    }
}
