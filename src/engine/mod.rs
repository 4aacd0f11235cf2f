//! The engines. None imports another: `solver` puts them together.

pub mod construct;
pub mod frontier;
pub mod quick;
pub mod relax;
pub mod search;
