//! Counts that take days: estimated first, cut into shards for a cluster, and saved as they go.
//!
//! ```
//! use ferz::scale::{Job, merge};
//!
//! let solver = ferz::models::queens::Queens::new(9).model.solver()?;
//! let mut results = Vec::new();
//! for index in 0..3 {
//!     results.push((format!("part {index}"), Job::new().shard(index, 3).run(&solver)?.finished()?));
//! }
//! assert_eq!(merge(&results)?, 352);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkpoint;
mod estimate;
mod fingerprint;
mod job;
mod lock;
mod pieces;
mod shard;
mod stored;

pub use estimate::{Estimate, estimate};
pub use job::{Job, MAX_SHARDS};
pub use shard::{ShardResult, merge};
