//! Reading and writing suites.
//!
//! Bytes become tidy lines (`decoded`, `source`, `line`), and `detect` picks the parser that finds the boards
//! in them (`text`, `jsonl`, `map`, `scenario`). Every parser then takes the same steps: `row`
//! splits a row into cells (`drawing` where the walls are thin), `draft` joins rows into a rectangle, and `terrain` applies the options
//! to make a case. `clean` reads well-formed judge cases straight from the bytes, and leaves all
//! else to `text`.

mod alphabet;
mod asked;
mod case;
mod clean;
mod decoded;
mod detect;
mod draft;
mod drawing;
mod end;
mod error;
mod foreign;
mod header;
mod jsonl;
mod keys;
mod line;
mod map;
mod numbers;
mod options;
mod parsed;
mod reader;
mod records;
mod remark;
mod row;
mod scenario;
mod source;
mod tags;
mod terrain;
mod text;
mod unit;
mod values;
mod write;

pub use alphabet::Alphabet;
pub use case::{Case, Format};
pub use end::End;
pub use error::InputError;
pub use numbers::Numbers;
pub use options::ReadOptions;
pub use reader::Reader;
pub use remark::{Remark, Setting};
pub use tags::Tags;
pub use unit::Unit;

pub(crate) use decoded::Decoded;
pub(crate) use jsonl::json_error;
pub(crate) use line::Line;
pub(crate) use reader::Taker;
pub(crate) use records::{JsonValues, parsed_record};
pub(crate) use scenario::{is_map, maps_of};
pub(crate) use source::Source;
pub(crate) use values::{cell, side, step};
pub(crate) use write::{write_case, write_suite};
