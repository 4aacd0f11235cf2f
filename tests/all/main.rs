//! The tests of the command line and of the public library, in one program so that it is linked once.

mod api;
mod cache;
mod clues;
mod common;
mod contests;
mod counts;
mod docs;
mod forms;
mod input;
mod lab;
mod large;
mod messages;
mod outputs;
mod paths;
mod pictures;
mod proofs;
mod puzzle_forms;
mod questions;
mod resume;
mod retry;
mod signals;
mod solve;
mod stress;
mod studies;
mod suites;
mod teaching;
