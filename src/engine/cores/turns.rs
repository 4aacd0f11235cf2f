//! The cores as an engine: pass after pass of windows over the board, and then the board whole.

use std::mem::take;

use super::Area;
use super::clauses::{Clauses, taken};
use super::log::{Log, SharedLog};
use super::steps::Steps;
use super::window::{Reply, Window};
use super::wishes::Wishes;
use crate::budget::{Meter, Stop};
use crate::engine::{Engine, Entry, Goal, Job, Standing, Turn};
use crate::grid::bound::Costs;
use crate::grid::field::{Ways, each_way, way};
use crate::grid::reduction::Reduction;
use crate::model::evidence::{self, Prices};
use crate::model::{Cell, Features, Problem, Reason, Rule};

/// Past these, the clauses are too many for a pass to end in useful time.
const MOST_CELLS: usize = 1 << 17;
const LONGEST_PERIOD: u64 = 16;
/// A shorter turn would go on building one window.
const LEAST_TURN: u64 = 8192;
const FIRST_SIDE: usize = 6;
const FIRST_CONFLICTS: u64 = 500;
/// A window has the clauses of this many cells round those of its wishes.
const RIM: usize = 2;

pub const ENGINE: Entry = Entry { honors: Features::FENCES.and(Features::VIA).and(Features::PATTERN), start };

fn start(job: &Job) -> Option<Box<dyn Engine>> {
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

pub struct Passes {
    steps: Option<Steps>,
    wishes: Wishes,
    /// The bound that the cores so far leave.
    pub longest: usize,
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
    pub fn new(
        problem: &Problem,
        Reduction { chain, bound, .. }: &Reduction,
        meter: &mut Meter,
    ) -> Result<Passes, Stop> {
        let field = &chain.field;
        let steps = (!problem.is_unit()).then(|| Steps::new(problem, field, meter)).transpose()?;
        let wishes = Wishes::new(Clauses { chain, steps: steps.as_ref() }, Costs::Waste(bound), meter)?;
        let places = field.cells().map(|cell| Area::at(field.place(cell)));
        let board = places.reduce(Area::joined).unwrap_or(Area::at(Cell::new(0, 0)));
        let (side, conflicts) = (FIRST_SIDE, FIRST_CONFLICTS);
        let mut passes = Passes {
            steps,
            wishes,
            longest: bound.longest(),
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
    fn run(&mut self, reduction: &Reduction, standing: &mut Standing, meter: &mut Meter) -> Result<(), Stop> {
        while !standing.is_settled() {
            let asked = self.ask(reduction, meter);
            standing.cap(self.longest, Reason::Cores);
            if let Some(edges) = asked? {
                let field = &reduction.chain.field;
                let route: Vec<u32> = field.follow(&edges, field.start).collect();
                standing.offer(field.path(&route), Reason::Cores);
                break;
            }
        }
        Ok(())
    }

    /// Asks the next window for a core. Gives the edges of a longest path once the whole board has none.
    pub fn ask(
        &mut self,
        Reduction { chain, bound, .. }: &Reduction,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Ways>>, Stop> {
        meter.activity.engine = "cores";
        let field = &chain.field;
        let Some(&area) = self.areas.last() else {
            // Where these windows are already hard, larger ones would only be harder.
            if 4 * self.given_up > self.windows {
                self.conflicts *= 3
            } else {
                self.side += self.side / 3
            }
            self.plan_pass();
            return Ok(None);
        };
        let window = match &mut self.window {
            Some(window) => window,
            unset => {
                let clauses = Clauses { chain, steps: self.steps.as_ref() };
                let mut window = Window::new(clauses, area.widened(RIM), self.wishes.log.clone(), meter)?;
                self.wishes.furnish(&mut window, area.widened(RIM));
                unset.insert(window)
            }
        };
        let is_whole = self.windows == 1;
        let conflicts = if is_whole { u64::MAX } else { self.conflicts };
        match window.ask(&self.wishes.within(area, field), conflicts, meter)? {
            Reply::Core(mut core) => {
                let shrunk = window.shrink(&mut core, meter);
                self.wishes.pay(&mut core, field, window)?;
                self.longest =
                    if core.is_empty() { 0 } else { Costs::Waste(bound).length_at(self.wishes.paid) };
                shrunk?;
            }
            Reply::Model if is_whole => {
                let is_taken = |cell| {
                    each_way(field.links[cell])
                        .filter(|&side| window.holds(taken(field, cell, side)))
                        .map(way)
                        .sum()
                };
                return Ok(Some((0..field.size()).map(is_taken).collect()));
            }
            reply => {
                self.given_up += usize::from(matches!(reply, Reply::GaveUp));
                self.wishes.log.iter().for_each(|log| log.borrow_mut().end_window());
                (_, self.window) = (self.areas.pop(), None);
            }
        }
        Ok(None)
    }
}

/// The same passes, with their reasoning taken down.
pub struct Prover {
    passes: Passes,
    log: SharedLog,
}

impl Prover {
    /// `None` if the board is too large. A pattern that is too long is taken as single steps.
    pub fn new(problem: &Problem, reduction: &Reduction, meter: &mut Meter) -> Result<Option<Prover>, Stop> {
        if reduction.chain.field.size() > MOST_CELLS {
            return Ok(None);
        }
        let relaxed =
            (problem.rule.period() > LONGEST_PERIOD).then(|| Problem::new(&problem.board, &Rule::default()));
        let mut passes = Passes::new(relaxed.as_ref().unwrap_or(problem), reduction, meter)?;
        let clauses = Clauses { chain: &reduction.chain, steps: passes.steps.as_ref() };
        let log = SharedLog::new(Log::new(clauses, problem.board.cols(), meter.lease_for_proof()).into());
        passes.wishes.log = Some(log.clone());
        Ok(Some(Prover { passes, log }))
    }

    /// Lowers the bound below `length`, which must not be 0. False if a model is that long.
    pub fn run(&mut self, reduction: &Reduction, length: u64, meter: &mut Meter) -> Result<bool, Stop> {
        while self.passes.longest as u64 >= length {
            if self.passes.ask(reduction, meter)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn finish(&mut self, prices: Prices) -> evidence::Cores {
        let log = &mut *self.log.borrow_mut();
        evidence::Cores {
            prices,
            cores: take(&mut log.cores),
            longest: self.passes.longest,
            inferences: take(&mut log.inferences),
        }
    }
}
