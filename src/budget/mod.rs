//! What a solver may spend, and what it has spent.

mod handle;
mod limits;
mod memory;
mod meter;

pub use handle::{Handle, Progress};
pub use limits::Limits;

pub(crate) use memory::{Account, Lease};
pub(crate) use meter::{Meter, Stop};
