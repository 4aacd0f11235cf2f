//! The memory limit, shared by all threads: a table is paid for before it is allocated.
//! The pool knows which cases are at work, so it also lends the threads of those that are not.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::{Handle, Stop};

/// Between cases, all solvers together keep at most one part in this many of the limit.
const IDLE_PARTS: usize = 16;
/// glibc keeps the blocks that a growing table leaves behind, which can double what the process holds. It maps
/// one past the end of this range by itself, and then resizes and returns that one whatever its size.
const KEPT_BYTES: Range<usize> = 1 << 18..32 << 20;

#[derive(Debug, Default)]
struct Pool {
    total: usize,
    /// The bytes that no table holds.
    free: AtomicUsize,
    /// The cases in hand that have paid for a table.
    busy: AtomicUsize,
    /// The cases that run alone, or wait to.
    queue: AtomicUsize,
    is_reserved: AtomicBool,
    /// The threads that cases have borrowed.
    lent: AtomicUsize,
}

#[derive(Debug)]
struct Holdings {
    pool: Arc<Pool>,
    bytes: AtomicUsize,
    is_busy: AtomicBool,
    is_alone: AtomicBool,
}

impl Holdings {
    fn rest(&self) {
        if self.is_busy.load(Relaxed) {
            self.is_busy.store(false, Relaxed);
            self.pool.busy.fetch_sub(1, Relaxed);
        }
    }
}

impl Drop for Holdings {
    fn drop(&mut self) {
        self.rest();
    }
}

/// One solver's part of a pool.
#[derive(Clone, Debug)]
pub(crate) struct Account(Arc<Holdings>);

/// A place in the queue for the whole pool, and then the pool itself.
pub(crate) struct Reservation(Account);

/// Leave to start some threads, given back on drop.
pub(crate) struct Loan {
    account: Account,
    threads: usize,
}

impl Loan {
    pub fn threads(&self) -> usize {
        self.threads
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.account.0.pool.lent.fetch_sub(self.threads, Relaxed);
    }
}

impl Account {
    /// The first account of a new pool.
    pub fn new(total: usize) -> Account {
        Account::with(Arc::new(Pool { total, free: total.into(), ..Pool::default() }))
    }

    fn with(pool: Arc<Pool>) -> Account {
        Account(Arc::new(Holdings { pool, bytes: 0.into(), is_busy: false.into(), is_alone: false.into() }))
    }

    /// Another account with the same pool.
    pub fn sibling(&self) -> Account {
        Account::with(self.0.pool.clone())
    }

    /// A lease of no bytes yet.
    pub fn lease(&self) -> Lease {
        Lease { account: self.clone(), bytes: 0, most: usize::MAX }
    }

    /// Up to `wanted` of `total` threads, as far as no case runs on them or has borrowed them.
    pub(super) fn borrow_threads(&self, wanted: usize, total: usize) -> Loan {
        let Holdings { pool, is_busy, .. } = &*self.0;
        let idle = total.saturating_sub(pool.busy.load(Relaxed) + usize::from(!is_busy.load(Relaxed)));
        let share = |lent: usize| wanted.min(idle.saturating_sub(lent));
        let (Ok(lent) | Err(lent)) =
            pool.lent.fetch_update(Relaxed, Relaxed, |lent| Some(lent + share(lent)));
        Loan { account: self.clone(), threads: share(lent) }
    }

    /// The bytes that a solver may keep between cases.
    #[inline]
    pub fn idle_share(&self) -> usize {
        match Arc::strong_count(&self.0.pool) {
            1 => usize::MAX,
            accounts => self.0.pool.total / IDLE_PARTS / accounts,
        }
    }

    /// A new case waits while another runs alone, or waits to.
    #[inline]
    pub(super) fn begin_case(&self, handle: &Handle) -> Result<(), Stop> {
        wait_until(handle, || self.0.pool.queue.load(Relaxed) == 0 || self.0.is_alone.load(Relaxed))
    }

    #[inline]
    pub(super) fn end_case(&self) {
        self.0.rest();
    }

