//! The search loop, written once for every cell set, with its stack on the heap.

use std::borrow::Borrow;

use super::config::Techniques;
use super::memo::{Memo, Place};
use super::observer::{Node, Observer};
use super::sets::SearchSet;
use super::state::{State, Tables, Terrain, Tip};
use super::technique::order::{self, Moves};
use super::technique::{Role, Technique, first_cut};
use super::{Found, Query, Sought};
use crate::budget::{Lease, Meter, Stop};
use crate::engine::Stats;
use crate::grid::flood::phase_before;
use crate::grid::{CellSet, Shape, WordCells};
use crate::model::Path;

/// A node whose moves are being tried.
#[derive(Clone, Copy, Default)]
struct Frame<Kept> {
    usable: Kept,
    cell: usize,
    untried: Moves,
}

/// The tables that a search reuses.
#[derive(Default)]
pub struct Workspace<C: SearchSet> {
    frames: Vec<(Frame<C::Kept>, Place)>,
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

/// A search whose techniques are among the bits of `AMONG`. `STEPS` promises single steps on one
/// word with no fences, and `EXACT` an exact length. Each choice is one more loop to compile.
pub struct Search<'a, C: SearchSet, O: ?Sized, const STEPS: bool, const EXACT: bool, const AMONG: u32> {
    query: &'a Query<'a>,
    state: State<'a, C>,
    /// The deepest open node. It is apart from the others so that it can stay in registers.
    top: Frame<C::Kept>,
    /// For each open node, the one that was on top before it, and its own place in the memo. The
    /// one before the root has no moves.
    below: &'a mut Vec<(Frame<C::Kept>, Place)>,
    open_nodes: usize,
    /// The length of the path so far. Under `STEPS`, the depth stands in.
    walked: usize,
    /// A path was counted below the first so many open nodes, so they are no failures.
    fruitful_nodes: usize,
    /// A node has passed the screens at the length sought.
    is_screened: bool,
    /// Nodes that the meter has counted in advance.
    prepaid: usize,
    lease: &'a mut Option<Lease>,
    found: &'a mut Found,
    observer: &'a mut O,
}

