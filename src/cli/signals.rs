//! SIGINT, SIGTERM and SIGHUP, for the commands that have something to save or to clean up first.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::Status;
use crate::batch::Failure;

static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub struct Signals {
    /// The number of the signal that has arrived, or 0.
    pub caught: Arc<AtomicUsize>,
    pub is_catching: bool,
}

impl Default for Signals {
    fn default() -> Signals {
        Signals { caught: CAUGHT.clone(), is_catching: false }
    }
}

impl Signals {
    pub fn catch() -> Result<Signals, Failure> {
        let mut signals = Signals::default();
        signals.start_catching().map(|()| signals)
    }

    /// Until this is called, a signal simply ends the process.
    pub fn start_catching(&mut self) -> Result<(), Failure> {
        if std::mem::replace(&mut self.is_catching, true) {
            return Ok(());
        }
        let register = |&signal: &i32| {
            signal_hook::flag::register_usize(signal, self.caught.clone(), signal as usize).map(drop)
        };
        let signals = signals_to_catch();
        let registered = signals.iter().try_for_each(register).and_then(|()| start_deadline(&signals));
        registered.map_err(|error| format!("cannot catch signals: {error}").into())
    }

    pub fn status(&self) -> Option<Status> {
        Some(self.caught.load(Relaxed))
            .filter(|&signal| signal != 0)
            .map(|signal| Status::Signaled(signal as u8))
    }
}

/// Ends the process by the signal itself: a shell goes on with its loop after any exit status.
pub fn end_by(signal: i32) -> ! {
    // The first process of a container is immune to its own signals.
    if cfg!(unix) && std::process::id() != 1 {
        _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(128 + signal)
}

/// Those that the process was not told to ignore, as `nohup` and a script's `&` do.
fn signals_to_catch() -> Vec<i32> {
    #[cfg(unix)]
    if let Ok(status) = std::fs::read_to_string("/proc/self/status")
        && let Some(mask) = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))
        && let Ok(ignored) = u128::from_str_radix(mask.trim(), 16)
    {
        let signals = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
        return signals.into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0).collect();
    }
    // Where the system does not say, catching SIGHUP could undo `nohup`.
    vec![SIGINT, SIGTERM]
}

/// Ends the process soon after a signal even if it is stuck, as in a write to a full pipe.
#[cfg(unix)]
fn start_deadline(signals: &[i32]) -> std::io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new(signals)?;
    let wait = move || {
        if let Some(signal) = signals.forever().next() {
            std::thread::sleep(std::time::Duration::from_millis(850));
            end_by(signal);
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

#[cfg(not(unix))]
fn start_deadline(_: &[i32]) -> std::io::Result<()> {
    Ok(())
}
