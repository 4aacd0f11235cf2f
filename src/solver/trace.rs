//! The depth-first search on one case, event by event.

use std::ops::ControlFlow;

use super::{Solver, exit};
use crate::budget::Stop;
use crate::engine::search::observer::Observer;
use crate::engine::search::technique::Role;
use crate::engine::search::{Found, Ledger, Query};
use crate::engine::{Config, Node, Technique, Techniques};
use crate::grid::distance::DistanceMap;
use crate::grid::{CellSet, Growable};
use crate::model::{Board, Cell, Outcome, Problem, Reason, Rule};

#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// With the free cells that are not usable, one bit each, if the search worked them out here.
    Enter(Option<&'a [u64]>),
    Cut(Technique),
    Found,
    /// Every node is left again, but for those of the path found, or in hand at a pause or a limit.
    Back,
    /// The search has had its turn, and later begins again. It is told at the start, at depth 0.
    Pause,
}

/// One search between fixed ends.
pub struct Search {
    pub problem: Problem,
    /// The cell by which its paths close into loops.
    pub loop_through: Option<Cell>,
    /// Whether the case leaves its ends or its length to be chosen.
    pub is_chosen: bool,
}

/// What happens at the node on `cell`, after `depth` moves.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub step: Step<'a>,
    pub depth: usize,
    pub cell: Cell,
    pub search: &'a Search,
}

impl<'a> Event<'a> {
    /// The search that begins with it.
    pub fn begins(&self) -> Option<&'a Search> {
        (self.depth == 0 && matches!(self.step, Step::Enter(_))).then_some(self.search)
    }
}

impl Solver {
    /// Runs the search that `solve` runs under a named configuration, and takes `auto` as `full`.
    /// With free ends or loops that is one search after another, each from depth 0. `None` if `sink` broke it off.
    pub(crate) fn trace(
        &mut self,
        board: &Board,
        rule: &Rule,
        sink: &mut dyn FnMut(Event) -> ControlFlow<()>,
    ) -> Option<Outcome> {
        let techniques = self.techniques().unwrap_or(Techniques::FULL);
        let config = std::mem::replace(&mut self.config, Config::search(techniques));
        let mut is_over = false;
        let ended = self.measure(|solver| {
            solver.find_in_parts(board, rule, &mut |Solver { searcher, meter, stats, .. }, part| {
                let (query, mut found) =
                    (Query::new(&part.problem.board, &part.problem.rule, techniques), Found::default());
                let search = Search {
                    problem: part.problem.clone(),
                    loop_through: rule.is_loop().then(|| part.lead.first_cell(board)),
                    is_chosen: !rule.clone().on(board).is_plain_on(board),
                };
                let memo_is_late = techniques.minus(query.techniques_off()).has(Technique::Region);
                let (entered, ruled_out) = (None, Vec::new());
                let mut tracer =
                    Tracer { sink, search, memo_is_late, entered, ruled_out, has_begun: false, is_over };
                let ended = searcher
                    .run_observed(query, Ledger { found: &mut found, meter, stats, observer: &mut tracer });
                tracer.tell_entry(None);
                if matches!(ended, Err(Stop::Turn)) && tracer.has_begun {
                    tracer.send(Step::Pause, 0, part.problem.board.start());
                }
                is_over = tracer.is_over;
                if is_over { Err(Stop::Interrupted) } else { ended.map(|_| found.outcome()) }
            })
        });
        self.config = config;
        (!is_over).then(|| exit::outcome(board, rule, ended.unwrap_or_else(Outcome::without_path)))
    }

    /// The map that `distance` consults: its walks do not cross a start that is used up.
    pub(crate) fn distances_of_search(&mut self, board: &Board, rule: &Rule) -> Result<DistanceMap, Reason> {
        let mut free = Growable::from_words(board.words());
        if !rule.revisit_start() {
            free.remove(board.start_index());
        }
        self.measure(|solver| DistanceMap::over(board, &free, rule.strides(), &mut solver.meter))
    }
}

struct Tracer<'a> {
    sink: &'a mut dyn FnMut(Event) -> ControlFlow<()>,
    search: Search,
    /// Whether the memo is asked after the usable cells are worked out.
    memo_is_late: bool,
    /// An entry is held back until its usable cells are known.
    entered: Option<(usize, Cell)>,
    ruled_out: Vec<u64>,
    has_begun: bool,
    is_over: bool,
}

impl Tracer<'_> {
    fn tell_entry(&mut self, narrowed: Option<&Node>) {
        let Some((depth, cell)) = self.entered.take() else { return };
        let mut ruled_out = std::mem::take(&mut self.ruled_out);
        ruled_out.clear();
        ruled_out.extend(narrowed.into_iter().flat_map(Node::ruled_out));
        self.send(Step::Enter(narrowed.map(|_| &ruled_out[..])), depth, cell);
        (self.ruled_out, self.has_begun) = (ruled_out, true);
    }

    fn send(&mut self, step: Step, depth: usize, cell: Cell) {
        self.is_over =
            self.is_over || (self.sink)(Event { step, depth, cell, search: &self.search }).is_break();
    }

    fn tell(&mut self, step: Step, node: &Node, is_narrowed: bool) {
        self.tell_entry(is_narrowed.then_some(node));
        self.send(step, node.depth(), node.position());
    }
}

impl Observer for Tracer<'_> {
    fn entered(&mut self, node: &Node) {
        self.entered = Some((node.depth(), node.position()));
    }

    /// Cutting every node ends a search that nobody follows any more. Its result is thrown away.
    fn cuts(&mut self, node: &Node) -> bool {
        self.tell_entry(Some(node));
        self.is_over
    }

    fn cut(&mut self, node: &Node, technique: Technique) {
        let is_narrowed =
            technique.row().role != Role::Glances || technique == Technique::Memo && self.memo_is_late;
        self.tell(Step::Cut(technique), node, is_narrowed);
    }

    fn found(&mut self, node: &Node) {
        self.tell(Step::Found, node, false);
    }

    fn left(&mut self, node: &Node) {
        self.tell(Step::Back, node, false);
    }
}
