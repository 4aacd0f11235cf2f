//! Fill levels: boards with a path, or a loop, over every open cell. Hardly any random board has
//! one, so the path is made first, and the cells that it leaves become the walls.

mod deduce;
mod plan;
mod track;

use self::plan::Plan;
use super::{BoardKind, GenerateError, Generator, LengthChoice, Recipe};
use crate::format::{Case, End};
use crate::model::{Board, Cell, Direction, Verdict};
use crate::random::Random;

/// The most cells of a level. The work grows with their square.
const MOST_CELLS: u64 = 10_000;
/// The same for a puzzle, where it grows faster still.
const MOST_PUZZLE_CELLS: u64 = 400;
/// Tries at a path of one size. On a board that has room for one, most succeed.
const MOST_TRIES: usize = 30;

impl Recipe {
    /// Whether its boards are built round a path. Other fill levels are drawn, and mostly rejected.
    pub fn builds_levels(&self) -> bool {
        self.lengths == LengthChoice::All
            && self.layout.kind == BoardKind::Scatter
            && self.pattern.is_unit()
            && !self.pattern.revisit_start()
    }

    /// Refuses levels that would take too long to build.
    pub fn within_reach(self) -> Result<Recipe, GenerateError> {
        let cells = self.layout.rows.end() * self.layout.cols.end();
        if self.puzzle.is_some() && cells > MOST_PUZZLE_CELLS {
            return Err(GenerateError(format!("a puzzle can have at most {MOST_PUZZLE_CELLS} cells")));
        } else if self.builds_levels() && cells > MOST_CELLS {
            return Err(GenerateError(
                "a board whose path uses every open cell can have at most 10,000 cells".into(),
            ));
        }
        Ok(self)
    }

    /// Whether a level has more walls than any asked for. Parity may call for one more.
    pub(super) fn is_crowded(&self, board: &Board) -> bool {
        board.open_count() + 1 < open_cells(board.cells(), *self.layout.walls.end())
    }
}

fn open_cells(cells: usize, wall_percent: u64) -> usize {
    cells - (cells * wall_percent as usize + 50) / 100
}

impl Generator {
    /// A level, and the path that it was built round. Unless a yes is `wanted`, it may be changed a little.
    pub(super) fn level(&self, wanted: Option<Verdict>, random: &mut Random) -> Option<(Board, Vec<Cell>)> {
        let Recipe { layout, ends, pattern, one_path, .. } = &self.recipe;
        let (rows, cols) = (random.within(&layout.rows) as usize, random.within(&layout.cols) as usize);
        let plan = Plan {
            rows,
            cols,
            open: open_cells(rows * cols, random.within(&layout.walls)),
            placed: ends.map(|end| end?.on(rows, cols).ok()?),
            is_free: ends.map(|end| end == Some(End::Any)),
            is_loop: pattern.is_loop(),
        };
        let path = (0..MOST_TRIES).find_map(|_| match one_path {
            true => plan.only_path(random, || self.solver.is_stopped()),
            false => plan.any_path(random),
        })?;
        let mut is_open = vec![false; rows * cols];
        path.iter().for_each(|cell| is_open[cell.row * cols + cell.col] = true);
        let mut shown = [0, 1].map(|end| (!plan.is_free[end]).then(|| path[end * (path.len() - 1)]));
        if !one_path && wanted.map_or_else(|| random.below(2) == 0, |wanted| wanted == Verdict::No) {
            nudge(&plan, &path, &mut is_open, &mut shown, random);
        }
        let walls = Board::without_ends(rows, cols, |cell| is_open[cell.row * cols + cell.col]).ok()?;
        Some((walls.with_ends(shown[0], shown[1]).ok()?, path))
    }
}

/// Moves a wall or an end to an open cell of the same color, so that counting colors shows nothing.
fn nudge(
    plan: &Plan,
    path: &[Cell],
    is_open: &mut [bool],
    ends: &mut [Option<Cell>; 2],
    random: &mut Random,
) {
    let (to, index) = (path[random.index(path.len())], |cell: Cell| cell.row * plan.cols + cell.col);
    let may_move = |&cell: &Cell| {
        let is_movable =
            !is_open[index(cell)] || (ends.contains(&Some(cell)) && !plan.placed.contains(&Some(cell)));
        is_movable && (cell.row + cell.col + to.row + to.col).is_multiple_of(2)
    };
    let cells = (0..plan.rows).flat_map(|row| (0..plan.cols).map(move |col| Cell::new(row, col)));
    let movable: Vec<Cell> = cells.filter(may_move).collect();
    let Some(&from) = movable.get(random.index(movable.len())).filter(|_| !ends.contains(&Some(to))) else {
        return;
    };
    match ends.iter_mut().find(|end| **end == Some(from)) {
        Some(end) => *end = Some(to),
        None => is_open.swap(index(from), index(to)),
    }
}

/// A path that meets no cell twice cannot leave a dead end, whatever its strides.
pub fn is_plainly_unfillable(Case { board, rule, .. }: &Case) -> bool {
    !rule.revisit_start() && has_spare_dead_end(board, rule.is_loop())
}

/// Whether a level has more dead ends than a path can end in, which anyone sees at a glance.
pub fn has_spare_dead_end(board: &Board, is_loop: bool) -> bool {
    let free_ends = board.ends().iter().filter(|end| end.is_none() && !is_loop).count();
    spare_dead_ends(board, is_loop).count() > free_ends
}

/// The dead ends that are not marked as the ends of a path.
pub fn spare_dead_ends(board: &Board, is_loop: bool) -> impl Iterator<Item = Cell> {
    let is_dead_end = move |&cell: &Cell| {
        board.is_open(cell)
            && (is_loop || !board.ends().contains(&Some(cell)))
            && Direction::ALL.iter().filter(|way| board.is_open(way.from(cell))).count() < 2
    };
    (0..board.cells() as u32).map(|index| board.cell_at(index)).filter(is_dead_end)
}
