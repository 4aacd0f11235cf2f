//! Pictures of boards, for the terminal and as SVG, and the explanations that go with them.

pub mod explain;
pub mod figure;
pub mod gallery;
pub mod marks;
pub mod picture;
pub mod replay;
pub mod svg;
pub mod terminal;
