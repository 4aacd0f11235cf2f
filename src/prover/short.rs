//! The arguments that take one pass over the board, simplest first.

use super::legs::Legs;
use super::position::{Position, walls_without};
use super::rooms::{neighbors, number, open_cells};
use super::scope::Wanted;
use crate::budget::{Meter, Stop};
use crate::grid::chain::Chain;
use crate::grid::distance::{DistanceMap, Walks};
use crate::grid::field::{Field, each_way};
use crate::grid::reduction::Reduction;
use crate::model::evidence::{Argument, Pocket, Prices, Visit};
use crate::model::{Board, Cell, Rule};

impl Position {
    /// An argument that needs no pockets.
    pub fn plain_argument(&self, rule: &Rule, meter: &mut Meter) -> Result<Option<Argument>, Stop> {
        let free = (self.board.open_count() - usize::from(!self.may_revisit)) as u64;
        if free < self.least {
            return Ok(Some(Argument::Cells { needed: self.least, free }));
        }
        if let Some(argument) = self.out_of_reach(rule, meter)?.or(self.lost().map(Argument::Lost)) {
            return Ok(Some(argument));
        }
        Ok(self.broken_leg(rule, meter)?.or_else(|| self.too_few_of_a_color()))
    }

    fn broken_leg(&self, rule: &Rule, meter: &mut Meter) -> Result<Option<Argument>, Stop> {
        let (board, Some(due), false) = (&self.board, &self.due, self.may_revisit) else { return Ok(None) };
        let ends = [&[board.start_index() as u32][..], &[board.target_index() as u32]];
        let wanted = Wanted { least: self.least, most: self.most };
        Ok(Legs { board, ends, sides: rule.clues(), due, wanted }
            .broken(meter)?
            .map(|leg| Argument::Leg(leg.into())))
    }

    pub fn too_few_of_a_color(&self) -> Option<Argument> {
        let (board, mut free) = (&self.board, [0; 2]);
        let own = board.start().row + board.start().col;
        for row in 0..board.rows() {
            for col in 0..board.cols() {
                free[(own + row + col) % 2] += u64::from(self.is_free(Cell::new(row, col)));
            }
        }
        let needed = [self.least / 2, self.least.div_ceil(2)];
        (free[0] < needed[0] || free[1] < needed[1]).then_some(Argument::Colors { needed, free })
    }

    fn out_of_reach(&self, rule: &Rule, meter: &mut Meter) -> Result<Option<Argument>, Stop> {
        let (target, mut shortest) = (self.board.target_index(), None);
        let goes_on = |cell, steps| {
            shortest = shortest.or((cell == target).then_some(steps as usize));
            shortest.is_none()
        };
        let map = self.flood([self.board.start_index()], rule, goes_on, meter)?;
        Ok(match shortest {
            None => Some(Argument::Closed(self.visits(&map, |_| true, meter)?)),
            Some(shortest) if self.most.is_some_and(|most| most < shortest as u64) => {
                Some(Argument::Distance {
                    visits: self.visits(&map, |steps| steps < shortest, meter)?,
                    shortest,
                })
            }
            Some(_) => None,
        })
    }

    /// Where moves lead from `heads`, even if they cross each other.
    pub fn flood(
        &self,
        heads: impl IntoIterator<Item = usize>,
        rule: &Rule,
        goes_on: impl FnMut(usize, u32) -> bool,
        meter: &mut Meter,
    ) -> Result<DistanceMap, Stop> {
        let (board, mut map, mut lease) = (&self.board, DistanceMap::default(), meter.lease());
        let strides = rule.strides();
        lease.grow(DistanceMap::bytes(board.cells(), strides.len()))?;
        let landing = |cell: usize, phase, way| {
            self.landing(board.cell_at(cell as u32), phase, way, rule).map(|end| number(board, end) as usize)
        };
        let walks = Walks { places: board.cells(), strides, phase: self.phase, is_backward: false };
        map.flood(walks, heads, landing, goes_on, meter).map(|()| map)
    }

