//! Why there is no path: what `explain` puts into words, and what a proof spells out.
//!
//! Evidence is about a *position*: the cell where the path stands, the cells that it may still step
//! on, and the lengths that are wanted. At first that is the case itself. Cells are those of its board.

use super::{Board, Cell, Direction, Rule};

/// The first two words of a proof.
pub const PROOF_MARK: &str = "exactpath-proof";
pub const PROOF_VERSION: &str = "1";

/// What is to be proved of a board and a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Statement {
    /// No path obeys the rule.
    NoPath,
    /// No path is longer than this. The rule's own length is ignored.
    NoneLonger(usize),
}

#[derive(Clone, Debug)]
pub struct Evidence {
    /// The argument takes their cells for walls.
    pub pockets: Vec<Pocket>,
    pub argument: Argument,
}

/// Cells that no path can use, since it could not come out again.
#[derive(Clone, Debug)]
pub struct Pocket {
    /// Their one neighbor outside. There is none if they are walled in.
    pub cut: Option<Cell>,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
pub enum Argument {
    /// The length is odd and the ends have one color, or the other way round.
    Parity,
    /// No wanted length is both a whole number of patterns and of the right parity.
    Pattern,
    /// The least wanted length is above the number of cells to step on.
    Cells {
        needed: u64,
        free: u64,
    },
    /// Steps alternate in color, and one color has too few cells. Index 0 is the color of the cell
    /// where the path stands, which is not counted unless it may be revisited.
    Colors {
        needed: [u64; 2],
        free: [u64; 2],
    },
    /// All that moves lead to, even if they may cross each other. None ends the pattern on the target.
    Closed(Vec<Visit>),
    /// The same, where the fewest steps to the target, `shortest`, are more than the length.
    Distance {
        visits: Vec<Visit>,
        shortest: usize,
    },
    /// A cell that a clue asks for is a wall, used up, or in a pocket.
    Lost(Cell),
    Leg(Box<Leg>),
    /// The matching bound is below the least wanted length.
    Prices(Prices),
    /// The matching bound, less what the cores must waste, is below the least wanted length.
    Cores(Box<Cores>),
    /// Each first move fails for a reason of its own. The start is then an open cell like any other.
    Split(Vec<(Direction, Evidence)>),
    /// The positions of a search that failed, each before those that its moves lead to.
    Search {
        is_from_target: bool,
        positions: Vec<Evidence>,
    },
    /// Only in a search: the positions after each legal move follow.
    Moves,
    /// Only in a search: this position came up before.
    Again,
    /// For a case with a free end, and for loops.
    Free(Box<Free>),
    /// No path over all cells leaves its start for good, and none steps on it again.
    Covers(Box<[Evidence; 2]>),
}

/// A stretch that the clues ask for, and that no path can make.
#[derive(Clone, Debug)]
pub struct Leg {
    /// The cells of two clues, where `None` stands for the start and for the target.
    pub posts: [Option<Cell>; 2],
    /// The path must meet them in that order.
    pub is_ordered: bool,
    /// The steps to each, if they are known.
    pub steps: [Option<u64>; 2],
    pub fault: Fault,
}

#[derive(Clone, Debug)]
pub enum Fault {
    /// The clues ask for one cell twice.
    Twice,
    /// The first is the target.
    PastTarget,
    /// The second is the target, and comes before the least wanted length.
    Early,
    /// The first is more steps from the start than the second may be, or as many.
    NoTime { latest: u64 },
    /// The colors of the two do not suit the steps between them.
    Color,
    /// No way leads from the first past these cells. It passes no clue that belongs before or after the two.
    Closed(Vec<Cell>),
    /// The shortest such way is too long.
    Far { shortest: u64, most: u64 },
}

/// Evidence about the paths between any of several ends, or about loops.
#[derive(Clone, Debug)]
pub struct Free {
    /// Each leaves fewer paths for those after it.
    pub steps: Vec<Narrowing>,
    /// The cells that the steps leave. An end is fixed if they leave one cell for it.
    pub board: Board,
    pub obstacle: Obstacle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Start,
    Target,
}

#[derive(Clone, Debug)]
pub enum Narrowing {
    /// The end is on one of the cells kept, because of what stands in the way of the others.
    Ends {
        end: End,
        kept: Vec<Cell>,
        others: Obstacle,
    },
    Pockets(Vec<Pocket>),
    /// These cells are on no move from the visits, which are all that moves lead to from this end in time.
    Within {
        from: End,
        visits: Vec<Visit>,
        cells: Vec<Cell>,
    },
    /// These cells are in no block that could hold a wanted loop.
    Trim(Vec<Cell>),
    /// No path has this end on the cell. With `is_either`, paths can be read backward, so none has the other there.
    Case {
        end: End,
        cell: Cell,
        is_either: bool,
        evidence: Free,
    },
    /// No loop holds the cell: without it, no path that is 2 steps shorter joins two of its neighbors.
    Through {
        cell: Cell,
        evidence: Free,
    },
}

/// Why none of the paths or loops that are left has a wanted length. If the start may be revisited,
/// those from `Cells` on are about what follows the first step, which meets no cell twice.
#[derive(Clone, Debug)]
pub enum Obstacle {
    /// No cell is left for one of the ends, or a cell that every loop holds has had its case.
    NoEnd,
    /// A cell that a clue asks for is gone.
    Lost(Cell),
    Leg(Box<Leg>),
    /// One cell is left for each.
    Fixed(Evidence),
    /// No wanted length is a whole number of patterns with the parity of some start and target.
    Parity,
    /// All that moves lead to from this end in time. None ends the pattern on the other.
    Reach(End, Vec<Visit>),
    /// None of the positions that moves lead to from this end, which is fixed, is that of a wanted path.
    Walk {
        from: End,
        positions: u64,
    },
    Cells,
    /// One color has too few cells. If it matters, an end must have the color of this cell.
    Colors(Option<Cell>),
    /// A path keeps to one chain of blocks, and a loop to one block.
    Blocks(Option<Layout>),
    Prices(Prices),
}

/// The plainest way to see that the blocks allow no wanted length.
#[derive(Clone, Debug)]
pub enum Layout {
    /// The board is in `count` pieces, and the largest that has the ends is too small.
    Pieces { count: usize, largest: Vec<Cell> },
    /// Every cell is wanted. These pockets hold no fixed end, and are more than the free ends.
    Pockets(Vec<Pocket>),
    /// The chain that allows the most steps, and the cut cells of its blocks that are more than an edge.
    Chain { cells: Vec<Cell>, cuts: Vec<Cell>, longest: usize },
}

/// A cell where a move can end, the index of the next stride, and the fewest steps to get there.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub cell: Cell,
    pub phase: usize,
    pub steps: usize,
}

