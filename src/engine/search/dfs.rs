//! The search loop, written once for every cell set, with its stack on the heap.

use super::memo::Memo;
use super::observer::{Node, Observer};
use super::sets::SearchSet;
use super::state::{State, Tables, Terrain, Tip};
use super::technique::order::{self, Moves};
use super::technique::{Role, Technique, first_cut};
use super::{Found, Query, Sought};
use crate::budget::{Lease, Meter, Stop};
use crate::engine::Stats;
use crate::grid::Shape;
use crate::model::{Direction, Path};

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
    tables: Tables<C>,
    /// Pays for the stack, on boards where that can be large.
    lease: Option<Lease>,
}

impl<C: SearchSet> Workspace<C> {
    pub fn paying_with(lease: Lease) -> Self {
        Workspace { lease: Some(lease), ..Workspace::default() }
    }
}

/// Where a search's work is counted and seen, and its paths go.
pub struct Ledger<'a, O: ?Sized> {
    pub found: &'a mut Found,
    pub meter: &'a mut Meter,
    pub stats: &'a mut Stats,
    pub observer: &'a mut O,
}

pub struct Search<'a, C: SearchSet, O: ?Sized> {
    query: Query<'a>,
    state: State<'a, C>,
    frames: &'a mut Vec<Frame<C::Kept>>,
    lease: &'a mut Option<Lease>,
    found: &'a mut Found,
    observer: &'a mut O,
}

impl<'a, C: SearchSet, O: Observer + ?Sized> Search<'a, C, O> {
    /// `strides` are those of the query, given apart so that they can be a constant.
    #[inline(always)]
    pub fn run(
        query: Query,
        strides: &[u32],
        Workspace { frames, tables, lease }: &mut Workspace<C>,
        memo: &mut Memo,
        Ledger { found, meter, stats, observer }: Ledger<O>,
    ) -> Result<(), Stop> {
        let (board, start) = (query.board, query.board.start_index());
        let shape = &Shape::of(board).fenced(query.fences);
        let terrain = Terrain { shape, strides, target: board.target_index() };
        let mut free = C::from_words(board.words());
        if !query.rule.revisit_start() {
            free.remove(start);
        }
        let mut on = query.techniques.minus(query.techniques_off());
        if on.has(Technique::Memo) && !memo.begin(free.words().len(), query.memo_entries, meter) {
            on = on.without(Technique::Memo);
        }
        frames.clear();
        C::prepare(&mut tables.scratch, strides.len());
        if on.has(Technique::Distance) {
            free.map_distances(&terrain, start, &mut tables.distances, &mut tables.scratch, meter)?;
        }
        let (is_exact, free_at_root) = (matches!(query.sought, Sought::Exactly(_)), free.len());
        let usable = C::default();
        let state = State {
            terrain,
            on,
            is_exact,
            free,
            free_at_root,
            usable,
            walked: 0,
            tables,
            memo,
            meter,
            stats,
        };
        Search { query, state, frames, lease, found, observer }.walk(start, query.first_phase)
    }

    #[inline(always)]
    fn walk(mut self, mut cell: usize, mut phase: usize) -> Result<(), Stop> {
        loop {
            self.state.meter.spend(1)?;
            let tip = self.tip(cell, phase);
            self.show(tip, O::entered);
            if cell == self.state.terrain.target {
                if self.arrive(tip) {
                    return Ok(());
                }
                self.take_back(tip);
            } else if !self.open(tip)? {
                self.take_back(tip);
            }
            match self.next_move()? {
                Some(next) => (cell, phase) = next,
                None => return Ok(()),
            }
        }
    }

    #[inline(always)]
    fn tip(&self, cell: usize, phase: usize) -> Tip {
        let left = match self.query.sought {
            Sought::Any => 0,
            Sought::Exactly(length) | Sought::AtLeast(length) => length.saturating_sub(self.state.walked),
        };
        Tip { cell, phase, left, depth: self.frames.len() }
    }

    #[inline(always)]
    fn show<T>(&mut self, tip: Tip, event: impl FnOnce(&mut O, &Node) -> T) -> T {
        let (Tip { cell, phase, depth, left }, Query { board, rule, .. }) = (tip, self.query);
        let (left, free) = (self.state.is_exact.then_some(left), self.state.free.words());
        event(self.observer, &Node { board, rule, cell, phase, depth, left, free })
    }

    /// Notes a path that has reached the target. True if that ends the search.
    #[inline(always)]
    fn arrive(&mut self, tip: Tip) -> bool {
        let walked = self.state.walked;
        match &mut self.query.sought {
            Sought::Exactly(length) if *length != walked => return false,
            Sought::AtLeast(length) if *length > walked => return false,
            Sought::AtLeast(length) => *length = walked + self.query.rule.length_step(),
            Sought::Any | Sought::Exactly(_) => {}
        }
        self.show(tip, O::found);
        self.found.count += 1;
        if let Some(enough) = self.query.count_up_to {
            self.frames.last_mut().into_iter().for_each(|frame| frame.fruitful = true);
            return self.found.count >= enough;
        }
        self.state.meter.activity.best = Some(walked);
        self.found.path = Some(path_of(self.frames, self.state.terrain.strides, walked));
        !matches!(self.query.sought, Sought::AtLeast(_))
    }

