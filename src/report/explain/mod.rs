//! Why a case has its answer, in sentences over a marked board.

mod arguments;
mod competition;
mod nearest;
mod spots;

use self::arguments::Wanted;
use super::figure::Figure;
use super::gallery::heading;
use crate::batch::Numbered;
use crate::budget::Limits;
use crate::format::Case;
use crate::model::evidence::{Argument, Evidence, Statement};
use crate::model::{Path, Reason, Rule, Verdict};
use crate::record::text;
use crate::solver::Solver;

/// Evidence that takes more nodes than this is a search, which needs no more words than that.
const EVIDENCE_NODES: u64 = 2_000_000;
/// A longer path is only drawn.
const MOST_STEPS_SPELLED: usize = 64;

pub struct Explanation {
    pub verdict: Verdict,
    /// The case, and then each first move that has an argument of its own.
    pub figures: Vec<Figure>,
}

/// Explains whether a path obeys the case's rule.
pub fn verdict(solver: &mut Solver, item: &Numbered) -> Explanation {
    let Case { board, rule, format, .. } = &item.case;
    let outcome = solver.solve(board, rule);
    let verdict = outcome.verdict();
    let length = rule.length().map(|length| format!(", length {length}")).unwrap_or_default();
    let mut figure =
        Figure::new(format!("{}{length}: {}", heading(item), format.word(verdict)), board.clone());
    let figures = match outcome.path {
        Some(path) => {
            show_path(&mut figure, path, rule);
            vec![figure]
        }
        // It stands for every length too large to hold, so its parity tells nothing.
        None if rule.length() == Some(u64::MAX) => {
            figure.say(format!("Each step uses up a cell, and the board has only {}.", board.open_count()));
            vec![figure]
        }
        None if verdict == Verdict::No => refutation(solver, figure, rule, Statement::NoPath),
        None => {
            figure.say(format!(
                "A limit was reached first ({}), so there is nothing to explain.",
                outcome.reason
            ));
            vec![figure]
        }
    };
    Explanation { verdict, figures }
}

/// Explains why no path is longer than the longest. The rule's own length is ignored.
pub fn longest(solver: &mut Solver, item: &Numbered) -> Explanation {
    let (board, rule) = (&item.case.board, &item.case.rule.clone().with_length(None));
    let longest = solver.longest(board, rule);
    let mut figure =
        Figure::new(format!("{}, longest {}", heading(item), text::longest_text(&longest)), board.clone());
    let (verdict, length) = (longest.verdict(), longest.path.as_ref().map(Path::len));
    if let Some(path) = longest.path {
        show_path(&mut figure, path, rule);
    }
    if verdict == Verdict::Unknown {
        let (limit, most) = (longest.reason, counted(longest.bound, "step"));
        figure.say(format!("A limit was reached first ({limit}). No path has more than {most}."));
        return Explanation { verdict, figures: vec![figure] };
    }
    let statement = length.map_or(Statement::NoPath, Statement::NoneLonger);
    Explanation { verdict, figures: refutation(solver, figure, rule, statement) }
}

fn show_path(figure: &mut Figure, path: Path, rule: &Rule) {
    let mut sentence = format!("The path drawn has {}", counted(path.len(), "step"));
    if path.len() <= MOST_STEPS_SPELLED {
        let (mut letters, mut strides) = (path.steps(), rule.strides().iter().cycle());
        sentence += ": ";
        while let Some(&stride) = strides.next().filter(|_| letters.len() > 0) {
            sentence.extend(letters.by_ref().take(stride as usize).map(|step| char::from(step.letter())));
            sentence += if rule.is_unit() || letters.len() == 0 { "" } else { " " };
        }
    }
    figure.say(sentence + ".");
    figure.path = Some(path);
}

/// Adds the argument for a true `statement`.
fn refutation(solver: &mut Solver, mut figure: Figure, rule: &Rule, statement: Statement) -> Vec<Figure> {
    let limits = solver.limits();
    solver.set_limits(Limits { nodes: Some(limits.nodes.unwrap_or(EVIDENCE_NODES)), ..limits });
    let evidence = solver.evidence(&figure.board, rule, statement);
    solver.set_limits(limits);
    let evidence = evidence.unwrap_or_else(|limit| {
        assert_ne!(limit, Reason::Path, "the prover has found a path that the solver denied");
        Argument::Search { is_from_target: false, positions: Vec::new() }.into()
    });

    let mut wanted = Wanted { rule, least: rule.length().unwrap_or(0), is_exact: rule.length().is_some() };
    if let Statement::NoneLonger(length) = statement {
        wanted.least = (length + rule.length_step()) as u64;
        let pattern = if rule.is_unit() { "" } else { ", and a whole number of patterns" };
        figure.say(format!(
            "By the checkerboard, every path has an {} length{pattern}, so a longer one would have at least {}.",
            if length.is_multiple_of(2) { "even" } else { "odd" },
            counted(wanted.least, "step")
        ));
    } else if let (None, Some(least)) = (rule.length(), rule.least_length(&figure.board)) {
        wanted.least = least as u64;
        if !matches!(evidence.argument, Argument::Closed(_) | Argument::Search { .. }) {
            let least = counted(least, "step");
            figure.say(format!("To end its pattern on a cell of D's color, a path needs at least {least}."));
        }
    }
    let mut figures = arguments::tell(figure, &evidence, wanted);
    if rests_on_search(&evidence) {
        let bound = match &evidence.argument {
            Argument::Cores(cores) => cores.longest,
            _ => figures[0].board.open_count(),
        };
        nearest::tell(solver, &mut figures[0], rule, bound);
    }
    figures
}

fn rests_on_search(evidence: &Evidence) -> bool {
    match &evidence.argument {
        Argument::Split(parts) => parts.iter().any(|(_, part)| rests_on_search(part)),
        argument => matches!(argument, Argument::Cores(_) | Argument::Search { .. }),
    }
}

/// `1 step`, `2 steps`.
fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
