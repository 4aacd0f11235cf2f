//! Tables, plots, pictures and pages.

pub mod comparison;
pub mod convert;
pub mod counterexample;
pub mod effects;
pub mod explain;
pub mod figure;
pub mod findings;
pub mod gallery;
pub mod html;
pub mod latex;
pub mod marks;
pub mod plots;
pub mod rematch;
pub mod replay;
pub mod summary;
pub mod svg;
pub mod table;
pub mod terminal;
pub mod trace;
