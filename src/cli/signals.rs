//! SIGINT and SIGTERM, for the commands that have something to save or to clean up first.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::batch::Failure;

/// A number that becomes that of the signal, once one arrives. The process no longer dies of it.
pub fn catch() -> Result<Arc<AtomicUsize>, Failure> {
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        let registered = signal_hook::flag::register_usize(signal, caught.clone(), signal as usize);
        registered.map_err(|error| format!("cannot catch signals: {error}"))?;
    }
    Ok(caught)
}
