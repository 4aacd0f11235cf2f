//! What a solver may spend.

use std::time::Duration;

/// The budget of a solver. Past it the verdict is unknown, never no.
///
/// ```
/// let mut limits = exactpath::Limits::default();
/// limits.time = Some(std::time::Duration::from_secs(10));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Search nodes and other engines' states for each case. Default: no limit.
    pub nodes: Option<u64>,
    /// Time for each case. Default: no limit.
    pub time: Option<Duration>,
    /// Bytes in all tables, of a solver and its clones together. Default: 2 GiB.
    pub memory: usize,
    /// Bytes in one memo table. Default: 4 MiB.
    pub memo: usize,
    /// Threads of a solver and its clones together, up to which a large count may start more. Each
    /// case in hand is one. The answer and its nodes do not depend on this. Default: 1.
    pub threads: usize,
}

impl Limits {
    /// The bytes that a memo may have. The other engines' tables need room under the memory limit too.
    #[inline]
    pub(crate) fn memo_bytes(&self) -> usize {
        self.memo.min(self.memory / 4)
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { nodes: None, time: None, memory: 2 << 30, memo: 4 << 20, threads: 1 }
    }
}
