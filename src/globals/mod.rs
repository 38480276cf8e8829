//! The bundled global constraints. Each states its meaning in `check`, picks its propagators in `post`, and
//! restates itself as a condition in `decompose`.

mod counting;
mod cover;
mod distinct;
mod extensional;
mod graphs;
mod loops;
mod nvalue;
mod ordering;
mod packing;
mod precedence;
mod predicate;
mod rectangles;
mod reified_automaton;
mod scheduling;
mod sight;
mod tours;

pub use counting::*;
pub use cover::*;
pub use distinct::*;
pub use extensional::*;
pub use graphs::*;
pub use loops::*;
pub use nvalue::*;
pub use ordering::*;
pub use packing::*;
pub use precedence::*;
pub use predicate::*;
pub use rectangles::*;
pub use scheduling::*;
pub use sight::*;
pub use tours::*;
