//! Times that a busy machine does not lengthen.

use std::time::{Duration, Instant};

/// The CPU time of this thread so far.
#[cfg(unix)]
pub fn cpu_time() -> Duration {
    use rustix::time::{ClockId, clock_gettime};
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

#[cfg(not(unix))]
pub fn cpu_time() -> Duration {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed()
}

/// What `work` returns, and the nanoseconds for which it had the processor.
///
/// Reading the CPU clock takes a microsecond, which is more than an easy case. So the wall clock
/// runs inside it, and is the one that counts unless the thread had to wait.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let (cpu, wall) = (cpu_time(), Instant::now());
    let result = work();
    (result, wall.elapsed().min(cpu_time() - cpu).as_nanos() as u64)
}

#[test]
#[cfg(unix)]
fn time_off_the_processor_does_not_count() {
    let ((), nanos) = timed(|| std::thread::sleep(Duration::from_millis(200)));
    assert!((1..100_000_000).contains(&nanos), "{nanos}");
}
