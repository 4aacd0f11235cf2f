//! Some of a case's paths, as a problem of their own with the way back. Each way to narrow a part gives
//! parts that share its paths out among them, each path to exactly one.

use super::ends::Pick;
use super::misfit::{clues_clash, misfit};
use crate::budget::{Lease, Meter, Stop};
use crate::model::{Board, Cell, Clues, Direction, Path, Problem, Reason, Rule, RuleParts, Side, Transform};

/// The first turn, for each open cell. It covers the scheduler's first round.
const FIRST_NODES: u64 = 16;

/// A path of the case is `lead`, a path of the problem with each step made `scale` times, and `tail`.
#[derive(Clone)]
pub struct Part {
    pub problem: Problem,
    /// No path of the case by this part is longer.
    pub bound: usize,
    /// Only the paths whose length in the case is a multiple of this are the case's.
    pub multiple: usize,
    /// It names the first cell where the case's start is free.
    pub lead: Path,
    pub scale: usize,
    tail: Option<Direction>,
}

/// What becomes of single steps that are written as a longer pattern, such as `1,1,1`, with no length.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    /// They stay a pattern.
    Kept,
    /// They become single steps, and the caller heeds `multiple`.
    Sifted,
    /// They become single steps, in one part for each length.
    ByLength,
}

impl Part {
    pub fn whole(board: &Board, rule: &Rule) -> Part {
        let (problem, lead) = (Problem::new(board, rule), Path::default());
        Part { problem, bound: board.open_count(), multiple: 1, lead, scale: 1, tail: None }
    }

    fn of(&self, problem: Problem) -> Part {
        Part { problem, lead: self.lead.clone(), ..*self }
    }

    fn added_steps(&self) -> usize {
        self.lead.len() + usize::from(self.tail.is_some())
    }

    pub fn length(&self, own: usize) -> usize {
        own.saturating_mul(self.scale).saturating_add(self.added_steps())
    }

    pub fn own_length(&self, length: usize) -> usize {
        length.saturating_sub(self.added_steps()) / self.scale
    }

    /// The path of the case that one of the problem stands for.
    pub fn path(&self, own: Path) -> Path {
        let mut path = self.led(own);
        self.tail.into_iter().for_each(|step| path.push(step));
        path
    }

    fn led(&self, mut own: Path) -> Path {
        let start = self.lead.start().or(own.start());
        if self.scale > 1 {
            own = own.steps().flat_map(|step| std::iter::repeat_n(step, self.scale)).collect();
        }
        if self.lead.is_empty() { own } else { self.lead.clone().followed_by(&own) }.with_start(start)
    }

    /// A reason that is true of the case, from one of the problem, which may be about a smaller board.
    pub fn reason(&self, own: Reason) -> Reason {
        match own {
            Reason::Parity if self.scale > 1 => Reason::Pattern,
            Reason::Cells | Reason::Color | Reason::Blocks if self.scale > 1 => Reason::Matching,
            own => own,
        }
    }

    pub fn first_turn(&self) -> u64 {
        FIRST_NODES * self.problem.board.open_count() as u64
    }

    /// Pays for keeping it.
    pub fn lease(&self, meter: &Meter) -> Result<Lease, Stop> {
        let Clues { fences, one_way, via, in_order: _, at } = self.problem.rule.clues();
        let clues = size_of_val(&fences[..])
            + size_of_val(&one_way[..])
            + size_of_val(&via[..])
            + size_of_val(&at[..]);
        let mut lease = meter.lease();
        lease.grow(
            size_of::<Part>() + size_of_val(self.problem.board.words()) + clues + self.lead.len() / 4,
        )?;
        Ok(lease)
    }

    /// The paths of a whole case between two of its cells, on the cells of `window`.
    pub fn between(&self, Pick { ends, pivot, bound }: Pick, window: Transform) -> Option<Part> {
        let Problem { board, rule, .. } = &self.problem;
        let is_start_free = board.fixed_start().is_none();
        let (rule, lead, tail) = match pivot {
            Some(pivot) => {
                let clues = rule.clues().after(&[ends[1], pivot, ends[0]])?;
                let rule = rule.clone().opened().with_length(rule.length().map(|length| length - 2));
                let [first, last] = [Side::between(pivot, ends[0])?, Side::between(ends[1], pivot)?];
                (rule.with_clues(clues).ok()?, Path::from_iter([first.direction()]), Some(last.direction()))
            }
            None => (with_one_length(board, rule, ends), Path::default(), None),
        };
        if rule.has_clues() && clues_clash(board, ends.map(Some), &rule) {
            return None;
        }
        let is_left =
            |cell| pivot.is_none_or(|pivot| if is_start_free { cell > pivot } else { cell != pivot });
        let problem = window.onto(window.walls(board, is_left), ends.map(Some), &rule, 0)?;
        let lead = lead.with_start(is_start_free.then(|| pivot.unwrap_or(ends[0])));
        Some(Part { problem, bound, lead, tail, ..*self })
    }

    /// The paths that begin with `steps`, which are whole moves and reach `phase`. What they leave of the
    /// board is `walls`, under `crop`.
    pub fn after(&self, steps: &[Direction], phase: usize, crop: Transform, walls: Board) -> Option<Part> {
        let (Problem { board, rule, .. }, steps) = (&self.problem, steps.iter().copied().collect::<Path>());
        let length = match rule.length() {
            Some(length) => Some(length.checked_sub(steps.len() as u64)?),
            None => None,
        };
        let mut rule = rule.clone().with_length(length).with_revisit_start(false);
        if rule.has_clues() {
            let clues = rule.clues().after(&steps.cells(board.start()).collect::<Vec<_>>())?;
            rule = rule.with_clues(clues).ok()?;
        }
        let problem =
            crop.onto(walls, [steps.cells(board.start()).last(), board.fixed_target()], &rule, phase)?;
        let is_lost = rule.has_clues() && clues_clash(&problem.board, problem.board.ends(), &problem.rule);
        (!is_lost).then(|| Part { problem, lead: self.led(steps), ..*self })
    }

