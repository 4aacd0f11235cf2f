//! The reduction: only the blocks on the way from start to target can be used, and they form a
//! chain, joined at cut cells or by bridges that every path crosses. With a free end there is no
//! such way, and whole pieces of the board stand for the blocks.

use super::blocks::BlockFinder;
use super::field::{Field, Route, UNREACHED, Ways, first_way, way, way_count};
use crate::budget::{Lease, Meter, Stop};

pub struct Chain {
    /// The board without the cells that no path can use.
    pub field: Field,
    /// Empty unless both ends are fixed, and no edges are forced.
    pub shortest: Route,
    /// The links that some paths use and others do not: all but the bridges.
    pub optional: Vec<Ways>,
    /// For each cell, a number that is the same within a block and rises along the chain.
    pub block: Vec<u32>,
    /// The cells of each color.
    pub colors: [usize; 2],
    /// The parts that no link joins.
    pub pieces: usize,
    /// No cell was dropped for being too far away.
    pub is_whole: bool,
    _lease: Lease,
}

impl Chain {
    /// Reduces `field` for paths of at most `longest` steps. `shortest` is one of them.
    pub fn new(
        mut field: Field,
        shortest: Route,
        longest: Option<usize>,
        meter: &mut Meter,
    ) -> Result<Chain, Stop> {
        // A long path can reach nearly every cell, so this would only cost time.
        let longest = longest.filter(|&longest| longest < shortest.len() + field.size() / 8);
        if let Some(longest) = longest {
            drop_far_cells(&mut field, longest, meter)?;
        }
        drop_side_blocks(&mut field, meter)?;
        let mut lease = meter.lease();
        lease.grow(size_of_val(&shortest[..]) + field.size())?;
        let colors = colors(&field);
        let block = lease.table(field.size(), UNREACHED)?;
        let mut chain = Chain {
            optional: field.links.clone(),
            field,
            shortest,
            block,
            colors,
            pieces: 1,
            is_whole: longest.is_none(),
            _lease: lease,
        };
        chain.split(meter)?;
        Ok(chain)
    }

    /// Reduces a field with free ends to the pieces that have room for a path of `length`.
    pub fn of_pieces(mut field: Field, length: Option<usize>, meter: &mut Meter) -> Result<Chain, Stop> {
        if let Some(end) = field.fixed_ends().next() {
            let mut lease = meter.lease();
            let distances = field.distances(end, None, &mut lease, meter)?;
            field.retain(|cell| distances[cell] <= length.map_or(UNREACHED - 1, |length| length as u32));
        }
        let mut lease = meter.lease();
        let (mut block, mut members) = (lease.table(field.size(), UNREACHED)?, Vec::new());
        lease.reserve(&mut members, field.size())?;
        let least_cells = length.map_or(0, |length| length + usize::from(!field.free_ends.is_loop));
        let (mut sizes, mut done) = (Vec::new(), 0);
        for first in field.cells() {
            if block[first] == UNREACHED {
                let (piece, before) = (sizes.len() as u32, done);
                block[first] = piece;
                members.push(first as u32);
                while let Some(&member) = members.get(done) {
                    meter.tick(1)?;
                    for next in field.neighbors(member as usize) {
                        if std::mem::replace(&mut block[next], piece) == UNREACHED {
                            members.push(next as u32);
                        }
                    }
                    done += 1;
                }
                lease.reserve(&mut sizes, 1)?;
                sizes.push(done - before);
            }
        }
        field.retain(|cell| sizes[block[cell] as usize] >= least_cells);
        let pieces = sizes.iter().filter(|&&size| size >= least_cells).count();
        lease.grow(field.size())?;
        let (optional, colors, shortest) = (field.links.clone(), colors(&field), Route::new());
        Ok(Chain {
            field,
            shortest,
            optional,
            block,
            colors,
            pieces,
            is_whole: length.is_none(),
            _lease: lease,
        })
    }

