//! Works on a stream with several threads, and hands the results on in the stream's order.
//!
//! Workers take turns to read a batch, and claim its items one by one, so an idle worker can join
//! a batch that turns out slow. The calling thread only writes, and is never held up by a slow
//! item or by input that does not come.
//!
//! Easy items skip all that: the thread that read them does them on the spot (`take_easy`). So
//! long as there are no others, that may be the calling thread.

mod queue;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use self::queue::{Queue, lock};
use super::Failure;

/// How often results held by busy workers are collected, and the sink is ticked.
const TICK: Duration = Duration::from_millis(50);
/// How long workers get to hand in what they have after a stop.
const GRACE: Duration = Duration::from_millis(300);

/// A thread and the pages that it touches cost as much as some thousands of easy items, and many
/// runs are no longer than that. After this long the threads are worth starting.
const ALONE: Duration = Duration::from_millis(5);

/// The source of the items.
pub trait Feed: Send + 'static {
    type Item: Send + Sync + 'static;

    /// Puts the next items in the empty `batch`, or none at the end. It must not wait for input
    /// while it holds an item.
    fn fill(&mut self, batch: &mut Vec<Self::Item>) -> Result<(), Failure>;
}

/// The results of some consecutive items.
pub trait Piece: Default + Send + 'static {
    /// Roughly the bytes that it holds.
    fn weight(&self) -> usize;
}

impl<T: Send + 'static> Piece for Vec<T> {
    fn weight(&self) -> usize {
        size_of_val(self.as_slice())
    }
}

/// A piece, with the items that it covers, counted from 0.
#[derive(Default)]
pub struct Run<P> {
    pub first: u64,
    pub items: u64,
    pub piece: P,
}

/// Where a worker puts the result of the item in hand.
pub struct Outlet<'a, P> {
    index: u64,
    held: &'a Mutex<Run<P>>,
    hand_in: &'a dyn Fn(Run<P>),
}

impl<P: Piece> Outlet<'_, P> {
    /// Adds the item's result. A worker may leave this out only if the run has been stopped.
    #[inline]
    pub fn put(self, add: impl FnOnce(&mut P)) {
        let mut run = lock(self.held);
        if run.first + run.items != self.index {
            (self.hand_in)(std::mem::replace(&mut run, Run { first: self.index, ..Run::default() }));
        }
        add(&mut run.piece);
        run.items += 1;
    }
}

/// What each thread does with the items.
pub trait Worker<T, P>: Send + 'static {
    fn work(&mut self, item: &T, outlet: Outlet<P>);

    /// Puts the results of the first `items` in the empty `piece`, for as long as each takes
    /// microseconds, and returns how many it did. No other worker can help meanwhile.
    fn work_while_easy(&mut self, _items: &[T], _piece: &mut P) -> usize {
        0
    }
}

impl<T, P, W: FnMut(&T, Outlet<P>) + Send + 'static> Worker<T, P> for W {
    #[inline]
    fn work(&mut self, item: &T, outlet: Outlet<P>) {
        self(item, outlet);
    }
}

/// What the calling thread does with the results.
pub trait Sink<P> {
    fn write(&mut self, run: Run<P>) -> Result<(), Failure>;

    /// Called after writes, and every so often. False stops the run.
    fn tick(&mut self) -> Result<bool, Failure> {
        Ok(true)
    }

    /// Whether it can do without ticks while the first input is awaited.
    fn can_wait_for_input(&self) -> bool {
        false
    }
}

/// How a run ended, if not by a failure.
pub enum Ending<P> {
    Complete,
    /// The sink stopped it. These results were finished, but wait behind one that was not.
    Stopped(Vec<Run<P>>),
}

