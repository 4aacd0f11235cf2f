//! Lowers a board and a rule to a union of plain problems, each with the way back for its paths.

use crate::engine::Technique;
use crate::model::{Board, Cell, Direction, Fence, Path, Problem, Reason, Rule, RuleParts};

/// One problem of the union. A path of the case is `lead` and then a path of the problem, with each
/// step made `scale` times.
#[derive(Clone)]
pub struct Part {
    pub problem: Problem,
    pub lead: Path,
    pub scale: usize,
}

pub struct Lowering {
    pub parts: Vec<Part>,
    /// A first move that is a whole path, and so belongs to no part.
    pub direct: Option<Path>,
    /// Every length is a multiple of this. It is 1 where the parts' own patterns see to that.
    pub multiple: usize,
    /// The reason if there is nothing in the union.
    reason_for_none: Reason,
    is_split: bool,
}

impl Part {
    pub fn length(&self, own: usize) -> usize {
        (self.lead.len() + own) * self.scale
    }

    pub fn own_length(&self, length: usize) -> usize {
        (length / self.scale).saturating_sub(self.lead.len())
    }

    pub fn path(&self, own: Path) -> Path {
        let path = if self.lead.is_empty() { own } else { self.lead.clone().followed_by(&own) };
        if self.scale == 1 { path } else { scaled(path.steps(), self.scale) }
    }
}

impl Lowering {
    /// The case as it stands, for the search alone.
    pub fn none(board: &Board, rule: &Rule) -> Lowering {
        let part = Part { problem: Problem::new(board, rule), lead: Path::default(), scale: 1 };
        Lowering { parts: vec![part], ..Lowering::empty(Reason::Pattern) }
    }

    pub fn empty(reason_for_none: Reason) -> Lowering {
        Lowering { parts: Vec::new(), direct: None, multiple: 1, reason_for_none, is_split: false }
    }

    /// `sifts_lengths` says that the caller can heed `multiple`.
    pub fn of(board: &Board, rule: &Rule, sifts_lengths: bool) -> Lowering {
        let RuleParts { strides, extent, revisit_start, is_loop, clues: _ } = rule.parts();
        debug_assert!(!is_loop && rule.is_plain_on(board), "`ends` has lowered the rest");
        let scale = strides.iter().fold(0, |factor, &stride| common_factor(factor, stride));
        let strides: Vec<u32> = strides.iter().map(|stride| stride / scale).collect();
        let Some((board, fences)) = shrunk(board, scale as usize) else {
            return Lowering::empty(Reason::Pattern);
        };
        let pattern = |strides| Rule::pattern(strides).expect("these are the strides of a pattern");
        let mut problem = Problem { board, rule: pattern(&strides), first_phase: 0, fences };
        let Some(ladder) = problem.ladder() else { return Lowering::empty(Reason::Pattern) };

        // A pattern that repeats itself is the shorter one, at the lengths that complete the longer.
        let repeats = |&unit: &usize| {
            strides.len().is_multiple_of(unit) && strides[unit..] == strides[..strides.len() - unit]
        };
        let shorter =
            Problem { rule: pattern(&strides[..(1..).find(repeats).unwrap_or(1)]), ..problem.clone() };
        let is_implied = extent.length().is_some()
            || shorter.ladder().is_some_and(|short| (short.least, short.step) == (ladder.least, ladder.step));
        let is_sifted = !is_implied && sifts_lengths && shorter.is_unit();
        if is_implied || is_sifted {
            problem = shorter;
        }
        let multiple = if is_sifted { rule.period() as usize } else { 1 };

        let whole = Part { problem, lead: Path::default(), scale: scale as usize };
        let mut lowering = Lowering { multiple, is_split: revisit_start, ..Lowering::empty(Reason::Reach) };
        if revisit_start {
            Direction::ALL.into_iter().for_each(|way| lowering.add_first_move(&whole, way));
        } else {
            lowering.parts.push(whole);
        }
        lowering
    }