    /// Waits until the other cases have ended or hold next to nothing, and keeps them from growing.
    #[cold]
    pub(super) fn reserve_pool(&self, handle: &Handle) -> Result<Reservation, Stop> {
        let Holdings { pool, bytes, is_alone, .. } = &*self.0;
        pool.queue.fetch_add(1, Relaxed);
        let reservation = Reservation(self.clone());
        let is_vacant = || {
            let within_reach = pool.free.load(Relaxed) + bytes.load(Relaxed);
            pool.busy.load(Relaxed) == 0 || within_reach >= pool.total - pool.total / 1024
        };
        wait_until(handle, || is_vacant() && !pool.is_reserved.swap(true, Relaxed))?;
        is_alone.store(true, Relaxed);
        wait_until(handle, is_vacant).map(|()| reservation)
    }
}

#[inline]
fn wait_until(handle: &Handle, is_done: impl Fn() -> bool) -> Result<(), Stop> {
    while !is_done() {
        if handle.is_stopped() {
            return Err(Stop::Interrupted);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let Holdings { pool, is_alone, .. } = &*self.0.0;
        if is_alone.swap(false, Relaxed) {
            pool.is_reserved.store(false, Relaxed);
        }
        pool.queue.fetch_sub(1, Relaxed);
    }
}

/// Bytes taken from a pool, and given back on drop.
#[derive(Debug)]
pub(crate) struct Lease {
    account: Account,
    bytes: usize,
    most: usize,
}

impl Lease {
    /// This lease, out of memory past so many bytes. So is each of its siblings.
    pub(super) fn up_to(mut self, most: usize) -> Lease {
        self.most = most;
        self
    }

    pub fn grow(&mut self, bytes: usize) -> Result<(), Stop> {
        let Holdings { pool, bytes: held, is_busy, is_alone } = &*self.account.0;
        if held.load(Relaxed).saturating_add(bytes) > pool.total || self.bytes + bytes > self.most {
            return Err(Stop::Memory);
        }
        let is_alone = is_alone.load(Relaxed);
        if !is_alone && !is_busy.load(Relaxed) {
            is_busy.store(true, Relaxed);
            pool.busy.fetch_add(1, Relaxed);
        }
        let is_barred = !is_alone && pool.is_reserved.load(Relaxed);
        if is_barred || pool.free.fetch_update(Relaxed, Relaxed, |free| free.checked_sub(bytes)).is_err() {
            return Err(if is_alone { Stop::Memory } else { Stop::Crowded });
        }
        held.fetch_add(bytes, Relaxed);
        self.bytes += bytes;
        Ok(())
    }

    /// A lease of no bytes yet, from the same account.
    pub fn sibling(&self) -> Lease {
        self.account.lease().up_to(self.most)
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
        let asked = if KEPT_BYTES.contains(&(capacity * size_of::<T>())) {
            KEPT_BYTES.end.div_ceil(size_of::<T>())
        } else {
            capacity
        };
        table.try_reserve_exact(asked - table.len()).map_err(|_| Stop::Memory)?;
        table.shrink_to(capacity);
        Ok(())
    }

    /// A table of `len` copies of `value`, paid for.
    pub fn table<T: Clone>(&mut self, len: usize, value: T) -> Result<Vec<T>, Stop> {
        self.grow(len.saturating_mul(size_of::<T>()))?;
        Ok(vec![value; len])
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.account.0.bytes.fetch_sub(self.bytes, Relaxed);
        self.account.0.pool.free.fetch_add(self.bytes, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::Account;

    #[test]
    fn only_threads_that_are_neither_at_work_nor_lent_are_lent() {
        let first = Account::new(100);
        let second = first.sibling();
        assert_eq!(first.borrow_threads(8, 1).threads(), 0);
        assert_eq!(first.borrow_threads(8, 4).threads(), 3);
        for account in [&first, &second] {
            account.lease().grow(1).unwrap();
        }
        let loan = first.borrow_threads(1, 4);
        assert_eq!((loan.threads(), second.borrow_threads(8, 4).threads()), (1, 1));
        drop(loan);
        second.end_case();
        assert_eq!(first.borrow_threads(8, 4).threads(), 3);
    }
}
