//! Searches recorded for `replay.js`, and the page that holds both: one HTML file that needs no other.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Duration;

use serde::Serialize;

use super::figure::markup_text;
use crate::budget::Limits;
use crate::engine::{Config, Technique};
use crate::format::Case;
use crate::model::{Board, Reason, Verdict};
use crate::solver::Solver;
use crate::solver::trace::{Event, Step};

/// The most cells times strides that a page holds, since it has a distance for each.
const MOST_DISTANCES: usize = 1 << 20;
/// A recording also ends once the usable cells have changed in this many places: some megabytes.
const MOST_FLIPS: usize = 1 << 20;
/// How long a search goes on past its recording, for its total, when it has no limit of its own.
const TIME_FOR_TOTAL: Duration = Duration::from_secs(2);

/// An event as the script reads it.
#[derive(Serialize)]
#[serde(untagged)]
enum Frame {
    /// A cell's index, and the indices of the cells that become ruled out, or cease to be, until it is left.
    Enter(usize, Vec<usize>),
    /// `back`, `found`, or the name of the technique that cuts.
    Word(&'static str),
}

/// The first events of one search, and how all of it ended.
#[derive(Serialize)]
pub struct Recording {
    pub config: String,
    events: Vec<Frame>,
    pub is_capped: bool,
    pub verdict: Verdict,
    reason: Reason,
    nodes: u64,
}

impl Recording {
    fn new(case: &Case, config: Config, limits: Limits, most_events: u64) -> Recording {
        let (mut solver, mut recorder) = (Solver::new(config, limits), Recorder::new(case));
        let traced = solver.trace(&case.board, &case.rule, &mut |event| {
            if recorder.frames.len() as u64 == most_events || recorder.flips > MOST_FLIPS {
                return ControlFlow::Break(());
            }
            recorder.add(event);
            ControlFlow::Continue(())
        });
        let is_capped = traced.is_none();
        let outcome = traced.unwrap_or_else(|| {
            let time = limits.time.or(limits.nodes.is_none().then_some(TIME_FOR_TOTAL));
            solver.set_limits(Limits { time, ..limits });
            solver.solve(&case.board, &case.rule)
        });
        Recording {
            config: config.to_string(),
            events: recorder.frames,
            is_capped,
            verdict: outcome.verdict(),
            reason: outcome.reason,
            nodes: solver.stats().nodes(),
        }
    }

    pub fn event_count(&self) -> usize {
        self.events.len()
    }
}

/// Keeps only the changes to the cells ruled out, so that a large board stays a small page.
struct Recorder {
    cols: usize,
    frames: Vec<Frame>,
    ruled_out: Vec<u64>,
    /// The frames that entered the nodes in hand.
    open: Vec<usize>,
    flips: usize,
}

impl Recorder {
    fn new(case: &Case) -> Recorder {
        let ruled_out = vec![0; case.board.words().len()];
        Recorder { cols: case.board.cols(), frames: Vec::new(), ruled_out, open: Vec::new(), flips: 0 }
    }

    fn add(&mut self, Event { step, cell, .. }: Event) {
        let frame = match step {
            Step::Enter(now) => {
                let mut flips = Vec::new();
                for (word, (before, &now)) in self.ruled_out.iter_mut().zip(now.unwrap_or(&[])).enumerate() {
                    while *before != now {
                        let bit = (*before ^ now).trailing_zeros() as usize;
                        *before ^= 1 << bit;
                        flips.push(word * 64 + bit);
                    }
                }
                self.flips += flips.len();
                self.open.push(self.frames.len());
                Frame::Enter(cell.row * self.cols + cell.col, flips)
            }
            Step::Back => {
                if let Some(Frame::Enter(_, flips)) = self.open.pop().map(|entry| &self.frames[entry]) {
                    flips.iter().for_each(|cell| self.ruled_out[cell / 64] ^= 1 << (cell % 64));
                }
                Frame::Word("back")
            }
            Step::Cut(technique) => Frame::Word(technique.name()),
            Step::Found => Frame::Word("found"),
        };
        self.frames.push(frame);
    }
}

/// Searches of one case. As JSON, it is the data that `mountReplay` takes.
#[derive(Serialize)]
pub struct Replay<'a> {
    title: String,
    board: &'a Board,
    strides: &'a [u32],
    length: Option<u64>,
    revisit_start: bool,
    distances: Vec<Vec<Option<u32>>>,
    sentences: BTreeMap<&'static str, &'static str>,
    pub runs: Vec<Recording>,
}

impl<'a> Replay<'a> {
    /// One search of a plain `case` for each of `configs`.
    pub fn new(
        heading: String,
        case: &'a Case,
        configs: &[Config],
        limits: Limits,
        most_events: u64,
    ) -> Result<Replay<'a>, String> {
        let Case { board, rule, .. } = case;
        let (cells, phases) = (board.cells(), rule.strides().len());
        if cells * phases > MOST_DISTANCES {
            let size = cells * phases;
            return Err(format!("a page holds at most {MOST_DISTANCES} cells times strides, not {size}"));
        }
        let map = Solver::default()
            .distances_of_search(board, rule)
            .map_err(|limit| format!("no distances: {limit}"))?;
        Ok(Replay {
            title: heading + &rule.length().map(|length| format!(", length {length}")).unwrap_or_default(),
            board,
            strides: rule.strides(),
            length: rule.length(),
            revisit_start: rule.revisit_start(),
            distances: (0..phases)
                .map(|phase| (0..cells).map(|cell| map.get(cell, phase)).collect())
                .collect(),
            sentences: Technique::CUTTING.iter().map(|one| (one.name(), one.row().sentence)).collect(),
            runs: configs.iter().map(|&config| Recording::new(case, config, limits, most_events)).collect(),
        })
    }

    pub fn page(&self) -> String {
        format!(
            include_str!("page.html"),
            title = markup_text(&self.title),
            style = include_str!("replay.css"),
            // Without `<`, no name can end the element that holds the data.
            data = serde_json::json!(self).to_string().replace('<', "\\u003c"),
            script = include_str!("replay.js")
        )
    }
}
