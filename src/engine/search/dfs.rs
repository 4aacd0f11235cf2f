//! The search loop, written once for every cell set, with its stack on the heap.

use super::memo::Memo;
use super::order::{self, Moves};
use super::prune::{blocks, cells, color, distance, manhattan, parity};
use super::sets::SearchSet;
use super::state::{Node, Terrain};
use super::{Found, Goal, Query};
use crate::budget::{Lease, Meter, Stop};
use crate::engine::{Stats, Technique, Techniques};
use crate::grid::Shape;
use crate::grid::blocks::BlockFinder;
use crate::grid::distance::DistanceMap;
use crate::model::{Direction, Path, Rule};

/// A node whose moves are being tried.
#[derive(Clone, Copy)]
struct Frame<Kept> {
    usable: Kept,
    cell: u32,
    phase: u8,
    /// The move that led to the frame above.
    taken: Direction,
    untried: Moves,
    /// A path was counted below this node, so it is no failure.
    fruitful: bool,
}

/// The tables that a search reuses.
#[derive(Default)]
pub struct Workspace<C: SearchSet> {
    frames: Vec<Frame<C::Kept>>,
    distances: DistanceMap,
    blocks: BlockFinder,
    scratch: C::Scratch,
    /// Pays for the stack, on boards where that can be large.
    lease: Option<Lease>,
}

impl<C: SearchSet> Workspace<C> {
    pub fn paying_with(lease: Lease) -> Self {
        Workspace { lease: Some(lease), ..Workspace::default() }
    }
}

pub struct Search<'a, C: SearchSet> {
    terrain: Terrain<'a, C>,
    rule: &'a Rule,
    start: usize,
    goal: Goal,
    count_up_to: Option<u64>,
    on: Techniques,
    /// Whether any technique makes the usable cells fewer than the free ones.
    narrows: bool,
    /// The open cells that the path has not used.
    free: C,
    free_at_root: usize,
    /// The free cells that the rest of the path could use. Set by `narrow`.
    usable: C,
    /// The length of the path so far.
    walked: usize,
    work: &'a mut Workspace<C>,
    memo: &'a mut Memo,
    meter: &'a mut Meter,
    stats: &'a mut Stats,
}

impl<'a, C: SearchSet> Search<'a, C> {
    #[inline(always)]
    pub fn new(
        query: Query<'a>,
        (shape, strides): (&'a Shape<C>, &'a [u32]),
        work: &'a mut Workspace<C>,
        memo: &'a mut Memo,
        meter: &'a mut Meter,
        stats: &'a mut Stats,
    ) -> Result<Self, Stop> {
        let Query { board, rule, goal, count_up_to, .. } = query;
        let terrain = Terrain { shape, strides, target: board.target_index() };
        let start = board.start_index();
        let mut free = C::from_words(board.words());
        if !rule.revisit_start() {
            free.remove(start);
        }
        let mut on = query.techniques.minus(query.techniques_off());
        if on.has(Technique::Memo) && !memo.begin(free.words().len(), query.memo_entries, meter) {
            on = on.without(Technique::Memo);
        }
        work.frames.clear();
        C::prepare(&mut work.scratch, terrain.strides.len());
        if on.has(Technique::Distance) {
            free.map_distances(&terrain, start, &mut work.distances, &mut work.scratch, meter)?;
        }
        let narrows = on.has(Technique::Reach) || on.has(Technique::Deadend) || on.has(Technique::Blocks);
        let (free_at_root, usable) = (free.len(), C::default());
        Ok(Search {
            terrain,
            rule,
            start,
            goal,
            count_up_to,
            on,
            narrows,
            free,
            free_at_root,
            usable,
            walked: 0,
            work,
            memo,
            meter,
            stats,
        })
    }

    #[inline(always)]
    pub fn run(mut self, found: &mut Found) -> Result<(), Stop> {
        let (mut cell, mut phase) = (self.start, 0);
        loop {
            self.meter.spend(1)?;
            let opened = if cell == self.terrain.target {
                if self.arrive(found) {
                    return Ok(());
                }
                false
            } else {
                self.open(self.node(cell, phase))?
            };
            if !opened {
                self.take_back();
            }
            match self.next_move()? {
                Some(next) => (cell, phase) = next,
                None => return Ok(()),
            }
        }
    }

