//! Answers at the root for boards of up to 64 cells: a few floods and no allocation. Most easy
//! cases end here. A failure to build a path proves nothing, and gives `None`.

mod exact;
mod walk;

pub use exact::settle_length;
pub use walk::Walker;