/// Runs each worker on a thread of its own. A failure of the feed, or a panic, is returned after
/// the results of all the items before it are written.
pub fn run<F: Feed, P: Piece>(
    feed: F,
    mut workers: Vec<impl Worker<F::Item, P>>,
    sink: &mut impl Sink<P>,
) -> Result<Ending<P>, Failure> {
    let (mut feed, mut items, mut done) = (Refilled { feed, left: None }, Vec::new(), 0);
    let started = Instant::now();
    while sink.can_wait_for_input() && feed.left.is_none() && started.elapsed() < ALONE {
        let filled = feed.fill(&mut items);
        if items.is_empty() {
            return filled.map(|()| Ending::Complete);
        }
        let run = take_easy(&mut workers[0], done, &items);
        items.drain(..run.items as usize);
        done += run.items;
        if run.items > 0 {
            sink.write(run)?;
        }
        if !items.is_empty() || filled.is_err() {
            feed.left = Some((std::mem::take(&mut items), filled));
        }
    }
    drop(items);

    let queue = Arc::new(Queue::new(feed, done, workers.len()));
    let _stop = StopOnDrop(&queue);
    for (seat, worker) in workers.into_iter().enumerate() {
        let queue = queue.clone();
        // Not scoped: a worker that waits for input must not keep a finished run from ending.
        let spawned = std::thread::Builder::new().spawn(move || {
            let mut in_hand = 0;
            if catch_unwind(AssertUnwindSafe(|| work(&queue, seat, worker, &mut in_hand))).is_err() {
                queue.fail_at(in_hand, format!("a panic ended the run at its case {}", in_hand + 1).into());
                queue.leave_batch(seat);
            }
        });
        spawned.map_err(|error| format!("cannot start thread {}: {error}", seat + 1))?;
    }
    supervise(&queue, sink)
}

/// Lets the workers go, even if the sink panics.
struct StopOnDrop<'a, F: Feed, P: Piece>(&'a Queue<F, P>);

impl<F: Feed, P: Piece> Drop for StopOnDrop<'_, F, P> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// A feed that first gives again what was `left` of a batch, and that fails where `feed` panics.
struct Refilled<F: Feed> {
    feed: F,
    left: Option<(Vec<F::Item>, Filled)>,
}

type Filled = Result<(), Failure>;

impl<F: Feed> Feed for Refilled<F> {
    type Item = F::Item;

    fn fill(&mut self, batch: &mut Vec<F::Item>) -> Result<(), Failure> {
        if let Some((items, filled)) = self.left.take() {
            *batch = items;
            return filled;
        }
        catch_unwind(AssertUnwindSafe(|| self.feed.fill(batch)))
            .unwrap_or_else(|_| Err("a panic ended the run while it read its cases".into()))
    }
}

/// The results of the easy items at the front of a batch that begins with item `first`.
fn take_easy<T, P: Piece>(worker: &mut impl Worker<T, P>, first: u64, items: &[T]) -> Run<P> {
    let mut piece = P::default();
    Run { first, items: worker.work_while_easy(items, &mut piece) as u64, piece }
}

fn work<F: Feed, P: Piece>(
    queue: &Queue<F, P>,
    seat: usize,
    mut worker: impl Worker<F::Item, P>,
    in_hand: &mut u64,
) {
    let mut spare = Vec::new();
    while let Some(batch) = queue.next_batch(&mut spare) {
        if !batch.is_shared() {
            *in_hand = batch.first;
            let run = take_easy(&mut worker, batch.first, &batch.items);
            batch.share_from(run.items as usize);
            queue.hand_in(run);
        }
        while !queue.is_stopped() {
            let claimed = batch.claimed.fetch_add(1, Relaxed);
            let Some(item) = batch.items.get(claimed) else { break };
            let index = batch.first + claimed as u64;
            *in_hand = index;
            worker
                .work(item, Outlet { index, held: queue.held_by(seat), hand_in: &|run| queue.hand_in(run) });
        }
        queue.leave_batch(seat);
        if let Some(batch) = Arc::into_inner(batch) {
            spare = batch.items;
            spare.clear();
        }
    }
}

fn supervise<F: Feed, P: Piece>(queue: &Queue<F, P>, sink: &mut impl Sink<P>) -> Result<Ending<P>, Failure> {
    let mut collected = Instant::now();
    loop {
        if collected.elapsed() >= TICK {
            queue.collect_held();
            collected = Instant::now();
        }
        let (ready, end) = queue.take_ready(TICK);
        ready.into_iter().try_for_each(|run| sink.write(run))?;
        let goes_on = sink.tick()?;
        if let Some(end) = end {
            return end.map(|()| Ending::Complete);
        }
        if !goes_on {
            queue.stop();
            queue.wait_for_workers(GRACE);
            queue.collect_held();
            queue.take_ready(Duration::ZERO).0.into_iter().try_for_each(|run| sink.write(run))?;
            return Ok(Ending::Stopped(queue.take_waiting()));
        }
    }
}

#[cfg(test)]
mod tests;