    /// What a flood has reached in time, the nearest first.
    pub fn visits(
        &self,
        map: &DistanceMap,
        is_in_time: impl Fn(usize) -> bool,
        meter: &Meter,
    ) -> Result<Vec<Visit>, Stop> {
        let (mut visits, mut lease) = (Vec::new(), meter.lease());
        for (cell, phase, steps) in map.reached().filter(|&(.., steps)| is_in_time(steps as usize)) {
            lease.reserve(&mut visits, 1)?;
            visits.push(Visit { cell: self.board.cell_at(cell as u32), phase, steps: steps as usize });
        }
        visits.sort_by_key(|visit| visit.steps);
        Ok(visits)
    }

    /// Walls up the cells that lie on no simple path. The target must be within reach.
    pub fn close_pockets(&mut self, rule: &Rule, meter: &mut Meter) -> Result<(Vec<Pocket>, Chain), Stop> {
        let field = Field::of(&self.board, &rule.clues().fences, meter)?;
        let shortest = field.shortest(meter)?.expect("moves reach the target, so single steps do");
        let chain = Chain::new(field, shortest, None, meter)?;
        if chain.cells() == self.board.open_count() {
            return Ok((Vec::new(), chain));
        }
        let pockets = pockets(
            &self.board,
            rule,
            |cell| chain.field.links[cell.row * chain.field.width + cell.col] != 0,
            meter,
        )?;
        let cells = pockets.iter().flat_map(|pocket| &pocket.cells).copied();
        self.board = self.board_without(cells, self.board.start());
        Ok((pockets, chain))
    }
}

/// The connected groups of the open cells that are not kept.
pub fn pockets(
    board: &Board,
    rule: &Rule,
    is_kept: impl Fn(Cell) -> bool,
    meter: &mut Meter,
) -> Result<Vec<Pocket>, Stop> {
    let index = |cell: Cell| cell.row * board.cols() + cell.col;
    let mut lease = meter.lease();
    let mut is_seen = lease.table(board.cells(), false)?;
    let mut pockets = Vec::new();
    for first in open_cells(board).map(|cell| board.cell_at(cell)).filter(|&cell| !is_kept(cell)) {
        if std::mem::replace(&mut is_seen[index(first)], true) {
            continue;
        }
        let (mut pocket, mut done) = (Pocket { cut: None, cells: vec![first] }, 0);
        while let Some(&cell) = pocket.cells.get(done) {
            done += 1;
            meter.tick(1)?;
            lease.reserve(&mut pocket.cells, 4)?;
            for next in neighbors(board, rule, number(board, cell)).map(|next| board.cell_at(next)) {
                if is_kept(next) {
                    pocket.cut = Some(next);
                } else if !std::mem::replace(&mut is_seen[index(next)], true) {
                    pocket.cells.push(next);
                }
            }
        }
        pockets.push(pocket);
    }
    Ok(pockets)
}

/// The matching bound of a board whose ends need not be fixed. It makes no use of bridges.
pub fn free_prices(board: &Board, rule: &Rule, meter: &mut Meter) -> Result<Prices, Stop> {
    // The ends come last, since the checker prices the pieces without them too.
    let mut chain =
        Chain::of_pieces(Field::of(&walls_without(board, []), &rule.clues().fences, meter)?, None, meter)?;
    let Field { width, start, target, .. } = &mut chain.field;
    for (end, cell) in [(start, board.fixed_start()), (target, board.fixed_target())] {
        *end = cell.map_or(*end, |cell| cell.row * *width + cell.col);
    }
    Ok(prices(&Reduction::new(chain, meter)?))
}

pub fn prices(Reduction { chain, bound, .. }: &Reduction) -> Prices {
    let field = &chain.field;
    let priced = field.cells().map(|cell| (field.place(cell), bound.price(cell)));
    let of_cells = priced.filter(|&(_, price)| price > 0).collect();
    let (mut stages, mut is_seen) = (Vec::new(), vec![false; field.size()]);
    // A shortest path meets the stages in their order.
    let mut stage = 0;
    for &first in &chain.shortest {
        if std::mem::replace(&mut is_seen[first as usize], true) {
            continue;
        }
        let mut open = vec![first as usize];
        while let Some(cell) = open.pop() {
            stages.extend((stage > 0).then(|| (field.place(cell), stage)));
            let beside = each_way(chain.optional[cell]).map(|way| field.beside(cell, way));
            open.extend(beside.filter(|&next| !std::mem::replace(&mut is_seen[next], true)));
        }
        stage += 1;
    }
    Prices { of_cells, stages, longest: bound.longest() }
}
