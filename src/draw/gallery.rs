//! The figure of a case.

use super::figure::{Figure, counted};
use crate::format::Case;
use crate::grid::distance::DistanceMap;
use crate::model::{Clues, Verdict};
use crate::solver::Solver;

/// What is drawn on each board.
#[derive(Clone, Copy)]
pub struct Overlay {
    /// A path that obeys the case's rule.
    pub path: bool,
    /// The longest path instead.
    pub longest: bool,
    pub distances: bool,
}

/// A case's number, name and size, and all that it asks but its length.
pub fn heading(number: u64, case: &Case) -> String {
    let name = case.name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
    let mut heading = format!("case {number}{name}: {}×{}", case.board.rows(), case.board.cols());
    if !case.rule.is_unit() {
        let strides: Vec<String> = case.rule.strides().iter().map(u32::to_string).collect();
        heading += &format!(", strides {}", strides.join(","));
    }
    heading += match (case.board.fixed_start(), case.board.fixed_target()) {
        _ if case.rule.is_loop() => ", loop",
        (None, None) => ", any start and target",
        (None, Some(_)) => ", any start",
        (Some(_), None) => ", any target",
        (Some(_), Some(_)) => "",
    };
    if case.rule.revisit_start() {
        heading += ", may revisit the start";
    }
    let Clues { fences, one_way, via, in_order, at } = case.rule.clues();
    let clues = [
        (fences.len(), "fence", ""),
        (one_way.len(), "one-way side", ""),
        (via.len(), "waypoint", if *in_order { " in order" } else { "" }),
        (at.len(), "numbered step", ""),
    ];
    for (count, noun, how) in clues.into_iter().filter(|&(count, ..)| count > 0) {
        heading += &format!(", {}{how}", counted(count, noun));
    }
    heading
}

/// The length that a case asks for, as it follows its heading.
pub fn length_asked(Case { board, rule, unit, .. }: &Case) -> String {
    match rule.clone().on(board).length() {
        Some(length) => format!(", length {}", unit.phrase(length, rule.is_loop())),
        None if rule.uses_all_cells() => ", all cells".into(),
        None => String::new(),
    }
}

/// The figure of a case, and whether a limit left something out of it.
pub fn figure(solver: &mut Solver, number: u64, case: &Case, overlay: Overlay) -> (Figure, bool) {
    solver.as_one_case(|solver| overlaid(solver, heading(number, case), case, overlay))
}

fn overlaid(solver: &mut Solver, mut caption: String, case: &Case, overlay: Overlay) -> (Figure, bool) {
    let (mut path, mut verdict) = (None, Verdict::Yes);
    if overlay.longest {
        let longest = solver.longest(&case.board, &case.rule);
        caption += &format!(", longest {}", case.longest_text(&longest));
        (verdict, path) = (longest.verdict(), longest.path);
    } else if overlay.path {
        let outcome = solver.solve(&case.board, &case.rule);
        let length = case.rule.length().or(outcome.path.as_ref().map(|path| path.len() as u64));
        caption += &length
            .map(|length| format!(", length {}", case.unit.phrase(length, case.rule.is_loop())))
            .unwrap_or_default();
        caption += &format!(": {}", case.format.word(outcome.verdict()));
        if outcome.path.is_none() {
            caption += &format!(" ({})", outcome.reason);
        }
        (verdict, path) = (outcome.verdict(), outcome.path);
    } else {
        caption += &if case.rule.uses_all_cells() { ", all cells".into() } else { length_asked(case) };
    }
    let distances = overlay
        .distances
        .then(|| solver.aside(|meter| DistanceMap::past_sides(&case.board, &case.rule, meter)))
        .transpose();
    if let Err(limit) = distances {
        caption += &format!(", no distances ({limit})");
    }
    let is_undecided = verdict == Verdict::Unknown || distances.is_err();
    let rule = if overlay.longest { case.rule.clone().with_length(None) } else { case.rule.clone() };
    (
        Figure {
            path,
            distances: distances.ok().flatten(),
            ..Figure::new(caption, case.board.clone(), &rule)
        },
        is_undecided,
    )
}
