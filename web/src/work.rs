//! A solver that tells the page how far it has come. A worker that is solving hears no messages, so the
//! page stops it by ending it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use exactpath::{Config, Limits, Progress, Solver};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// What a phone can spare, though two workers may each take it.
const MEMORY: usize = 512 << 20;
const MILLIS_BETWEEN_REPORTS: u128 = 200;

#[wasm_bindgen]
extern "C" {
    /// The worker's global function, which posts JSON to the page.
    fn report(json: &str);
}

/// Shows a result that a later one will replace.
pub fn report_early(value: &Value) {
    report(&json!({ "value": value }).to_string());
}

pub fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.memory = MEMORY;
    limits
}

pub fn solver() -> Solver {
    let solver = Solver::new(Config::default(), limits());
    let (handle, reported) = (solver.handle(), AtomicU64::new(0));
    solver.stop_if(move || {
        if let Some(Progress { elapsed, engine, nodes, .. }) = handle.progress() {
            let period = (elapsed.as_millis() / MILLIS_BETWEEN_REPORTS) as u64;
            if reported.swap(period, Relaxed) < period {
                report(&json!({ "progress": { "engine": engine, "nodes": nodes } }).to_string());
            }
        }
        false
    })
}
