//! Tables, plots, pictures and pages.

pub mod comparison;
pub mod convert;
pub mod counterexample;
pub mod effects;
pub mod figure;
pub mod gallery;
pub mod html;
pub mod plots;
pub mod replay;
pub mod summary;
pub mod svg;
pub mod table;
pub mod terminal;
pub mod trace;
