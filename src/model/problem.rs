//! What the solver works on: a case, or any part of one.

use super::{Board, Clues, Features, Ladder, Path, Rule, Transform};

/// The paths on a board that obey a rule, with its length and its clues.
#[derive(Clone, Debug)]
pub struct Problem {
    pub board: Board,
    pub rule: Rule,
    /// The index of the first move's stride. The last move is always the pattern's last.
    pub first_phase: usize,
}

impl Problem {
    pub fn new(board: &Board, rule: &Rule) -> Problem {
        Problem { board: board.clone(), rule: rule.clone().on(board), first_phase: 0 }
    }

    pub fn features(&self) -> Features {
        Features::of(&self.board, &self.rule)
    }

    pub fn is_unit(&self) -> bool {
        self.rule.is_unit()
    }

    pub fn length(&self) -> Option<usize> {
        self.rule.length().map(|length| usize::try_from(length).unwrap_or(usize::MAX))
    }

    /// The cells that a path may step on.
    pub fn free_cells(&self) -> usize {
        self.board
            .open_count()
            .saturating_sub(usize::from(!self.rule.revisit_start() && !self.rule.is_loop()))
    }

    /// `None` if no length has both the right parity and a whole number of patterns.
    pub fn ladder(&self) -> Option<Ladder> {
        Ladder::from_phase(self.first_phase, &self.board, &self.rule)
    }

    /// Whether its clues say much at every cell: they number single steps, or give a direction to a path of
    /// them over all cells.
    pub fn is_puzzle(&self) -> bool {
        let features = self.features();
        let uses_all = self.length() == Some(self.free_cells()) && !features.can_be_swept_freely();
        features.are_within(Features::CLUES.and(Features::FREE_END))
            && (uses_all || features.meet(Features::AT) && self.length().is_some())
    }

    /// The same paths, walked from the other end. They too begin at `first_phase`.
    pub fn reversed(&self) -> Option<Problem> {
        let Problem { board, rule, first_phase } = self;
        Transform::reversal(board).onto(board.clone(), board.ends(), rule, *first_phase)
    }

    /// A problem with all its paths and more, that more engines honor: first without the clues that need
    /// a direction, and then with none but fences.
    pub fn relaxed(&self) -> Option<Problem> {
        let Clues { fences, one_way, via, in_order, at } = self.rule.clues();
        let mut clues = Clues { fences: fences.clone(), ..Clues::default() };
        if !one_way.is_empty() || *in_order || !at.is_empty() {
            clues.via = self.rule.clues().cells().collect();
            clues.fences.extend(one_way.iter().filter(|&&side| self.rule.clues().bars(side)));
        } else if via.is_empty() {
            return None;
        }
        Some(Problem { rule: self.rule.clone().with_clues(clues).ok()?, ..self.clone() })
    }

    /// Whether a path of a relaxation meets the clues too.
    pub fn is_met_by(&self, path: &Path) -> bool {
        let cells: Vec<_> = path.cells(path.first_cell(&self.board)).collect();
        self.rule.clues().after(&cells).is_some_and(|left| left.via.is_empty() && left.at.is_empty())
    }
}