    /// Adds to `parts` the same paths as simple ones, on the smallest board and under the shortest pattern.
    pub fn lower(self, repeats: Repeats, parts: &mut Vec<Part>) {
        // Loops and all cells have been lowered with the ends, and the clues go along with each step.
        let RuleParts { strides: _, extent: _, revisit_start, is_loop: _, clues: _ } =
            self.problem.rule.parts();
        let Some(part) = self.scaled().and_then(|part| part.with_shortest_pattern(repeats)) else { return };
        let mut add = |part: Part| match repeats {
            Repeats::ByLength if part.multiple > 1 => parts.extend(part.by_length()),
            _ => parts.push(part),
        };
        if revisit_start {
            Direction::ALL.into_iter().filter_map(|way| part.after_first_move(way)).for_each(&mut add);
            part.in_one_move().into_iter().for_each(add);
        } else {
            add(part);
        }
    }

    /// Strides with a common factor are shorter ones on a smaller board, with a fence where a wall lies between.
    fn scaled(self) -> Option<Part> {
        let Problem { board, rule, .. } = &self.problem;
        let scale = rule.strides().iter().fold(0, |factor, &stride| common_factor(factor, stride)) as usize;
        if scale == 1 || !self.problem.features().can_be_scaled() {
            return Some(self);
        }
        Some(Part { problem: Transform::scaling(board, scale).apply(&self.problem)?, scale, ..self })
    }

    /// A pattern that repeats itself is the shorter one, at the lengths that complete the longer.
    fn with_shortest_pattern(mut self, repeats: Repeats) -> Option<Part> {
        let (ladder, rule) = (self.problem.ladder()?, self.problem.rule.clone());
        let strides = rule.strides();
        let is_round = |&unit: &usize| {
            strides.len().is_multiple_of(unit) && strides[unit..] == strides[..strides.len() - unit]
        };
        self.problem.rule = rule.clone().with_strides(&strides[..(1..).find(is_round)?]);
        let is_implied = rule.length().is_some()
            || self
                .problem
                .ladder()
                .is_some_and(|short| (short.least, short.step) == (ladder.least, ladder.step));
        if !is_implied && repeats != Repeats::Kept && self.problem.is_unit() {
            self.multiple = rule.period() as usize * self.scale;
        } else if !is_implied {
            self.problem.rule = rule;
        }
        Some(self)
    }

    fn by_length(&self) -> impl Iterator<Item = Part> {
        (self.multiple..=self.length(self.problem.free_cells())).step_by(self.multiple).map(|length| {
            let rule = self.problem.rule.clone().with_length(Some(self.own_length(length) as u64));
            Part { multiple: 1, ..self.of(Problem { rule, ..self.problem.clone() }) }
        })
    }

    /// Once the first move is made, the start is an open cell like any other, and the path is simple.
    fn after_first_move(&self, way: Direction) -> Option<Part> {
        let Problem { board, rule, .. } = &self.problem;
        let steps = vec![way; rule.strides()[0] as usize];
        let cells: Vec<Cell> = Path::from_iter(steps.iter().copied()).cells(board.start()).collect();
        let passed = &cells[1..steps.len()];
        if !cells.iter().all(|&cell| board.is_open(cell)) {
            return None;
        }
        let whole = Transform::identity(board);
        let walls = whole.walls(board, |cell| !passed.contains(&cell));
        let mut part = self.after(&steps, 1 % rule.strides().len(), whole, walls)?;
        if self.scale > 1 {
            // A step that stands for several has used the cells between, so it cannot be taken back.
            let mut clues = part.problem.rule.clues().clone();
            clues.fences.push(Side::new(board.start(), way));
            part.problem.rule = part.problem.rule.with_clues(clues).ok()?;
        }
        Some(part)
    }

    /// The path whose first move is its last, on a board of its cells alone.
    fn in_one_move(&self) -> Option<Part> {
        let Problem { board, rule, .. } = &self.problem;
        let (&[stride], [start, target]) = (rule.strides(), [board.start(), board.target()]) else {
            return None;
        };
        let mut apart = [start.row.abs_diff(target.row), start.col.abs_diff(target.col)];
        apart.sort_unstable();
        let line = (apart == [0, stride as usize]).then(|| Transform::between(board, [start, target], 0))?;
        let simple = rule.clone().with_revisit_start(false);
        let problem = line.onto(line.walls(board, |_| true), board.ends(), &simple, 0)?;
        misfit(&problem.board, &problem.rule).is_none().then(|| self.of(problem))
    }
}

/// `rule` with all cells as a length. A path that revisits its start takes one step more, and the colors
/// of its ends say whether it must.
pub fn with_one_length(board: &Board, rule: &Rule, [start, target]: [Cell; 2]) -> Rule {
    if !rule.needs_board() {
        return rule.clone();
    }
    let revisits = rule.revisit_start()
        && (start.row + start.col + target.row + target.col + board.open_count()).is_multiple_of(2);
    rule.clone()
        .with_revisit_start(revisits)
        .with_length(Some((board.open_count() - usize::from(!revisits)) as u64))
}

fn common_factor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_factor(b, a % b) }
}
