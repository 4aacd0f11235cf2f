//! For those who set contests: judging other programs, their answers and their tests.

pub mod checker;
pub mod claim;
mod limits;
pub mod proved;
pub mod stress;
pub mod testlib;
mod validate;
pub mod verify;

pub use limits::Contest;
pub use validate::validate;
