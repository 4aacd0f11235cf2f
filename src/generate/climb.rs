//! Hill-climbs toward a case that takes a given configuration many nodes.

use std::ops::AddAssign;

use super::{GenerateError, Generator, LengthChoice};
use crate::budget::Limits;
use crate::engine::{Config, Technique};
use crate::format::{Case, End};
use crate::model::{Board, Cell, Ladder, Verdict};
use crate::random::Random;
use crate::solver::Solver;

#[derive(Clone, Copy, Debug)]
pub struct Climb {
    pub config: Config,
    /// Changes tried on each case.
    pub steps: u64,
    /// A case that takes this many nodes is hard enough.
    pub enough_nodes: u64,
}

impl Climb {
    pub(super) fn victim(self, solver: &Solver) -> Solver {
        solver.sibling(self.config, Limits { nodes: Some(self.enough_nodes), ..Limits::default() })
    }
}

/// The nodes that the cases of a suite take the configuration that they were made hard for.
#[derive(Clone, Copy, Debug)]
pub struct Hardness {
    pub cases: u64,
    /// Those that take fewer than the climb was to reach.
    pub fell_short: u64,
    pub least: u64,
    pub most: u64,
    pub total: u64,
}

impl Default for Hardness {
    fn default() -> Hardness {
        Hardness { cases: 0, fell_short: 0, least: u64::MAX, most: 0, total: 0 }
    }
}

impl AddAssign for Hardness {
    #[inline]
    fn add_assign(&mut self, other: Hardness) {
        self.cases += other.cases;
        self.fell_short += other.fell_short;
        (self.least, self.most) = (self.least.min(other.least), self.most.max(other.most));
        self.total += other.total;
    }
}

impl Generator {
    pub(super) fn climb(
        &mut self,
        case: Case,
        wanted: Option<Verdict>,
        random: &mut Random,
    ) -> Result<Case, GenerateError> {
        let Some(Climb { config, steps, enough_nodes }) = self.recipe.climb else { return Ok(case) };
        // A search that is blind to parity does worst on a length of the wrong one, which is always a no.
        let any_parity = config.techniques().is_some_and(|techniques| !techniques.has(Technique::Parity))
            && wanted != Some(Verdict::Yes)
            && !self.recipe.one_path;
        let drawn = case.board.clone();
        let (mut case, mut nodes) = self.hardest_near(case, any_parity);
        for _ in 0..steps {
            self.go_on()?;
            if nodes >= enough_nodes {
                break;
            }
            let Some(board) = mutate(&case.board, self.recipe.ends, random) else { continue };
            let keeps_parity = Ladder::of(&board, &case.rule) == Ladder::of(&case.board, &case.rule);
            let may_keep_length =
                matches!(self.recipe.lengths, LengthChoice::Random | LengthChoice::Between(_))
                    && keeps_parity;
            let changed = match may_keep_length && random.below(4) > 0 {
                true => Some(Case { board, ..case.clone() }),
                false => self.with_length(board, !any_parity, random)?.ok(),
            };
            let Some(changed) = changed else { continue };
            // An equal score is taken too, so that the climb can cross a plateau.
            let (changed, changed_nodes) = self.hardest_near(changed, any_parity);
            if changed_nodes >= nodes && self.accepts(&changed, wanted)? {
                (case, nodes) = (changed, changed_nodes);
            }
        }
        self.skew.climbed += u64::from(case.board != drawn);
        let (fell_short, nodes) = (u64::from(nodes < enough_nodes), nodes.min(enough_nodes));
        self.hardness = Hardness { cases: 1, fell_short, least: nodes, most: nodes, total: nodes };
        Ok(case)
    }

    /// The case and its nodes; or with `any_parity`, at a neighboring length of the wrong parity if
    /// that takes as many.
    fn hardest_near(&mut self, case: Case, any_parity: bool) -> (Case, u64) {
        let mut hardest = (case.clone(), self.nodes_of(&case));
        let fitting = Ladder::of(&case.board, &case.rule).filter(|_| any_parity);
        let Some((fitting, length)) = fitting.zip(case.rule.length()) else { return hardest };
        let allowed = match &self.recipe.lengths {
            LengthChoice::All => return hardest,
            LengthChoice::Between(range) => range.clone(),
            _ => 1..=case.board.open_count() as u64,
        };
        let period = case.rule.period();
        for near in [length.saturating_sub(period), length.saturating_add(period)] {
            if allowed.contains(&near) && near as usize % fitting.step != fitting.least % fitting.step {
                let twin = Case { rule: case.rule.clone().with_length(Some(near)), ..case.clone() };
                let nodes = self.nodes_of(&twin);
                if nodes >= hardest.1 {
                    hardest = (twin, nodes);
                }
            }
        }
        hardest
    }

    fn nodes_of(&mut self, case: &Case) -> u64 {
        self.victim.as_mut().map_or(0, |victim| {
            victim.solve(&case.board, &case.rule);
            victim.stats().nodes()
        })
    }
}

/// Flips one or two cells, or moves an endpoint that is not `given`. `None` if that makes no board.
fn mutate(board: &Board, given: [Option<End>; 2], random: &mut Random) -> Option<Board> {
    let [first, second] = [(); 2].map(|()| Cell::new(random.index(board.rows()), random.index(board.cols())));
    let (mut start, mut target, mut flipped) = (board.fixed_start(), board.fixed_target(), [None; 2]);
    match random.below(8) {
        0 if given[0].is_none() => start = Some(first),
        1 if given[1].is_none() => target = Some(first),
        2..5 => flipped = [Some(first), Some(second)],
        _ => flipped = [Some(first), None],
    }
    let is_open = |cell| board.is_open(cell) != flipped.contains(&Some(cell));
    Board::without_ends(board.rows(), board.cols(), is_open).ok()?.with_ends(start, target).ok()
}