/// Twice a path's length is at most the sum of each price times the edges that a path has at its
/// cell, and of each edge's margin where that is positive: 2 less the prices of its two cells.
///
/// Cells of price 0 compete for their neighbors of price 2.
#[derive(Clone, Debug)]
pub struct Prices {
    /// The cells of price 1 or 2. The others have 0.
    pub of_cells: Vec<(Cell, u8)>,
    /// For the cells past a bridge, the number of bridges before them. Every path takes every
    /// bridge, so its margin counts even if it is negative. Empty if the bound needs no bridges.
    pub stages: Vec<(Cell, u32)>,
    /// The bound.
    pub longest: usize,
}

#[derive(Clone, Debug)]
pub struct Cores {
    pub prices: Prices,
    pub cores: Vec<Core>,
    /// The bound that is left. It is 0 if no path is left at all.
    pub longest: usize,
    pub inferences: Vec<Inference>,
}

/// A spot where every path falls short of the matching bound.
#[derive(Clone, Debug)]
pub struct Core {
    pub cells: Vec<Cell>,
    /// In half steps, and on top of the other cores' waste.
    pub waste: u32,
}

/// One step of the reasoning behind the cores. Literals are numbered as docs/proofs.md says.
#[derive(Clone, Debug)]
pub enum Inference {
    /// A path that uses the first of these cells takes an edge out of them.
    Ring(Vec<Cell>),
    /// A clause that follows by unit propagation.
    Learn(Vec<i32>),
    /// No path meets all of these wishes.
    Core { waste: u32, wishes: Vec<i32> },
    /// A new variable: at least `failures` of the wishes `from..to` of an earlier core fail.
    Count { core: usize, from: usize, to: usize, failures: usize },
    /// The rings and learned clauses so far are not needed again.
    Forget,
}

impl Inference {
    /// The memory that it holds, with room for the text that is made of it.
    pub fn bytes(&self) -> usize {
        2 * size_of::<Inference>()
            + match self {
                Inference::Ring(cells) => 32 * cells.len(),
                Inference::Learn(literals) | Inference::Core { wishes: literals, .. } => 20 * literals.len(),
                Inference::Count { .. } | Inference::Forget => 0,
            }
    }
}

impl Rule {
    /// The rules of the two parts of [`Argument::Covers`].
    pub(crate) fn covers(&self, board: &Board) -> [Rule; 2] {
        let cells = board.open_count() as u64;
        [self.clone().with_revisit_start(false).on(board), self.clone().with_length(Some(cells))]
    }

    /// The rule of the paths of [`Narrowing::Through`].
    pub(crate) fn cut_open_at(&self, cell: Cell) -> Rule {
        let mut clues = self.clues().clone();
        clues.via.retain(|&via| via != cell);
        Rule::default().with_clues(clues).expect("a path takes every clue")
    }
}

impl End {
    pub fn other(self) -> End {
        if self == End::Start { End::Target } else { End::Start }
    }
}

impl From<Argument> for Evidence {
    fn from(argument: Argument) -> Evidence {
        Evidence { pockets: Vec::new(), argument }
    }
}
