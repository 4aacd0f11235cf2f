//! Why a run cannot go on.

use std::io;
use std::path::Path;

use crate::format::InputError;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Bad input in the named file.
    #[error("{0}: {1}")]
    Input(String, InputError),
    #[error("{0}")]
    Message(String),
    /// What went wrong, and what the user can do. The caller says how, in its own terms.
    #[error("{0}")]
    Mendable(String, Remedy),
    /// Whoever read the output has gone. That ends a run quietly.
    #[error("the output was closed")]
    OutputClosed,
}

#[derive(Clone, Copy, Debug)]
pub enum Remedy {
    /// Remove the result file, or write to another.
    AnotherOutput,
    /// Write each shard to a file of its own.
    ShardsInFiles,
    /// Write each shard in a form that has case numbers.
    ShardsAsRecords,
    /// Go on with the unfinished run.
    Resume,
    /// Go on with the unfinished run, or force its replacement.
    ResumeOrForce,
    /// Name another file, or force this one's replacement.
    Force,
    /// Retry the file, which takes other limits.
    Retry,
    /// Write the proofs to another file.
    AnotherProofFile,
    /// Say which question the answers are to.
    AnotherQuestion,
}

impl Failure {
    /// A failure to `action` the file at `path`, as in "cannot read x".
    pub fn io(action: &str, path: &Path, error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::OutputClosed,
            _ => Failure::Message(format!("cannot {action} {}: {error}", path.display())),
        }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Failure {
        Failure::Message(message)
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Failure {
        Failure::Message(message.into())
    }
}
