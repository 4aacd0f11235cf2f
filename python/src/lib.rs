//! The module `exactpath._native`, a client of the public library. Doc comments on what Python sees
//! are its docstrings.

#![forbid(unsafe_code)]

#[cfg(panic = "abort")]
compile_error!("a panic must unwind, or it would end the interpreter");

// Each module imports only those above it.
mod gil;

mod values;

mod keywords;
mod progress;

mod reading;

mod board;

mod case;

mod answers;
mod table;

mod compare;
mod explain;
mod generate;
mod paths;
mod questions;
mod records;
mod write;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::answers::{Answer, Count, Lengths, Longest, Outcome};
    #[pymodule_export]
    use crate::board::Board;
    #[pymodule_export]
    use crate::case::{Case, read};
    #[pymodule_export]
    use crate::compare::{Node, compare};
    #[pymodule_export]
    use crate::explain::{Explanation, explain};
    #[pymodule_export]
    use crate::generate::generate;
    #[pymodule_export]
    use crate::gil::_panic;
    #[pymodule_export]
    use crate::paths::{LimitError, Paths, paths};
    #[pymodule_export]
    use crate::questions::{count, lengths, longest, solve};
    #[pymodule_export]
    use crate::records::solve_many;
    #[pymodule_export]
    use crate::write::write;

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
