//! Searches recorded for `replay.js`, and the page that holds both: one HTML file that needs no other.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Duration;

use serde::Serialize;

use super::figure::markup_text;
use crate::budget::Limits;
use crate::engine::{Config, Technique};
use crate::format::Case;
use crate::model::{Board, Cell, Clues, Problem, Reason, Side, Symbols, Verdict};
use crate::solver::Solver;
use crate::solver::trace::{Event, Search, Step};

/// The most cells times strides that a page holds, since it has a distance for each.
const MOST_DISTANCES: usize = 1 << 20;
/// A recording also ends once it has this many distances and changes of usable cells: some megabytes.
const MOST_NUMBERS: usize = 2 << 20;
/// How long a search goes on past its recording, for its total, when it has no limit of its own.
const TIME_FOR_TOTAL: Duration = Duration::from_secs(2);

/// An event as the script reads it.
#[derive(Serialize)]
#[serde(untagged)]
enum Frame {
    /// A cell's index, and the indices of the cells that become ruled out, or cease to be, until it is left.
    Enter(usize, Vec<usize>),
    /// `back`, `found`, `pause`, or the name of the technique that cuts.
    Word(&'static str),
}

/// What one search is given. Free ends and loops take one after another.
#[derive(Serialize)]
struct Stage {
    start: usize,
    target: usize,
    loop_through: Option<usize>,
    /// The open cells that are not its to use.
    closed: Vec<usize>,
    length: Option<u64>,
    revisit_start: bool,
    /// For each phase and cell.
    distances: Vec<Vec<Option<u32>>>,
}

impl Stage {
    fn new(
        Search { problem: Problem { board, rule, .. }, loop_through, .. }: &Search,
        whole: &Board,
    ) -> Stage {
        let is_closed = |&index: &usize| {
            let cell = whole.cell_at(index as u32);
            whole.is_open(cell) && !board.is_open(cell)
        };
        let map = Solver::default().distances_of_search(board, rule).ok();
        let of_phase = |phase| (0..board.cells()).map(|cell| map.as_ref()?.get(cell, phase)).collect();
        Stage {
            start: board.start_index(),
            target: board.target_index(),
            loop_through: loop_through.map(|cell| index(board, cell)),
            closed: (0..whole.cells()).filter(is_closed).collect(),
            length: rule.length(),
            revisit_start: rule.revisit_start(),
            distances: (0..rule.strides().len()).map(of_phase).collect(),
        }
    }
}

fn index(board: &Board, cell: Cell) -> usize {
    cell.row * board.cols() + cell.col
}

/// The first events under one configuration, and how all of it ended.
#[derive(Serialize)]
pub struct Recording {
    pub config: String,
    /// One for each time that it enters a node of depth 0.
    stages: Vec<Stage>,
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
            if recorder.frames.len() as u64 == most_events || recorder.numbers > MOST_NUMBERS {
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
            stages: recorder.stages,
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
struct Recorder<'a> {
    board: &'a Board,
    stages: Vec<Stage>,
    frames: Vec<Frame>,
    ruled_out: Vec<u64>,
    /// The frames that entered the nodes in hand.
    open: Vec<usize>,
    numbers: usize,
}

impl Recorder<'_> {
    fn new(case: &Case) -> Recorder<'_> {
        let ruled_out = vec![0; case.board.words().len()];
        Recorder {
            board: &case.board,
            stages: Vec::new(),
            frames: Vec::new(),
            ruled_out,
            open: Vec::new(),
            numbers: 0,
        }
    }

    fn add(&mut self, event @ Event { step, cell, .. }: Event) {
        if let Some(search) = event.begins() {
            self.stages.push(Stage::new(search, self.board));
            self.numbers += self.board.cells() * search.problem.rule.strides().len();
        }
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
                self.numbers += flips.len();
                self.open.push(self.frames.len());
                Frame::Enter(index(self.board, cell), flips)
            }
            Step::Back => {
                if let Some(Frame::Enter(_, flips)) = self.open.pop().map(|entry| &self.frames[entry]) {
                    flips.iter().for_each(|cell| self.ruled_out[cell / 64] ^= 1 << (cell % 64));
                }
                Frame::Word("back")
            }
            Step::Pause => {
                self.open.clear();
                self.ruled_out.fill(0);
                Frame::Word("pause")
            }
            Step::Cut(technique) => Frame::Word(technique.name()),
            Step::Found => Frame::Word("found"),
        };
        self.frames.push(frame);
    }
}

/// Searches of one case, recorded. As JSON, it is the data for `mountReplay` in the script of its page.
#[derive(Serialize)]
pub struct Replay<'a> {
    title: String,
    board: Vec<String>,
    strides: &'a [u32],
    /// The two cells of each fence, and of each one-way side in its direction.
    fences: Vec<[usize; 2]>,
    one_way: Vec<[usize; 2]>,
    /// The text on each cell that the path must meet.
    labels: BTreeMap<usize, String>,
    sentences: BTreeMap<&'static str, &'static str>,
    pub(crate) runs: Vec<Recording>,
}

impl<'a> Replay<'a> {
    /// One recording of `case` for each of `configs`, with `auto` taken as `full`. It fails if the board
    /// is too large for a page.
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
        let Clues { fences, one_way, via, in_order, at } = rule.clues();
        let pairs = |sides: &[Side]| {
            let passages = sides.iter().filter(|side| side.is_passage_on(board));
            passages.map(|side| [side.cell(), side.beyond()].map(|cell| index(board, cell))).collect()
        };
        let via = (1..)
            .zip(via)
            .map(|(rank, &cell)| (cell, if *in_order { format!("#{rank}") } else { "•".into() }));
        let mut labels = BTreeMap::<_, String>::new();
        for (cell, text) in via.chain(at.iter().map(|&(step, cell)| (cell, format!("@{step}")))) {
            *labels.entry(index(board, cell)).or_default() += &text;
        }
        Ok(Replay {
            title: heading + &rule.length().map(|length| format!(", length {length}")).unwrap_or_default(),
            board: (0..board.rows()).map(|row| board.row_text(row, Symbols::GRID)).collect(),
            strides: rule.strides(),
            fences: pairs(fences),
            one_way: pairs(one_way),
            labels,
            sentences: Technique::CUTTING.iter().map(|one| (one.name(), one.row().sentence)).collect(),
            runs: configs.iter().map(|&config| Recording::new(case, config, limits, most_events)).collect(),
        })
    }

    /// One HTML file that plays it, and needs no other.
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
