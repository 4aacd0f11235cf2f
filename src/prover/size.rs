//! The memory that evidence holds, with room for vectors to grow, and for the text that is made of it.

use crate::model::evidence::{
    Argument, Evidence, Fault, Free, Inference, Layout, Leg, Narrowing, Obstacle, Pocket, Prices, Visit,
};

/// For a cell or a visit.
const ITEM: usize = 2 * size_of::<Visit>();
pub const MOVES_LINE: usize = 2 * "moves\n".len();

pub fn bytes_of(Evidence { pockets, argument }: &Evidence) -> usize {
    let of_argument = match argument {
        Argument::Closed(visits) | Argument::Distance { visits, .. } => ITEM * visits.len(),
        Argument::Leg(leg) => of_leg(leg),
        Argument::Prices(prices) => of_prices(prices),
        Argument::Cores(cores) => {
            let cells: usize = cores.cores.iter().map(|core| core.cells.len()).sum();
            of_prices(&cores.prices)
                + ITEM * cells
                + cores.inferences.iter().map(Inference::bytes).sum::<usize>()
        }
        Argument::Split(parts) => parts.iter().map(|(_, part)| bytes_of(part)).sum(),
        Argument::Search { positions, .. } => positions.iter().map(bytes_of).sum(),
        Argument::Free(free) => of_free(free),
        _ => 0,
    };
    2 * size_of::<Evidence>() + of_pockets(pockets) + of_argument
}

pub fn of_step(step: &Narrowing) -> usize {
    let of_parts = match step {
        Narrowing::Ends { kept, others, .. } => ITEM * kept.len() + of_obstacle(others),
        Narrowing::Pockets(pockets) => of_pockets(pockets),
        Narrowing::Within { visits, cells, .. } => ITEM * (visits.len() + cells.len()),
        Narrowing::Trim(cells) => ITEM * cells.len(),
        Narrowing::Case { evidence, .. } | Narrowing::Through { evidence, .. } => of_free(evidence),
    };
    2 * size_of::<Narrowing>() + of_parts
}

fn of_free(Free { steps, board, obstacle }: &Free) -> usize {
    steps.iter().map(of_step).sum::<usize>() + size_of_val(board.words()) + of_obstacle(obstacle)
}

fn of_obstacle(obstacle: &Obstacle) -> usize {
    match obstacle {
        Obstacle::Fixed(evidence) => bytes_of(evidence),
        Obstacle::Walk { positions, .. } => MOVES_LINE * *positions as usize,
        Obstacle::Reach(_, visits) => ITEM * visits.len(),
        Obstacle::Blocks(Some(Layout::Pockets(pockets))) => of_pockets(pockets),
        Obstacle::Blocks(Some(Layout::Pieces { largest: cells, .. } | Layout::Chain { cells, .. })) => {
            ITEM * cells.len()
        }
        Obstacle::Leg(leg) => of_leg(leg),
        Obstacle::Prices(prices) => of_prices(prices),
        _ => 0,
    }
}

fn of_leg(leg: &Leg) -> usize {
    2 * size_of::<Leg>() + if let Fault::Closed(cells) = &leg.fault { ITEM * cells.len() } else { 0 }
}

fn of_pockets(pockets: &[Pocket]) -> usize {
    pockets.iter().map(|pocket| ITEM * (pocket.cells.len() + 4)).sum()
}

fn of_prices(prices: &Prices) -> usize {
    ITEM * (prices.of_cells.len() + prices.stages.len())
}
