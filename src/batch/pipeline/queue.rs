//! The state that the workers and the writer share.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Failure, Feed, Piece, Run};

/// The reorder window: no more is read while results of this many bytes wait to be written.
const WINDOW_BYTES: usize = 8 << 20;
/// What a waiting run costs beside its piece.
const RUN_OVERHEAD: usize = 512;
/// Sharing a batch costs more than reading one, so a worker joins only a batch this old...
const SLOW: Duration = Duration::from_millis(25);
/// ...or this old, when there is nothing to read.
const SLOW_WHEN_IDLE: Duration = Duration::from_millis(1);

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps what one thread writes for every item off the cache lines of the others.
#[derive(Default)]
#[repr(align(128))]
struct Apart<T>(T);

#[repr(align(128))]
pub struct Batch<T> {
    pub first: u64,
    pub items: Vec<T>,
    pub claimed: AtomicUsize,
    /// Until this is set, the batch is its reader's alone.
    is_shared: AtomicBool,
    read_at: Instant,
}

impl<T> Batch<T> {
    pub fn is_shared(&self) -> bool {
        self.is_shared.load(Acquire)
    }

    /// Lets any worker claim the items after the first `done`.
    pub fn share_from(&self, done: usize) {
        self.claimed.store(done, Relaxed);
        self.is_shared.store(true, Release);
    }
}

struct State<F: Feed, P> {
    /// `None` while a worker reads, and after the end.
    feed: Option<F>,
    end: Option<Result<(), Failure>>,
    items_read: u64,
    items_written: u64,
    /// The first item whose worker panicked. No result from it on is written.
    failed_at: u64,
    /// Batches that may have unclaimed items, oldest first.
    open: Vec<Arc<Batch<F::Item>>>,
    busy_workers: usize,
    waiting: BTreeMap<u64, Run<P>>,
    waiting_bytes: usize,
}

impl<F: Feed, P> State<F, P> {
    fn has_news(&self) -> bool {
        self.waiting.contains_key(&self.items_written) || self.is_over()
    }

    fn is_over(&self) -> bool {
        self.end.is_some() && self.items_written >= self.items_read.min(self.failed_at)
    }

    fn drop_claimed_batches(&mut self) {
        self.open.retain(|batch| batch.claimed.load(Relaxed) < batch.items.len());
    }
}

pub struct Queue<F: Feed, P> {
    state: Mutex<State<F, P>>,
    for_workers: Condvar,
    for_writer: Condvar,
    /// Each worker's latest results. One of these is locked before `state`, never after.
    held: Vec<Apart<Mutex<Run<P>>>>,
    stopped: Apart<AtomicBool>,
}

impl<F: Feed, P: Piece> Queue<F, P> {
    /// `done` items have been taken from `feed` and written already.
    pub fn new(feed: F, done: u64, workers: usize) -> Self {
        let state = State {
            feed: Some(feed),
            end: None,
            items_read: done,
            items_written: done,
            failed_at: u64::MAX,
            open: Vec::new(),
            busy_workers: 0,
            waiting: BTreeMap::new(),
            waiting_bytes: 0,
        };
        Queue {
            state: Mutex::new(state),
            for_workers: Condvar::new(),
            for_writer: Condvar::new(),
            held: (0..workers).map(|_| Apart::default()).collect(),
            stopped: Apart::default(),
        }
    }

