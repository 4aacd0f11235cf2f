//! The engines. None imports another: `solver` puts them together.

pub mod quick;
pub mod search;