impl<C: SearchSet, O: Observer + ?Sized, const STEPS: bool, const EXACT: bool, const AMONG: u32>
    Search<'_, C, O, STEPS, EXACT, AMONG>
{
    #[inline(never)]
    pub fn run(
        query: &Query,
        Workspace { frames, tables, lease }: &mut Workspace<C>,
        memo: &mut Memo,
        Ledger { found, meter, stats, observer }: Ledger<O>,
    ) -> Result<(), Stop> {
        let (board, start, target) = (query.board, query.board.start_index(), query.board.target_index());
        let (strides, fences) =
            if STEPS { (&[1][..], &[][..]) } else { (query.rule.strides(), &query.rule.clues().fences[..]) };
        let (shape, word_cells) =
            (&Shape::of(board).fenced(board, fences), WordCells::of_width(board.cols()));
        let word_distances = &word_cells.distances_to(target);
        let terrain = Terrain { shape, strides, target, word_cells, word_distances };
        let mut free = C::from_words(board.words());
        if !query.rule.revisit_start() {
            free.remove(start);
        }
        let mut on = query.techniques.minus(query.techniques_off());
        if on.has(Technique::Memo) && !memo.begin(free.words().len(), query.memo_entries, meter) {
            on = on.without(Technique::Memo);
        }
        // The compiler now knows that the other techniques are off, and leaves them out.
        let on = on.within(Techniques::from_bits(AMONG));
        C::prepare(&mut tables.scratch, strides.len());
        if on.has(Technique::Distance) {
            free.map_distances(&terrain, start, &mut tables.distances, &mut tables.scratch, meter)?;
        }
        let (length, is_exact) = match query.sought {
            Sought::Any => (0, false),
            Sought::Exactly(length) => (length, true),
            Sought::AtLeast(length) => (length, false),
        };
        let (free_at_root, usable) = (free.len(), C::default());
        // A count goes on past a node with a path below it, where a later hit matters too.
        let is_plain = query.count_up_to.is_none() && query.rule.is_unit() && !query.rule.has_clues();
        let open = (is_plain && on.has(Technique::Memo)).then(|| C::from_words(board.words()));
        let state = State {
            terrain,
            on,
            length,
            is_exact: EXACT || is_exact,
            last_place: Place::NOWHERE,
            free,
            free_at_root,
            open,
            usable,
            tables,
            memo,
            meter,
            stats,
        };
        let mut search = Search::<C, O, STEPS, EXACT, AMONG> {
            query,
            state,
            top: Frame::default(),
            below: frames,
            open_nodes: 0,
            walked: 0,
            fruitful_nodes: 0,
            is_screened: false,
            prepaid: 0,
            lease,
            found,
            observer,
        };
        let ended = search.walk(start, query.first_phase);
        search.state.meter.refund(search.prepaid);
        ended
    }

    #[inline(always)]
    fn walk(&mut self, mut cell: usize, mut phase: usize) -> Result<(), Stop> {
        loop {
            self.prepaid = match self.prepaid.checked_sub(1) {
                Some(prepaid) => prepaid,
                None => self.state.meter.spend_ahead()?,
            };
            let tip = self.tip(cell, phase);
            self.show(tip, O::entered);
            if !self.show(tip, O::admits) {
                phase = self.take_back(tip);
            } else if cell == self.state.terrain.target {
                if self.arrive(tip) {
                    return Ok(());
                }
                phase = self.take_back(tip);
            } else if !self.open(tip)? {
                phase = self.take_back(tip);
            }
            while self.top.untried.is_empty() {
                if self.open_nodes == 0 {
                    return Ok(());
                }
                let closed = self.close(phase)?;
                phase = self.take_back(closed);
            }
            (cell, phase) = (self.make_move(phase), self.state.terrain.phase_after(phase));
        }
    }

    #[inline(always)]
    fn tip(&self, cell: usize, phase: usize) -> Tip {
        let (phase, walked) = if STEPS { (0, self.open_nodes) } else { (phase, self.walked) };
        let left = if EXACT { self.state.length - walked } else { self.state.length.saturating_sub(walked) };
        Tip { cell, before: self.top.cell, phase, left, depth: self.open_nodes }
    }

    #[inline(always)]
    fn show<T>(&mut self, tip: Tip, event: impl FnOnce(&mut O, &Node) -> T) -> T {
        let (Tip { cell, phase, depth, left, .. }, Query { board, rule, .. }) = (tip, self.query);
        let (left, free) = (self.state.is_exact.then_some(left), self.state.free.words());
        let usable = if self.state.narrows() { self.state.usable.words() } else { free };
        event(self.observer, &Node { board, rule, cell, phase, depth, left, free, usable })
    }

    /// Notes a path that has reached the target. True if that ends the search.
    #[inline(always)]
    fn arrive(&mut self, tip: Tip) -> bool {
        // No path walks past an exact length.
        if tip.left > 0 {
            return false;
        }
        self.show(tip, O::found);
        let walked = if STEPS { tip.depth } else { self.walked };
        let goes_on = !EXACT && matches!(self.query.sought, Sought::AtLeast(_));
        if goes_on {
            self.state.length = walked + self.query.rule.length_step();
            self.is_screened = false;
        }
        self.found.count += 1;
        if let Some(enough) = self.query.count_up_to {
            self.fruitful_nodes = self.open_nodes;
            if let Some(path) = self.found.listed.is_some().then(|| self.path_to(tip)) {
                self.found.listed.get_or_insert_default().push(path);
            }
            return self.found.count >= enough;
        }
        self.state.meter.activity.best = Some(walked);
        self.found.path = Some(self.path_to(tip));
        !goes_on
    }

    #[inline(always)]
    fn path_to(&self, tip: Tip) -> Path {
        let stops = self.below[1..self.open_nodes]
            .iter()
            .map(|(frame, _)| frame.cell)
            .chain([self.top.cell, tip.cell]);
        path_through(self.state.terrain.shape, stops)
    }

    /// Tests a node, cheapest technique first, and puts it on top unless it is cut.
    #[inline(always)]
    fn open(&mut self, tip: Tip) -> Result<bool, Stop> {
        let mut cut = None;
        if tip.depth == 0 || !EXACT && !self.is_screened {
            cut = first_cut(&mut self.state, tip, [Role::Screens; 2])?;
            self.is_screened = cut.is_none();
        }
        if cut.is_none() {
            cut = first_cut(&mut self.state, tip, [Role::Glances; 2])?;
        }
        if cut.is_none() {
            cut = self.narrow(tip, tip.depth > 0)?;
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
        if tip.left < self.state.terrain.strides[tip.phase] as usize && self.state.is_exact
            || self.show(tip, O::cuts)
        {
            return Ok(false);
        }
        let (State { terrain, on, tables, .. }, usable) = (&self.state, self.state.usable());
        let usable: &C = usable.borrow();
        let untried = if self.moves_are_a_set() {
            Moves::set(terrain, tip, usable)
        } else if on.has(Technique::Order) {
            order::best_first(terrain, tip, usable, on.has(Technique::Distance).then_some(&tables.distances))
        } else {
            order::plain(terrain, tip, usable)
        };
        if untried.is_empty() && self.state.last_place == Place::NOWHERE {
            return Ok(false);
        }
        let (slot, place) = match self.below.get_mut(self.open_nodes) {
            Some(slot) => slot,
            None => deepen(self.below, self.lease)?,
        };
        (slot.cell, slot.untried) = (self.top.cell, self.top.untried);
        (self.top.cell, self.top.untried) = (tip.cell, untried);
        if self.state.narrows() {
            slot.usable = std::mem::replace(&mut self.top.usable, usable.keep());
        }
        if self.state.on.has(Technique::Memo) {
            *place = self.state.last_place;
        }
        self.open_nodes += 1;
        Ok(true)
    }

    #[inline(always)]
    fn moves_are_a_set(&self) -> bool {
        STEPS && !self.state.on.has(Technique::Order)
    }

    /// Works out the usable cells. A cut goes to the technique after which too few are left.
    #[inline(always)]
    fn narrow(&mut self, tip: Tip, has_parent: bool) -> Result<Option<Technique>, Stop> {
        let state = &mut self.state;
        if !C::IS_WORD && (state.narrows() || state.on.has(Technique::Color) || state.on.has(Technique::Memo))
        {
            state.meter.tick(state.free.words().len() - 1)?;
        }
        if state.narrows() {
            // What the parent could not use, its child cannot either.
            match C::restore(self.top.usable).filter(|_| has_parent) {
                Some(inherited) => state.usable = inherited.intersection(&state.free),
                None => state.usable.clone_from(&state.free),
            }
        }
        first_cut(state, tip, [Role::Narrows, Role::Counts])
    }

    /// Makes the next untried move of the top node, and returns the cell where it ends.
    #[inline(always)]
    fn make_move(&mut self, phase: usize) -> usize {
        if self.moves_are_a_set() {
            let cell = self.top.untried.pop_from_set(&self.state.terrain, self.top.cell);
            self.state.free.remove(cell);
            return cell;
        }
        let State { terrain, free, .. } = &mut self.state;
        let stride = if STEPS { 1 } else { terrain.strides[phase] as usize };
        let (mut cell, direction) = (self.top.cell, self.top.untried.pop_from_list());
        for _ in 0..stride {
            cell = terrain.shape.beside(cell, direction);
            free.remove(cell);
        }
        self.walked += stride;
        cell
    }

    /// Ends the top node, whose every move has been tried. Only here is a failure stored, so a
    /// search that is stopped stores nothing that it did not prove.
    #[inline(always)]
    fn close(&mut self, phase: usize) -> Result<Tip, Stop> {
        self.open_nodes -= 1;
        let (cell, kept, (parent, place)) = (self.top.cell, self.top.usable, self.below[self.open_nodes]);
        (self.top.cell, self.top.untried) = (parent.cell, parent.untried);
        let tip = self.tip(cell, phase);
        if self.state.narrows() {
            self.top.usable = parent.usable;
        }
        if !self.state.on.has(Technique::Memo) || place == Place::NOWHERE {
            return Ok(tip);
        }
        if self.open_nodes < self.fruitful_nodes {
            self.fruitful_nodes = self.open_nodes;
            return Ok(tip);
        }
        if self.state.keys_by_usable() {
            match C::restore(kept) {
                Some(usable) => self.state.usable = usable,
                None if self.narrow(tip, false)?.is_some() => return Ok(tip),
                None => {}
            }
        }
        self.state.store_failure(tip, place);
        Ok(tip)
    }

    /// Leaves a node, by undoing the move of the top node. Returns the phase of that move.
    #[inline(always)]
    fn take_back(&mut self, tip: Tip) -> usize {
        self.show(tip, O::left);
        let State { terrain, free, .. } = &mut self.state;
        if STEPS {
            free.insert(tip.cell);
            return 0;
        }
        let phase = phase_before(tip.phase, terrain.strides);
        if tip.depth > 0 {
            let (mut cell, back) = (tip.cell, terrain.shape.way(tip.cell, self.top.cell));
            for _ in 0..terrain.strides[phase] {
                free.insert(cell);
                cell = terrain.shape.beside(cell, back);
            }
            self.walked -= terrain.strides[phase] as usize;
        }
        phase
    }
}

/// Adds a frame, and returns it.
#[cold]
fn deepen<'a, F: Default>(frames: &'a mut Vec<F>, lease: &mut Option<Lease>) -> Result<&'a mut F, Stop> {
    if let Some(lease) = lease {
        lease.reserve(frames, 1)?;
    }
    let depth = frames.len();
    frames.push(F::default());
    Ok(&mut frames[depth])
}

/// The path of straight moves from each of `stops` to the next.
#[inline(never)]
fn path_through<C: CellSet>(shape: &Shape<C>, mut stops: impl Iterator<Item = usize>) -> Path {
    let mut cell = stops.next().unwrap_or_default();
    let mut stop = cell;
    let step = || {
        if cell == stop {
            stop = stops.next()?;
        }
        let way = shape.way(cell, stop);
        cell = shape.beside(cell, way);
        Some(way)
    };
    std::iter::from_fn(step).collect()
}