    /// A batch to work on, read into `spare` if it is a new one. `None` when no work is left.
    pub fn next_batch(&self, spare: &mut Vec<F::Item>) -> Option<Arc<Batch<F::Item>>> {
        let mut state = lock(&self.state);
        while !self.is_stopped() {
            state.drop_claimed_batches();
            let may_read = state.feed.is_some() && state.waiting_bytes < WINDOW_BYTES;
            let slow = if may_read { SLOW } else { SLOW_WHEN_IDLE };
            let needs_help = |batch: &&Arc<Batch<_>>| batch.is_shared() && batch.read_at.elapsed() >= slow;
            if let Some(batch) = state.open.first().filter(needs_help).cloned() {
                state.busy_workers += 1;
                return Some(batch);
            }
            if let Some(mut feed) = state.feed.take_if(|_| may_read) {
                drop(state);
                let filled = feed.fill(spare);
                state = lock(&self.state);
                self.for_workers.notify_all();
                if filled.is_err() || spare.is_empty() {
                    state.end.get_or_insert(filled);
                    self.for_writer.notify_one();
                } else {
                    state.feed = Some(feed);
                }
                if !spare.is_empty() {
                    let (first, items) = (state.items_read, std::mem::take(spare));
                    state.items_read += items.len() as u64;
                    let batch = Arc::new(Batch {
                        first,
                        items,
                        claimed: AtomicUsize::new(0),
                        is_shared: AtomicBool::new(false),
                        read_at: Instant::now(),
                    });
                    state.open.push(batch.clone());
                    state.busy_workers += 1;
                    return Some(batch);
                }
            } else if !state.open.is_empty() {
                state = self
                    .for_workers
                    .wait_timeout(state, SLOW_WHEN_IDLE)
                    .unwrap_or_else(PoisonError::into_inner)
                    .0;
            } else if state.end.is_none() {
                state = self.for_workers.wait(state).unwrap_or_else(PoisonError::into_inner);
            } else {
                break;
            }
        }
        None
    }

    #[inline]
    pub fn held_by(&self, seat: usize) -> &Mutex<Run<P>> {
        &self.held[seat].0
    }

    pub fn hand_in(&self, run: Run<P>) {
        if run.items > 0 {
            let mut state = lock(&self.state);
            state.waiting_bytes += run.piece.weight() + RUN_OVERHEAD;
            state.waiting.insert(run.first, run);
        }
    }

    pub fn leave_batch(&self, seat: usize) {
        self.hand_in(std::mem::take(&mut lock(self.held_by(seat))));
        let mut state = lock(&self.state);
        state.busy_workers -= 1;
        state.drop_claimed_batches();
        if state.has_news() || self.is_stopped() {
            drop(state);
            self.for_writer.notify_one();
        }
    }

    /// Takes the results that workers hold while they are busy with later items.
    pub fn collect_held(&self) {
        self.held.iter().for_each(|held| self.hand_in(std::mem::take(&mut lock(&held.0))));
    }

    /// Waits up to `patience` for results that are next in order. Also returns how the feed ended,
    /// once no result is left to come.
    pub fn take_ready(&self, patience: Duration) -> (Vec<Run<P>>, Option<Result<(), Failure>>) {
        let waited =
            self.for_writer.wait_timeout_while(lock(&self.state), patience, |state| !state.has_news());
        let state = &mut *waited.unwrap_or_else(PoisonError::into_inner).0;
        let mut ready = Vec::new();
        while let Some(run) = state.waiting.remove(&state.items_written) {
            state.items_written += run.items;
            state.waiting_bytes -= run.piece.weight() + RUN_OVERHEAD;
            ready.push(run);
        }
        self.for_workers.notify_all();
        (ready, state.is_over().then(|| state.end.replace(Ok(()))).flatten())
    }

    pub fn take_waiting(&self) -> Vec<Run<P>> {
        std::mem::take(&mut lock(&self.state).waiting).into_values().collect()
    }

    pub fn wait_for_workers(&self, patience: Duration) {
        drop(self.for_writer.wait_timeout_while(lock(&self.state), patience, |state| state.busy_workers > 0));
    }

    /// Ends the run with `failure` once the results before item `index` are written.
    pub fn fail_at(&self, index: u64, failure: Failure) {
        let mut state = lock(&self.state);
        if index < state.failed_at {
            (state.failed_at, state.end) = (index, Some(Err(failure)));
        }
    }

    pub fn stop(&self) {
        self.stopped.0.store(true, Relaxed);
        // Taking the lock means that no worker is between its test of the flag and its wait.
        drop(lock(&self.state));
        self.for_workers.notify_all();
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stopped.0.load(Relaxed)
    }
}
