//! Puzzles of numbers: a random path over all cells, numbered throughout, and then thinned.

use super::{GenerateError, Generator, Recipe, Rejection, out_of_reach};
use crate::budget::{Meter, Stop};
use crate::engine::deduce::Puzzle;
use crate::format::{Case, Numbers};
use crate::model::{Board, Cell, Clues, Direction, Problem, Rule, Side};
use crate::random::Random;

impl Generator {
    /// A puzzle whose only solution is `path`, which covers `board`, and that needs each of its numbers.
    pub(super) fn puzzle(
        &mut self,
        numbers: Numbers,
        board: Board,
        path: &[Cell],
        random: &mut Random,
    ) -> Result<Result<Case, Rejection>, GenerateError> {
        let Recipe { format, unit, .. } = self.recipe;
        let fences = fences_beside(path, &board, self.recipe.fences, random);
        let rule_showing = |is_shown: &[bool]| {
            let shown = (0..).zip(path.iter().copied()).filter(|&(step, _)| is_shown[step as usize]);
            let mut clues = Clues { fences: fences.clone(), ..Clues::default() };
            match numbers {
                Numbers::Order => (clues.via, clues.in_order) = (shown.map(|(_, cell)| cell).collect(), true),
                Numbers::Steps => clues.at = shown.collect(),
            }
            Rule::default().with_all_cells().on(&board).with_clues(clues).expect("it is no loop")
        };
        let mut is_unique = |is_shown: &[bool]| {
            let problem = Problem::new(&board, &rule_showing(is_shown));
            let is_unique = self.solver.aside(|meter| is_only(path, &problem, meter));
            is_unique.map_err(|reason| out_of_reach(reason, "the number of paths", &board))
        };
        let mut steps: Vec<usize> = (1..path.len() - 1).collect();
        let mut is_shown: Vec<bool> = (0..path.len()).map(|step| step > 0 && step + 1 < path.len()).collect();
        // Two free ends may trade places.
        if !is_unique(&is_shown)? {
            return Ok(Err(Rejection::NotOnePath));
        }
        // One pass is enough: a number that is needed among more others is needed among fewer.
        while !steps.is_empty() {
            let step = steps.swap_remove(random.index(steps.len()));
            is_shown[step] = false;
            is_shown[step] = !is_unique(&is_shown)?;
        }
        let case = Case { unit, ..Case::new(board.clone(), rule_showing(&is_shown), format) };
        Ok(Ok(case))
    }
}

/// Whether `problem` has no other solution than `path`.
fn is_only(path: &[Cell], problem: &Problem, meter: &mut Meter) -> Result<bool, Stop> {
    let mut puzzle = Puzzle::new(problem, problem.length(), meter)?;
    while let Some(found) = puzzle.next_path(meter)? {
        if !found.cells(found.first_cell(&problem.board)).eq(path.iter().copied()) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Up to `most` random sides between open cells, which `path` does not cross.
fn fences_beside(path: &[Cell], board: &Board, most: u64, random: &mut Random) -> Vec<Side> {
    let mut sides = Vec::new();
    for (step, &cell) in path.iter().enumerate() {
        let near = &path[step.saturating_sub(1)..path.len().min(step + 2)];
        let own = [Direction::Right, Direction::Down].map(|way| Side::new(cell, way));
        sides.extend(
            own.into_iter().filter(|side| side.is_passage_on(board) && !near.contains(&side.beyond())),
        );
    }
    (0..most.min(sides.len() as u64)).map(|_| sides.swap_remove(random.index(sides.len()))).collect()
}

#[cfg(test)]
mod tests {
    use crate::check::reference;
    use crate::{Case, Clues, End, Numbers, Rule, SuiteRequest};

    #[test]
    fn a_puzzle_has_one_solution_and_needs_every_number() {
        let (any, corner) = (Some(End::Any), Some(End::At(0, 0)));
        let kinds = [
            (Numbers::Order, 0, [None, None]),
            (Numbers::Order, 2, [corner, None]),
            (Numbers::Steps, 0, [None, None]),
            (Numbers::Steps, 1, [None, any]),
            (Numbers::Steps, 2, [any, any]),
        ];
        for (numbers, fences, [start, target]) in kinds {
            let (rows, cols, walls, puzzle) =
                (4..=4, if start == any { 3..=3 } else { 5..=5 }, Some(0..=10), Some(numbers));
            let request = SuiteRequest {
                count: 16,
                rows,
                cols,
                walls,
                puzzle,
                fences,
                start,
                target,
                ..Default::default()
            };
            let mut clues_seen = 0;
            for case in request.cases().unwrap() {
                let Case { board, rule, .. } = case.unwrap();
                let solutions = |rule: &Rule| reference::all_paths(&board, rule).len();
                let clues = rule.clues();
                assert_eq!(solutions(&rule), 1, "{board:?} {rule:?}");
                assert!(clues.fences.len() as u64 <= fences && rule.uses_all_cells());
                for index in 0..clues.via.len() + clues.at.len() {
                    let mut fewer: Clues = clues.clone();
                    match numbers {
                        Numbers::Order => drop(fewer.via.remove(index)),
                        Numbers::Steps => drop(fewer.at.remove(index)),
                    }
                    assert!(solutions(&rule.clone().with_clues(fewer).unwrap()) > 1, "{board:?} {rule:?}");
                    clues_seen += 1;
                }
            }
            assert!(clues_seen > 0);
        }
    }
}