    /// Tests a node, cheapest technique first, and pushes its frame unless it is cut.
    #[inline(always)]
    fn open(&mut self, tip: Tip) -> Result<bool, Stop> {
        let mut cut = first_cut(&mut self.state, tip, [Role::Glances; 2])?;
        if cut.is_none() {
            cut = self.narrow(tip)?;
        }
        if cut.is_none() {
            cut = first_cut(&mut self.state, tip, [Role::Recalls; 2])?.and(Some(Technique::Memo));
        }
        if let Some(technique) = cut {
            self.state.stats.cut(technique);
            self.show(tip, |observer, node| observer.cut(node, technique));
            return Ok(false);
        }
        // Even plain backtracking does not walk past the length.
        if self.state.is_exact && tip.left < self.state.terrain.strides[tip.phase] as usize
            || self.show(tip, O::cuts)
        {
            return Ok(false);
        }
        let (State { terrain, on, tables, .. }, usable) = (&self.state, self.state.usable());
        let untried = if on.has(Technique::Order) {
            order::best_first(terrain, tip, usable, on.has(Technique::Distance).then_some(&tables.distances))
        } else {
            order::plain(terrain, tip, usable)
        };
        if let Some(lease) = self.lease {
            lease.reserve(self.frames, 1)?;
        }
        let (usable, cell, phase) = (usable.keep(), tip.cell as u32, tip.phase as u8);
        self.frames.push(Frame { usable, cell, phase, taken: Direction::Up, untried, fruitful: false });
        Ok(true)
    }

    /// Works out the usable cells. A cut goes to the technique after which too few are left.
    #[inline(always)]
    fn narrow(&mut self, tip: Tip) -> Result<Option<Technique>, Stop> {
        let state = &mut self.state;
        if state.narrows() || state.on.has(Technique::Color) || state.on.has(Technique::Memo) {
            state.meter.tick(state.free.words().len() - 1)?;
        }
        if state.narrows() {
            // What the parent could not use, its child cannot either.
            match self.frames.last().and_then(|parent| C::restore(parent.usable)) {
                Some(inherited) => state.usable = inherited.intersection(&state.free),
                None => state.usable.clone_from(&state.free),
            }
        }
        first_cut(state, tip, [Role::Narrows, Role::Counts])
    }

    /// Makes the next untried move, closing the frames that have none.
    #[inline(always)]
    fn next_move(&mut self) -> Result<Option<(usize, usize)>, Stop> {
        while let Some(frame) = self.frames.last_mut() {
            let (mut cell, phase) = (frame.cell as usize, usize::from(frame.phase));
            if let Some(direction) = frame.untried.pop() {
                frame.taken = direction;
                let State { terrain, free, walked, .. } = &mut self.state;
                for _ in 0..terrain.strides[phase] {
                    cell = terrain.shape.beside(cell, direction);
                    free.remove(cell);
                    *walked += 1;
                }
                return Ok(Some((cell, terrain.phase_after(phase))));
            }
            let frame = *frame;
            self.frames.pop();
            let tip = self.tip(cell, phase);
            self.close(frame, tip)?;
            self.take_back(tip);
        }
        Ok(None)
    }

    /// Ends a frame whose every move has been tried. Only here is a failure stored, so a search
    /// that is stopped stores nothing that it did not prove.
    #[inline(always)]
    fn close(&mut self, frame: Frame<C::Kept>, tip: Tip) -> Result<(), Stop> {
        if frame.fruitful {
            self.frames.last_mut().into_iter().for_each(|parent| parent.fruitful = true);
        } else if self.state.on.has(Technique::Memo) {
            if self.state.keys_by_usable() {
                match C::restore(frame.usable) {
                    Some(usable) => self.state.usable = usable,
                    None if self.narrow(tip)?.is_some() => return Ok(()),
                    None => {}
                }
            }
            self.state.store_failure(tip);
        }
        Ok(())
    }

    /// Leaves a node, by undoing the move of the top frame.
    #[inline(always)]
    fn take_back(&mut self, tip: Tip) {
        self.show(tip, O::left);
        let Some(frame) = self.frames.last() else { return };
        let State { terrain, free, walked, .. } = &mut self.state;
        let mut cell = frame.cell as usize;
        for _ in 0..terrain.strides[usize::from(frame.phase)] {
            cell = terrain.shape.beside(cell, frame.taken);
            free.insert(cell);
            *walked -= 1;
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
