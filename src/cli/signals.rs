//! SIGINT and SIGTERM, for the commands that have something to save or to clean up first.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::Status;
use crate::batch::Failure;

/// The number of the signal that has arrived, or 0.
#[derive(Default)]
pub struct Signals {
    pub caught: Arc<AtomicUsize>,
    is_catching: bool,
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
        let register = |signal: i32| {
            signal_hook::flag::register_usize(signal, self.caught.clone(), signal as usize).map(drop)
        };
        let registered = [SIGINT, SIGTERM].into_iter().try_for_each(register).and_then(|()| start_deadline());
        registered.map_err(|error| format!("cannot catch signals: {error}").into())
    }

    pub fn status(&self) -> Option<Status> {
        Some(self.caught.load(Relaxed))
            .filter(|&signal| signal != 0)
            .map(|signal| Status::Signaled(signal as u8))
    }
}

/// Ends the process soon after a signal even if it is stuck, as in a write to a full pipe.
fn start_deadline() -> std::io::Result<()> {
    #[cfg(unix)]
    {
        let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
        std::thread::Builder::new().spawn(move || {
            if let Some(signal) = signals.forever().next() {
                std::thread::sleep(std::time::Duration::from_millis(850));
                std::process::exit(128 + signal);
            }
        })?;
    }
    Ok(())
}
