//! Pictures of boards, for the terminal, as SVG and as pages to print, and the explanations that go with them.

pub mod explain;
pub mod figure;
pub mod gallery;
mod legend;
mod marks;
pub mod pages;
pub mod picture;
pub mod replay;
pub mod sheet;
mod svg;
pub mod terminal;
