//! What a solver may spend, and what it has spent.

mod limits;
mod memory;
mod meter;

pub use limits::Limits;

pub(crate) use memory::{Lease, MemoryPool};
pub(crate) use meter::{Activity, Watch};
pub(crate) use meter::{Meter, Stop};