    /// Once the first move is made, the start is an open cell like any other, and the path is simple.
    fn add_first_move(&mut self, Part { problem, scale, .. }: &Part, way: Direction) {
        let Problem { board, rule, fences, .. } = problem;
        let index = |cell: Cell| cell.row * board.cols() + cell.col;
        let lead: Path = std::iter::repeat_n(way, rule.strides()[0] as usize).collect();
        let (mut here, mut open) = (board.start(), board.words().to_vec());
        for _ in 0..lead.len() {
            let next = way.from(here);
            let is_fenced = || {
                fences.contains(&(index(here) as u32, way))
                    || fences.contains(&(index(next) as u32, way.opposite()))
            };
            if here == board.target() || !board.is_open(next) || is_fenced() {
                return;
            }
            open[index(here) / 64] &= !(u64::from(here != board.start()) << (index(here) % 64));
            here = next;
        }
        let first_phase = 1 % rule.strides().len();
        // A step that stands for several has used the cells between, so it cannot be taken back.
        let taken = (*scale > 1).then_some((board.start_index() as u32, way));
        match Board::from_words(board.rows(), board.cols(), here, board.target(), open) {
            Ok(board) => {
                let fences = fences.iter().copied().chain(taken).collect();
                let problem = Problem { board, rule: rule.clone(), first_phase, fences };
                self.parts.push(Part { problem, lead, scale: *scale });
            }
            Err(_) if first_phase == 0 && (lead.len() * scale).is_multiple_of(self.multiple) => {
                self.direct = Some(scaled(lead.steps(), *scale))
            }
            Err(_) => {}
        }
    }

    /// The direct path, if it has this length or none is asked for.
    pub fn direct_of(&self, length: Option<usize>) -> Option<&Path> {
        self.direct.as_ref().filter(|path| length.is_none_or(|length| length == path.len()))
    }

    /// The lengths at which to count `part` for a case of `length`. `None` stands for all at once.
    pub fn own_lengths(&self, part: &Part, length: Option<usize>) -> Vec<Option<usize>> {
        if self.multiple == 1 {
            return vec![length.map(|length| part.own_length(length))];
        }
        let sifted = (self.multiple..=part.length(part.problem.free_cells())).step_by(self.multiple);
        sifted.map(|length| Some(part.own_length(length))).collect()
    }

    /// One reason that is true of the case, from those of its parts.
    pub fn reason(&self, of_parts: impl IntoIterator<Item = Reason>) -> Reason {
        let mut reasons = of_parts.into_iter();
        let Some(first) = reasons.next() else {
            return if self.direct.is_some() { Reason::Split } else { self.reason_for_none };
        };
        let Part { problem, scale, .. } = &self.parts[0];
        // A count or a distance is about a part's own board. An engine's name holds for the whole.
        let is_general = match first {
            Reason::Reach => problem.is_unit() && self.direct.is_none(),
            Reason::Matching | Reason::Pattern => false,
            _ => Technique::behind(first).is_none(),
        };
        match first {
            _ if self.is_split && !(is_general && reasons.all(|reason| reason == first)) => Reason::Split,
            Reason::Parity if *scale > 1 => Reason::Pattern,
            Reason::Cells | Reason::Color | Reason::Blocks if *scale > 1 => Reason::Matching,
            _ => first,
        }
    }
}

fn common_factor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_factor(b, a % b) }
}

fn scaled(steps: impl Iterator<Item = Direction>, scale: usize) -> Path {
    steps.flat_map(|step| std::iter::repeat_n(step, scale)).collect()
}

/// The board of every `scale`th row and column from the start. `None` if the target is not on it.
///
/// Moves begin and end only on those cells, and each cell between two of them lies on one edge
/// alone, so two moves can only meet on this board.
fn shrunk(board: &Board, scale: usize) -> Option<(Board, Vec<Fence>)> {
    if scale == 1 {
        return Some((board.clone(), Vec::new()));
    }
    let corner = Cell::new(board.start().row % scale, board.start().col % scale);
    let large = |cell: Cell| Cell::new(corner.row + cell.row * scale, corner.col + cell.col * scale);
    let [start, target] =
        [board.start(), board.target()].map(|cell| Cell::new(cell.row / scale, cell.col / scale));
    if large(target) != board.target() {
        return None;
    }
    let (rows, cols) =
        ((board.rows() - corner.row).div_ceil(scale), (board.cols() - corner.col).div_ceil(scale));
    let small = Board::new(rows, cols, start, target, |cell| board.is_open(large(cell))).ok()?;
    let edges =
        (0..small.cells() as u32).flat_map(|index| [(index, Direction::Down), (index, Direction::Right)]);
    let is_fenced = |&(index, way): &Fence| {
        let cell = small.cell_at(index);
        let mut between = std::iter::successors(Some(large(cell)), |&cell| Some(way.from(cell))).take(scale);
        small.is_open(cell) && small.is_open(way.from(cell)) && !between.all(|cell| board.is_open(cell))
    };
    let fences = edges.filter(is_fenced).collect();
    Some((small, fences))
}
