//! The cores as an engine: pass after pass of windows over the board, and then the board whole.

use super::Area;
use super::clauses::{Clauses, taken};
use super::steps::Steps;
use super::window::{Reply, Window};
use super::wishes::Wishes;
use crate::budget::{Meter, Stop};
use crate::engine::{Engine, Goal, Job, Standing, Turn};
use crate::grid::bound::Costs;
use crate::grid::field::{each_way, way};
use crate::grid::reduction::Reduction;
use crate::model::{Cell, Problem, Reason};

/// Past these, the clauses are too many for a pass to end in useful time.
const MOST_CELLS: usize = 1 << 17;
const LONGEST_PERIOD: u64 = 16;
/// A shorter turn would go on building one window.
const LEAST_TURN: u64 = 8192;
const FIRST_SIDE: usize = 6;
const FIRST_CONFLICTS: u64 = 500;
/// A window has the clauses of this many cells round those of its wishes.
const RIM: usize = 2;

pub fn start(job: &Job) -> Option<Box<dyn Engine>> {
    let has_length = matches!(job.standing.goal, Goal::Exactly(_) | Goal::Longest);
    let fits = job.reduction?.chain.field.size() <= MOST_CELLS && job.problem.rule.period() <= LONGEST_PERIOD;
    (has_length && fits).then(|| Box::new(Cores(None)) as _)
}

struct Cores(Option<Passes>);

impl Engine for Cores {
    fn turn(&mut self, job: &mut Job) -> Result<Turn, Stop> {
        let Some(reduction) = job.reduction.filter(|_| job.nodes >= LEAST_TURN) else {
            return Ok(Turn::Paused);
        };
        let passes = match &mut self.0 {
            Some(passes) => passes,
            unset => unset.insert(Passes::new(job.problem, reduction, job.meter)?),
        };
        // One of its nodes takes as long as eight states of a sweep.
        let nodes = job.nodes / if job.standing.has_favorite { 8 } else { 4 };
        let ended = job.meter.turn(nodes, |meter| passes.run(reduction, job.standing, meter))?;
        Ok(if ended.is_some() { Turn::Retired } else { Turn::Paused })
    }
}

struct Passes {
    steps: Option<Steps>,
    wishes: Wishes,
    board: Area,
    side: usize,
    /// What a window gets for each core.
    conflicts: u64,
    /// The windows that this pass has still to clear, from the last, and the solver of that one.
    areas: Vec<Area>,
    window: Option<Window>,
    /// The windows of this pass, and how many of them were given up.
    windows: usize,
    given_up: usize,
}

impl Passes {
    fn new(
        problem: &Problem,
        Reduction { chain, bound, .. }: &Reduction,
        meter: &mut Meter,
    ) -> Result<Passes, Stop> {
        let field = &chain.field;
        let steps = (!problem.is_unit()).then(|| Steps::new(problem, field, meter)).transpose()?;
        let wishes = Wishes::new(Clauses { chain, steps: steps.as_ref() }, Costs::Waste(bound), meter)?;
        let board = field
            .cells()
            .map(|cell| Area::at(field.place(cell)))
            .fold(Area::at(field.place(field.start)), Area::joined);
        let (side, conflicts) = (FIRST_SIDE, FIRST_CONFLICTS);
        let mut passes = Passes {
            steps,
            wishes,
            board,
            side,
            conflicts,
            areas: Vec::new(),
            window: None,
            windows: 0,
            given_up: 0,
        };
        passes.plan_pass();
        Ok(passes)
    }

    /// Windows that overlap by half, as many as cover the board.
    fn plan_pass(&mut self) {
        let (Area { low, high }, side) = (self.board, self.side);
        let firsts = |low: usize, high: usize| {
            let room = (high + 1 - low).saturating_sub(side);
            let gaps = room.div_ceil(side / 2);
            (0..=gaps).map(move |gap| low + room * gap / gaps.max(1))
        };
        let corners = firsts(low.row, high.row)
            .flat_map(|row| firsts(low.col, high.col).map(move |col| Cell::new(row, col)));
        self.areas = corners
            .map(|low| Area { low, high: Cell::new(low.row + side - 1, low.col + side - 1) })
            .collect();
        (self.windows, self.given_up) = (self.areas.len(), 0);
    }

    /// Runs until the goal is settled, or the longest path is known.
    fn run(
        &mut self,
        Reduction { chain, bound, .. }: &Reduction,
        standing: &mut Standing,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        meter.activity.engine = "cores";
        let field = &chain.field;
        while !standing.is_settled() {
            let Some(&area) = self.areas.last() else {
                // Where these windows are already hard, larger ones would only be harder.
                if 4 * self.given_up > self.windows {
                    self.conflicts *= 3
                } else {
                    self.side += self.side / 3
                }
                self.plan_pass();
                continue;
            };
            let window = match &mut self.window {
                Some(window) => window,
                unset => {
                    let mut window =
                        Window::new(Clauses { chain, steps: self.steps.as_ref() }, area.widened(RIM), meter)?;
                    self.wishes.furnish(&mut window, area.widened(RIM));
                    unset.insert(window)
                }
            };
            let is_whole = self.windows == 1;
            match window.ask(
                &self.wishes.within(area, field),
                if is_whole { u64::MAX } else { self.conflicts },
                meter,
            )? {
                Reply::Core(mut core) => {
                    let shrunk = window.shrink(&mut core, meter);
                    self.wishes.pay(&mut core, field, window)?;
                    let longest = Costs::Waste(bound).length_at(self.wishes.paid);
                    standing.cap(if core.is_empty() { 0 } else { longest }, Reason::Cores);
                    shrunk?;
                }
                Reply::Model if is_whole => {
                    let is_taken = |cell| {
                        each_way(field.links[cell])
                            .filter(|&side| window.holds(taken(field, cell, side)))
                            .map(way)
                            .sum()
                    };
                    let edges: Vec<u8> = (0..field.size()).map(is_taken).collect();
                    let route: Vec<u32> = field.follow(&edges, field.start).collect();
                    standing.offer(field.path(&route), Reason::Cores);
                    break;
                }
                reply => {
                    self.given_up += usize::from(matches!(reply, Reply::GaveUp));
                    (_, self.window) = (self.areas.pop(), None);
                }
            }
        }
        Ok(())
    }
}