    /// `field` and the edges of `forced`, which count as bridges, without the dead ends. A forced edge may
    /// lead to a cell with no other link. There are no blocks, so it is of no use to a sweep.
    pub fn forcing(mut field: Field, forced: &[Ways], meter: &mut Meter) -> Result<Chain, Stop> {
        meter.tick(field.size())?;
        field.links.iter_mut().zip(forced).for_each(|(links, forced)| *links |= forced);
        for first in 0..field.size() {
            let mut cell = first;
            while way_count(field.links[cell]) == 1 && forced[cell] == 0 && !field.is_end(cell) {
                let direction = first_way(std::mem::take(&mut field.links[cell]));
                cell = field.beside(cell, direction);
                field.links[cell] &= !way(direction.opposite());
            }
        }
        let mut lease = meter.lease();
        lease.grow(field.size())?;
        let optional = field.links.iter().zip(forced).map(|(links, forced)| links & !forced).collect();
        let (colors, shortest, block) = (colors(&field), Route::new(), Vec::new());
        Ok(Chain { field, shortest, optional, block, colors, pieces: 1, is_whole: true, _lease: lease })
    }

    pub fn cells(&self) -> usize {
        self.colors[0] + self.colors[1]
    }

    /// No path is longer than this, because its cells alternate in color.
    pub fn color_bound(&self) -> usize {
        let (own, other) = (self.colors[self.field.start % 2], self.colors[1 - self.field.start % 2]);
        if self.shortest.len().is_multiple_of(2) { 2 * own.min(other) - 1 } else { 2 * (own - 1).min(other) }
    }

    /// Finds the blocks and bridges. A shortest path has no chords, so every cycle leaves it
    /// through a group of other cells: an edge of it that no group spans is a bridge.
    fn split(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        const GROUPED: u32 = 1 << 31;
        let Chain { field, shortest, optional, block, .. } = self;
        // Until the walk below passes it, a cell of the path holds its place on the path.
        shortest.iter().zip(0..).for_each(|(&cell, place)| block[cell as usize] = place);
        let (mut current, mut spanned_to) = (0, 0);
        let mut queue = std::collections::VecDeque::new();
        for (place, &cell) in (0..).zip(shortest.iter()) {
            block[cell as usize] = current | GROUPED;
            if spanned_to <= place {
                current = place + 1;
            }
            queue.push_back(cell);
            while let Some(member) = queue.pop_front() {
                meter.tick(1)?;
                for next in field.neighbors(member as usize) {
                    match block[next] {
                        UNREACHED => {
                            block[next] = current | GROUPED;
                            queue.push_back(next as u32);
                        }
                        later if later < GROUPED && member != cell => spanned_to = spanned_to.max(later),
                        _ => {}
                    }
                }
            }
            if let Some(&next) = shortest.get(place as usize + 1).filter(|_| spanned_to <= place) {
                field.toggle(optional, cell as usize, field.direction(cell, next));
            }
        }
        Ok(())
    }
}

fn colors(field: &Field) -> [usize; 2] {
    let mut colors = [0; 2];
    field.cells().for_each(|cell| colors[cell % 2] += 1);
    colors
}

/// A path through a cell is at least as long as the distances from that cell to both ends.
fn drop_far_cells(field: &mut Field, longest: usize, meter: &mut Meter) -> Result<(), Stop> {
    let mut lease = meter.lease();
    let from_start = field.distances(field.start, None, &mut lease, meter)?;
    let from_target = field.distances(field.target, None, &mut lease, meter)?;
    field.retain(|cell| from_start[cell].saturating_add(from_target[cell]) as usize <= longest);
    Ok(())
}

fn drop_side_blocks(field: &mut Field, meter: &mut Meter) -> Result<(), Stop> {
    let mut lease = meter.lease();
    let mut is_kept = lease.table(field.size(), false)?;
    lease.grow(field.size() * BlockFinder::BYTES_PER_CELL)?;
    let mut finder = BlockFinder::default();
    let neighbor = |cell: usize, direction| {
        (field.links[cell] & way(direction) != 0).then(|| field.beside(cell, direction))
    };
    let kept = finder.between(field.size(), (field.start, field.target), neighbor, meter)?;
    kept.unwrap_or_default().iter().for_each(|&cell| is_kept[cell as usize] = true);
    is_kept[field.start] = true;
    field.retain(|cell| is_kept[cell]);
    Ok(())
}
