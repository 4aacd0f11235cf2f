//! The memory limit, shared by all threads: a table is paid for before it is allocated.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Stop;

/// The bytes that no table holds yet.
#[derive(Clone, Debug)]
pub(crate) struct MemoryPool(Arc<AtomicUsize>);

impl MemoryPool {
    pub fn new(bytes: usize) -> MemoryPool {
        MemoryPool(Arc::new(AtomicUsize::new(bytes)))
    }

    /// A lease of no bytes yet.
    pub fn lease(&self) -> Lease {
        Lease { pool: self.clone(), bytes: 0 }
    }
}

/// Bytes taken from a pool, and given back on drop.
#[derive(Debug)]
pub(crate) struct Lease {
    pool: MemoryPool,
    bytes: usize,
}

impl Lease {
    pub fn grow(&mut self, bytes: usize) -> Result<(), Stop> {
        self.pool
            .0
            .fetch_update(Relaxed, Relaxed, |free| free.checked_sub(bytes))
            .map_err(|_| Stop::Memory)?;
        self.bytes += bytes;
        Ok(())
    }

    /// A lease of no bytes yet, from the same pool.
    pub fn sibling(&self) -> Lease {
        self.pool.lease()
    }

    /// Makes room in `table` for `more` items, and pays for the growth.
    #[inline]
    pub fn reserve<T>(&mut self, table: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        if table.capacity() - table.len() >= more { Ok(()) } else { self.enlarge(table, more) }
    }

    #[cold]
    fn enlarge<T>(&mut self, table: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        let capacity = table.len().saturating_add(more).max(table.capacity() * 3 / 2).max(16);
        self.grow((capacity - table.capacity()).saturating_mul(size_of::<T>()))?;
        table.try_reserve_exact(capacity - table.len()).map_err(|_| Stop::Memory)
    }

    /// A table of `len` copies of `value`, paid for.
    pub fn table<T: Clone>(&mut self, len: usize, value: T) -> Result<Vec<T>, Stop> {
        self.grow(len.saturating_mul(size_of::<T>()))?;
        Ok(vec![value; len])
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.pool.0.fetch_add(self.bytes, Relaxed);
    }
}