    #[inline(always)]
    fn node(&self, cell: usize, phase: usize) -> Node {
        let left = match self.goal {
            Goal::Any => 0,
            Goal::Exactly(length) | Goal::AtLeast(length) => length.saturating_sub(self.walked),
        };
        Node { cell, phase, left }
    }

    /// Notes a path that has reached the target. True if that ends the search.
    #[inline(always)]
    fn arrive(&mut self, found: &mut Found) -> bool {
        match &mut self.goal {
            Goal::Exactly(length) if *length != self.walked => return false,
            Goal::AtLeast(length) if *length > self.walked => return false,
            Goal::AtLeast(length) => *length = self.walked + self.rule.length_step(),
            Goal::Any | Goal::Exactly(_) => {}
        }
        found.count += 1;
        if let Some(enough) = self.count_up_to {
            self.work.frames.last_mut().into_iter().for_each(|frame| frame.fruitful = true);
            return found.count >= enough;
        }
        let path = path_of(&self.work.frames, self.terrain.strides, self.walked);
        self.meter.activity.best = Some(path.len());
        found.path = Some(path);
        !matches!(self.goal, Goal::AtLeast(_))
    }

    /// Tests `node`, cheapest technique first, and pushes its frame unless it is cut.
    #[inline(always)]
    fn open(&mut self, node: Node) -> Result<bool, Stop> {
        let by_region = self.on.has(Technique::Region);
        let mut cut = self.cheap_cut(node);
        if cut.is_none() && !by_region && self.remembers_failure(node) {
            cut = Some(Technique::Memo);
        }
        if cut.is_none() {
            cut = self.narrow(node)?;
        }
        if cut.is_none() && by_region && self.remembers_failure(node) {
            cut = Some(Technique::Memo);
        }
        if let Some(technique) = cut {
            self.stats.cut(technique);
            return Ok(false);
        }
        // Even plain backtracking does not walk past the length.
        if matches!(self.goal, Goal::Exactly(_)) && node.left < self.terrain.strides[node.phase] as usize {
            return Ok(false);
        }
        let usable = if self.narrows { &self.usable } else { &self.free };
        let untried = if self.on.has(Technique::Order) {
            let map = self.on.has(Technique::Distance).then_some(&self.work.distances);
            order::best_first(&self.terrain, node, usable, map)
        } else {
            order::plain(&self.terrain, node, usable)
        };
        if let Some(lease) = &mut self.work.lease {
            lease.reserve(&mut self.work.frames, 1)?;
        }
        let (cell, phase) = (node.cell as u32, node.phase as u8);
        self.work.frames.push(Frame {
            usable: usable.keep(),
            cell,
            phase,
            taken: Direction::Up,
            untried,
            fruitful: false,
        });
        Ok(true)
    }

    #[inline(always)]
    fn cheap_cut(&self, node: Node) -> Option<Technique> {
        let is_exact = matches!(self.goal, Goal::Exactly(_));
        // A step keeps the parity right or wrong, so the root decides it.
        let at_root = self.walked == 0;
        if at_root && self.on.has(Technique::Parity) && parity::cuts(&self.terrain, node) {
            Some(Technique::Parity)
        } else if self.on.has(Technique::Cells) && cells::cuts(node, self.free_at_root - self.walked) {
            Some(Technique::Cells)
        } else if self.on.has(Technique::Manhattan) && manhattan::cuts(&self.terrain, node) {
            Some(Technique::Manhattan)
        } else if self.on.has(Technique::Distance) && distance::cuts(&self.work.distances, node, is_exact) {
            Some(Technique::Distance)
        } else {
            None
        }
    }

