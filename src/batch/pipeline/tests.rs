use std::ops::Range;
use std::sync::atomic::AtomicU64;

use super::*;

/// Feeds a range a hundred at a time, then fails if told to.
struct Numbers(Range<u64>, bool);

impl Feed for Numbers {
    type Item = u64;

    fn fill(&mut self, batch: &mut Vec<u64>) -> Result<(), Failure> {
        batch.extend(self.0.by_ref().take(100));
        if batch.is_empty() && self.1 { Err("bad item".into()) } else { Ok(()) }
    }
}

impl<T> Sink<Vec<T>> for Vec<T> {
    fn write(&mut self, run: Run<Vec<T>>) -> Result<(), Failure> {
        self.extend(run.piece);
        Ok(())
    }
}

#[test]
fn results_come_in_order_and_before_a_failure_of_the_feed() {
    let echo = |&item: &u64, outlet: Outlet<Vec<u64>>| {
        if item % 1000 == 3 {
            std::thread::sleep(Duration::from_millis(30));
        }
        outlet.put(|piece| piece.push(item));
    };
    let mut written = Vec::new();
    let ending = run(Numbers(0..5050, true), vec![echo; 4], &mut written);
    assert!(matches!(ending, Err(Failure::Message(message)) if message == "bad item"));
    assert_eq!(written, (0..5050).collect::<Vec<u64>>());
}

/// Echoes items with its name. Those that end in 50 to 99 are slow.
struct HalfEasy(u8);

impl Worker<u64, Vec<(u64, u8)>> for HalfEasy {
    fn work(&mut self, &item: &u64, outlet: Outlet<Vec<(u64, u8)>>) {
        assert!(item % 100 >= 50);
        std::thread::sleep(Duration::from_millis(5));
        outlet.put(|piece| piece.push((item, self.0)));
    }

    fn work_while_easy(&mut self, items: &[u64], piece: &mut Vec<(u64, u8)>) -> usize {
        // Long enough for the other worker to want to join.
        std::thread::sleep(Duration::from_millis(30));
        piece.extend(items[..50].iter().map(|&item| (item, self.0)));
        50
    }
}

#[test]
fn a_batch_is_shared_from_its_first_hard_item() {
    let mut written = Vec::new();
    run(Numbers(0..100, false), vec![HalfEasy(0), HalfEasy(1)], &mut written).unwrap();
    assert!(written.iter().map(|&(item, _)| item).eq(0..100));
    assert!(written[50..].iter().any(|&(_, worker)| worker != written[0].1));
}

#[test]
fn behind_a_slow_item_others_go_on_up_to_the_window() {
    let (done, done_behind) = (Arc::new(AtomicU64::new(0)), Arc::new(AtomicU64::new(0)));
    let report = done_behind.clone();
    let worker = move |&item: &u64, outlet: Outlet<Vec<[u8; 4096]>>| {
        // The first item lasts until the other worker has come to a halt.
        if item == 0 {
            while done.load(Relaxed) < 1900 || report.swap(done.load(Relaxed), Relaxed) != done.load(Relaxed)
            {
                std::thread::sleep(Duration::from_millis(100));
            }
        }
        done.fetch_add(1, Relaxed);
        outlet.put(|piece| piece.push([0; 4096]));
    };
    let mut written = Vec::new();
    run(Numbers(0..6000, false), vec![worker; 2], &mut written).unwrap();
    assert_eq!(written.len(), 6000);
    // The window holds 2,048 of these results.
    assert!((1900..2400).contains(&done_behind.load(Relaxed)), "{done_behind:?}");
}

#[test]
fn a_panic_ends_the_run_after_the_results_before_it() {
    let worker = |&item: &u64, outlet: Outlet<Vec<u64>>| {
        assert_ne!(item, 150);
        std::thread::sleep(Duration::from_millis(if item == 3 { 100 } else { 0 }));
        outlet.put(|piece| piece.push(item));
    };
    for workers in [1, 3] {
        let mut written = Vec::new();
        assert!(run(Numbers(0..500, false), vec![worker; workers], &mut written).is_err());
        assert_eq!(written, (0..150).collect::<Vec<u64>>());
    }
}
