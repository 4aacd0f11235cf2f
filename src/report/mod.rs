//! Tables, plots, pictures and pages.

pub mod comparison;
pub mod effects;
pub mod figure;
pub mod html;
pub mod plots;
pub mod summary;
pub mod svg;
pub mod table;
pub mod terminal;