    /// Works out the usable cells. A cut goes to the technique after which too few are left.
    #[inline(always)]
    fn narrow(&mut self, node: Node) -> Result<Option<Technique>, Stop> {
        let Search { terrain, on, usable, work, meter, .. } = self;
        let too_few = |usable: &C| on.has(Technique::Color) && color::cuts(terrain.shape, node, usable);
        if self.narrows || on.has(Technique::Color) || on.has(Technique::Memo) {
            meter.tick(self.free.words().len() - 1)?;
        }
        if !self.narrows {
            return Ok(too_few(&self.free).then_some(Technique::Color));
        }
        // What the parent could not use, its child cannot either.
        match work.frames.last().and_then(|parent| C::restore(parent.usable)) {
            Some(inherited) => *usable = inherited.intersection(&self.free),
            None => usable.clone_from(&self.free),
        }
        if on.has(Technique::Reach) && !usable.keep_reached(terrain, node, &mut work.scratch, meter)? {
            return Ok(Some(Technique::Reach));
        }
        if too_few(usable) {
            return Ok(Some(Technique::Color));
        }
        // While the position is itself free, the path may come back to it, and is not simple.
        if self.free.contains(node.cell) {
            return Ok(None);
        }
        if on.has(Technique::Deadend) {
            usable.peel(terrain, node);
            if too_few(usable) {
                return Ok(Some(Technique::Deadend));
            }
        }
        if on.has(Technique::Blocks)
            && (!blocks::narrow(terrain, node, usable, &mut work.blocks, meter)? || too_few(usable))
        {
            return Ok(Some(Technique::Blocks));
        }
        Ok(None)
    }

    #[inline(always)]
    fn remembers_failure(&mut self, node: Node) -> bool {
        self.on.has(Technique::Memo) && {
            let key = if self.keys_by_usable() { &self.usable } else { &self.free };
            let hit = self.memo.has_failed(node, key.words());
            let stats = self.stats.memo_at(self.work.frames.len());
            stats.probes += 1;
            stats.hits += u64::from(hit);
            hit
        }
    }

    #[inline(always)]
    fn keys_by_usable(&self) -> bool {
        self.narrows && self.on.has(Technique::Region)
    }

    /// Makes the next untried move, closing the frames that have none.
    #[inline(always)]
    fn next_move(&mut self) -> Result<Option<(usize, usize)>, Stop> {
        while let Some(frame) = self.work.frames.last_mut() {
            if let Some(direction) = frame.untried.pop() {
                frame.taken = direction;
                let (mut cell, phase) = (frame.cell as usize, usize::from(frame.phase));
                for _ in 0..self.terrain.strides[phase] {
                    cell = self.terrain.shape.beside(cell, direction);
                    self.free.remove(cell);
                    self.walked += 1;
                }
                return Ok(Some((cell, self.terrain.phase_after(phase))));
            }
            self.close()?;
            self.take_back();
        }
        Ok(None)
    }

    /// Pops a frame whose every move has been tried. Only here is a failure stored, so a search
    /// that is stopped stores nothing that it did not prove.
    #[inline(always)]
    fn close(&mut self) -> Result<(), Stop> {
        let Some(frame) = self.work.frames.pop() else { return Ok(()) };
        if frame.fruitful {
            self.work.frames.last_mut().into_iter().for_each(|parent| parent.fruitful = true);
        } else if self.on.has(Technique::Memo) {
            let node = self.node(frame.cell as usize, frame.phase.into());
            if self.keys_by_usable() {
                match C::restore(frame.usable) {
                    Some(usable) => self.usable = usable,
                    None if self.narrow(node)?.is_some() => return Ok(()),
                    None => {}
                }
            }
            let key = if self.keys_by_usable() { &self.usable } else { &self.free };
            let evicted = self.memo.store(node, key.words());
            let stats = self.stats.memo_at(self.work.frames.len());
            stats.stores += 1;
            stats.evictions += u64::from(evicted);
        }
        Ok(())
    }

    /// Undoes the move of the top frame.
    #[inline(always)]
    fn take_back(&mut self) {
        let Some(frame) = self.work.frames.last() else { return };
        let mut cell = frame.cell as usize;
        for _ in 0..self.terrain.strides[usize::from(frame.phase)] {
            cell = self.terrain.shape.beside(cell, frame.taken);
            self.free.insert(cell);
            self.walked -= 1;
        }
    }
}

#[inline(always)]
fn path_of<Kept>(frames: &[Frame<Kept>], strides: &[u32], length: usize) -> Path {
    let steps = frames
        .iter()
        .flat_map(|frame| std::iter::repeat_n(frame.taken, strides[usize::from(frame.phase)] as usize));
    if length <= 64 {
        Path::from_bits(length, steps.rev().fold(0, |bits, step| bits << 2 | step as u128))
    } else {
        steps.collect()
    }
}
