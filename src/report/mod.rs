//! Tables, plots and pages.

pub mod comparison;
pub mod convert;
pub mod counterexample;
pub mod effects;
pub mod findings;
pub mod html;
pub mod latex;
pub mod plots;
pub mod rematch;
pub mod summary;
pub mod table;
pub mod trace;
