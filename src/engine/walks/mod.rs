//! Counts the paths with a free end by plain backtracking, for all ends at once.
//!
//! A short path can end nearly anywhere, so there is little to prune, and a sum over the ends would walk
//! the same first moves for each. The last moves are not walked at all: `tails` counts them.

mod tails;

use fastrand::Rng;

use self::tails::Tails;
use crate::budget::{Lease, Meter, Stop};
use crate::grid::field::{Field, Ways, first_way, way};
use crate::model::{ByLength, Cell, Direction, Features, Problem};

const HONORED: Features = Features::FREE_END.and(Features::PATTERN).and(Features::SIDES);
/// The random paths from which the size of the search is guessed.
const PROBES: usize = 64;
/// No search of so many nodes ends.
const HOPELESS: f64 = 1e20;

pub struct Walks {
    /// Its links lead one way.
    field: Field,
    start: Option<usize>,
    strides: Vec<u32>,
    length: Option<usize>,
    /// The moves that are walked.
    moves: usize,
    tails: Tails,
    /// The path so far, and for each cell whether it is on it.
    path: Vec<Cell>,
    is_used: Vec<bool>,
    _lease: Lease,
}

impl Walks {
    /// `None` unless the problem has a free end, no clue but on sides, and a length that ends a round.
    pub fn of(problem: &Problem, meter: &mut Meter) -> Result<Option<Walks>, Stop> {
        let (board, period, length) = (&problem.board, problem.rule.period() as usize, problem.length());
        let fits =
            length.is_none_or(|length| length.is_multiple_of(period) && (1..board.cells()).contains(&length));
        if board.has_fixed_ends() || !problem.features().are_within(HONORED) || !fits {
            return Ok(None);
        } else if board.fixed_target().is_some() {
            return problem.reversed().map_or(Ok(None), |reversed| Walks::of(&reversed, meter));
        }
        let (clues, strides, mut lease) =
            (problem.rule.clues(), problem.rule.strides().to_vec(), meter.lease());
        let mut field = Field::of(board, &clues.fences, meter)?;
        for back in clues.one_way.iter().filter(|side| side.is_passage_on(board)).map(|side| side.flipped()) {
            field.links[back.cell().row * field.width + back.cell().col] &= !way(back.direction());
        }
        let all_moves = length.map(|length| length / period * strides.len());
        let tails = Tails::new(&strides, all_moves.unwrap_or(0) / 2, field.size(), meter)?;
        let moves = all_moves.map_or(usize::MAX, |moves| moves - tails.moves);
        // The path, the moves not yet tried, and the counts.
        lease.grow(2 * length.unwrap_or(board.open_count()) * (size_of::<Cell>() + 9))?;
        let (is_used, start) = (lease.table(field.size(), false)?, board.fixed_start().map(|_| field.start));
        Ok(Some(Walks {
            field,
            start,
            strides,
            length,
            moves,
            tails,
            path: Vec::new(),
            is_used,
            _lease: lease,
        }))
    }

    fn starts(&self) -> std::ops::Range<usize> {
        self.start.map_or(0..self.field.size(), |start| start..start + 1)
    }

    /// About the nodes that `count` takes: along a random path, the choices so far multiply to those of a level.
    pub fn work(&mut self, meter: &mut Meter) -> Result<f64, Stop> {
        let (mut rng, mut work) = (Rng::with_seed(0), 0.0);
        for _ in 0..PROBES {
            self.begin(rng.u32(self.starts().start as u32..self.starts().end as u32) as usize);
            let mut level = self.starts().len() as f64;
            for moves in 0..self.moves {
                meter.spend(1)?;
                let (stride, cells) = (self.strides[moves % self.strides.len()], self.path.len());
                let is_open = |&direction: &Direction| {
                    let is_open = self.advance(direction, stride);
                    self.cut_back(cells);
                    is_open
                };
                let open: Vec<Direction> = Direction::ALL.into_iter().filter(is_open).collect();
                level *= open.len() as f64;
                if open.is_empty() || level > HOPELESS {
                    work += level;
                    break;
                }
                work += level * if moves + 1 == self.moves { self.tails.nodes() as f64 } else { 1.0 };
                self.advance(open[rng.u8(..open.len() as u8) as usize], stride);
            }
        }
        Ok(work / PROBES as f64)
    }

