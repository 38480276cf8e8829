//! The bundled global constraints. Each states its meaning in `check`, and picks its propagators in `post`.

mod counting;
mod distinct;
mod extensional;
mod ordering;
mod predicate;
mod scheduling;

pub use counting::*;
pub use distinct::*;
pub use extensional::*;
pub use ordering::*;
pub use predicate::*;
pub use scheduling::*;
