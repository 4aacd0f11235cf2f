//! Reading and writing suites.
//!
//! Bytes become tidy lines (`source`, `line`), and one parser for each family of formats turns
//! lines into cases (`text`, `jsonl`, `map`). `clean` reads well-formed judge cases straight from
//! the bytes, and leaves all else to `text`.

mod alphabet;
mod case;
mod clean;
mod draft;
mod error;
mod header;
mod jsonl;
mod line;
mod map;
mod options;
mod reader;
mod remark;
mod source;
mod text;
#[cfg(feature = "lab")]
mod write;

pub use alphabet::Alphabet;
pub use case::{Case, Format};
pub use error::InputError;
pub use options::ReadOptions;
pub use reader::Reader;
pub use remark::{Remark, Setting};

pub(crate) use jsonl::json_error;
pub(crate) use line::Line;
pub(crate) use source::Source;
#[cfg(feature = "lab")]
pub(crate) use write::{write_case, write_suite};