    pub fn count(&mut self, meter: &mut Meter) -> Result<ByLength, Stop> {
        meter.activity.engine = "search";
        let (mut counts, mut untried) = (vec![0u64; self.length.map_or(0, |length| length + 1)], Vec::new());
        for start in self.starts() {
            self.begin(start);
            untried.push((self.ways(), 0, 1));
            while let Some((ways, phase, cells)) = untried.last_mut() {
                if *ways == 0 {
                    untried.pop();
                    continue;
                }
                let (direction, phase) = (first_way(*ways), *phase);
                *ways &= *ways - 1;
                self.cut_back(*cells);
                if !self.advance(direction, self.strides[phase]) {
                    continue;
                }
                let (phase, cells) =
                    (if phase + 1 == self.strides.len() { 0 } else { phase + 1 }, self.path.len());
                if let Some(length) = self.length.filter(|_| untried.len() == self.moves) {
                    meter.spend(self.tails.nodes())?;
                    counts[length] += self.tails.after(&self.path, &self.field);
                    continue;
                }
                meter.spend(1)?;
                if self.length.is_none() && phase == 0 {
                    counts.resize(counts.len().max(cells), 0);
                    counts[cells - 1] += 1;
                }
                untried.push((self.ways(), phase, cells));
            }
        }
        Ok((0..)
            .zip(counts)
            .filter(|&(_, count)| count > 0)
            .map(|(length, count)| (length, count.into()))
            .collect())
    }

    #[inline(always)]
    fn index(&self, cell: Cell) -> usize {
        cell.row * self.field.width + cell.col
    }

    #[inline(always)]
    fn ways(&self) -> Ways {
        self.field.links[self.index(self.path[self.path.len() - 1])]
    }

    fn begin(&mut self, start: usize) {
        self.cut_back(0);
        self.path.push(self.field.place(start));
        self.is_used[start] = true;
    }

    /// False if the move is blocked, which may leave some of its steps made.
    #[inline(always)]
    fn advance(&mut self, direction: Direction, stride: u32) -> bool {
        (0..stride).all(|_| {
            if self.ways() & way(direction) == 0 {
                return false;
            }
            let next = direction.from(self.path[self.path.len() - 1]);
            let index = self.index(next);
            let is_free = !std::mem::replace(&mut self.is_used[index], true);
            self.path.extend(is_free.then_some(next));
            is_free
        })
    }

    #[inline(always)]
    fn cut_back(&mut self, cells: usize) {
        for cell in self.path.drain(cells..) {
            self.is_used[cell.row * self.field.width + cell.col] = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::check::reference::paths_by_length;
    use crate::model::{Board, Rule};
    use crate::testing;

    fn count(board: &Board, rule: &Rule) -> Option<ByLength> {
        let meter = &mut Meter::unlimited();
        Walks::of(&Problem::new(board, rule), meter).unwrap().map(|mut walks| walks.count(meter).unwrap())
    }

    proptest! {
        #![proptest_config(testing::seeded(300))]

        #[test]
        fn it_agrees_with_the_reference((board, rule) in prop_oneof![testing::free_case(16), testing::clue_case(30)]) {
            let Some(counts) = count(&board, &rule) else { return Ok(()) };
            prop_assert_eq!(&counts, &paths_by_length(&board, &rule).into_iter().map(|(length, count)| (length, count.into())).collect());
            for (length, paths) in counts {
                prop_assert_eq!(count(&board, &rule.clone().with_length(Some(length as u64))), Some([(length, paths)].into()));
            }
        }
    }

    #[test]
    fn walks_on_an_open_board_are_as_many_as_published() {
        let board =
            Board::without_ends(70, 70, |_| true).unwrap().with_ends(Some(Cell::new(50, 40)), None).unwrap();
        // OEIS A001411.
        assert_eq!(count(&board, &Rule::exact(16)), Some([(16, 17_245_332u32.into())].into()));
    }
}
