//! Why a case has its answer, in sentences over a marked board.

mod arguments;
mod clues;
mod competition;
mod ends;
mod nearest;
mod obstacles;
mod spots;

use self::arguments::Wanted;
use super::figure::{Figure, counted};
use super::gallery::{heading, length_asked};
use crate::format::{Case, Unit};
use crate::model::evidence::{Argument, Evidence, Free, Obstacle, Statement};
use crate::model::{Ladder, Path, Reason, Rule, Verdict};
use crate::solver::Solver;

/// Evidence that takes more nodes than this is a search, which needs no more words than that.
const EVIDENCE_NODES: u64 = 2_000_000;
/// A longer path is only drawn.
const MOST_STEPS_SPELLED: usize = 64;

pub struct Explanation {
    pub verdict: Verdict,
    /// The case, and then each part of it, such as a first move, that has an argument of its own.
    pub figures: Vec<Figure>,
}

/// Explains the verdict of a case, or why no path is longer than the longest. The answer, its argument
/// and the nearest lengths all share the limits of one case.
pub fn explain(solver: &mut Solver, number: u64, case: &Case, is_longest: bool) -> Explanation {
    let tell = if is_longest { longest } else { verdict };
    solver.as_one_case(|solver| tell(solver, heading(number, case), case))
}

fn verdict(solver: &mut Solver, heading: String, case: &Case) -> Explanation {
    let Case { board, rule, format, unit, .. } = case;
    let rule = &rule.clone().on(board);
    let outcome = solver.solve(board, rule);
    let verdict = outcome.verdict();
    let caption = format!("{heading}{}: {}", length_asked(case), format.word(verdict));
    let mut figure = Figure::new(caption, board.clone(), rule);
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
        None if verdict == Verdict::No => refutation(solver, figure, rule, *unit, Statement::NoPath),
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

/// The rule's own length is ignored.
fn longest(solver: &mut Solver, heading: String, case: &Case) -> Explanation {
    let (board, rule) = (&case.board, &case.rule.clone().with_length(None));
    let longest = solver.longest(board, rule);
    let mut figure =
        Figure::new(format!("{heading}, longest {}", case.longest_text(&longest)), board.clone(), rule);
    let (verdict, length) = (longest.verdict(), longest.path.as_ref().map(Path::len));
    if let Some(path) = longest.path {
        show_path(&mut figure, path, rule);
    }
    if verdict == Verdict::Unknown {
        let (limit, most) = (longest.reason, counted(longest.bound, "step"));
        figure.say(format!("A limit was reached first ({limit}). No {} has more than {most}.", noun(rule)));
        return Explanation { verdict, figures: vec![figure] };
    }
    let statement = length.map_or(Statement::NoPath, Statement::NoneLonger);
    Explanation { verdict, figures: refutation(solver, figure, rule, case.unit, statement) }
}

fn show_path(figure: &mut Figure, path: Path, rule: &Rule) {
    let first = path.first_cell(&figure.board);
    let ends = match path.cells(first).last() {
        _ if rule.is_loop() => format!("starts and ends at {first}, and "),
        Some(last) if !figure.board.has_fixed_ends() => format!("starts at {first}, ends at {last}, and "),
        _ => String::new(),
    };
    let mut sentence = format!("The {} drawn {ends}has {}", noun(rule), counted(path.len(), "step"));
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
fn refutation(
    solver: &mut Solver,
    mut figure: Figure,
    rule: &Rule,
    unit: Unit,
    statement: Statement,
) -> Vec<Figure> {
    if unit.surplus(rule.is_loop()) > 0 {
        figure.say("In this argument a length counts steps, which are one fewer than the cells.");
    }
    let nodes = if solver.limits().nodes.is_some() { u64::MAX } else { EVIDENCE_NODES };
    let evidence = match solver.evidence(&figure.board, rule, statement, nodes) {
        Ok(Some(evidence)) => evidence,
        Ok(None) => Argument::Search { is_from_target: false, positions: Vec::new() }.into(),
        Err(limit) => {
            assert_ne!(limit, Reason::Path, "the prover has found a path that the solver denied");
            figure.say(format!(
                "The answer is certain, but a limit was reached ({limit}) before an argument was found."
            ));
            return vec![figure];
        }
    };

    let least = least_length(&mut figure, rule, statement, &evidence);
    let wanted = Wanted { rule, least, is_exact: rule.length().is_some() };
    let board = figure.board.clone();
    let mut figures = arguments::tell(figure, &evidence, wanted);
    if rests_on_search(&evidence) {
        let bound = match &evidence.argument {
            Argument::Cores(cores) => cores.longest,
            _ => board.open_count(),
        };
        if statement == Statement::NoPath
            && rule.has_clues()
            && solver.solve(&board, &rule.clone().without_clues()).path.is_some()
        {
            figures[0].say(format!(
                "Without the clues there is such a {}, so it is they that rule it out.",
                noun(rule)
            ));
        }
        nearest::tell(solver, &mut figures[0], &board, rule, unit, bound);
    }
    if let [first, parts @ ..] = &mut figures[..] {
        for part in parts {
            part.is_words_only = part.marks.is_empty() && part.path.is_none() && part.board == first.board;
        }
    }
    figures
}

/// The least length that `statement` denies. It says so if that needs saying.
fn least_length(figure: &mut Figure, rule: &Rule, statement: Statement, evidence: &Evidence) -> u64 {
    let Some(ladder) = Ladder::of(&figure.board, rule) else { return rule.length().unwrap_or(0) };
    let (what, cells, has_two_ends) = (noun(rule), figure.board.open_count(), figure.board.has_fixed_ends());
    if let Statement::NoneLonger(length) = statement {
        let parity = if length.is_multiple_of(2) { "even" } else { "odd" };
        let pattern = if rule.is_unit() { "" } else { ", and a whole number of patterns" };
        let lengths = match ladder.step {
            _ if has_two_ends => {
                format!("By the checkerboard, every path has an {parity} length{pattern}, so a")
            }
            _ if rule.is_loop() => "A loop has an even length, so a".into(),
            1 => "A".into(),
            _ => "A path has a whole number of patterns, so a".into(),
        };
        figure.say(format!(
            "{lengths} longer one would have at least {}.",
            counted(ladder.above(length), "step")
        ));
        return ladder.above(length) as u64;
    }
    let is_by_length = match &evidence.argument {
        Argument::Free(free) => {
            !matches!(free.obstacle, Obstacle::Reach(..) | Obstacle::Lost(_) | Obstacle::Leg(_))
        }
        Argument::Closed(_) | Argument::Lost(_) | Argument::Leg(_) => false,
        argument => !matches!(argument, Argument::Search { .. } | Argument::Covers(_)),
    };
    let covers = |length| {
        !rule.revisit_start() && cells > 1 && length == (cells - usize::from(!rule.is_loop())) as u64
    };
    match (rule.length(), ladder.least) {
        (Some(length), _) if covers(length) && is_by_length => {
            figure.say(format!("A {what} of this length uses all {cells} open cells."))
        }
        (None, least @ 2..) if is_by_length && has_two_ends => figure
            .say(format!("To end its pattern on a cell of D's color, a path needs at least {least} steps.")),
        (None, least @ 2..) if is_by_length => {
            figure.say(format!("The shortest {what} would have {least} steps."))
        }
        _ => {}
    }
    rule.length().unwrap_or(ladder.least as u64)
}

fn rests_on_search(evidence: &Evidence) -> bool {
    match &evidence.argument {
        Argument::Split(parts) => parts.iter().any(|(_, part)| rests_on_search(part)),
        Argument::Free(free) => ends::has_too_many_cases(free) || has_a_search(free),
        argument => matches!(argument, Argument::Cores(_) | Argument::Search { .. }),
    }
}

fn has_a_search(free: &Free) -> bool {
    ends::parts(&free.steps).any(has_a_search)
        || matches!(free.obstacle, Obstacle::Walk { .. })
        || matches!(&free.obstacle, Obstacle::Fixed(evidence) if rests_on_search(evidence))
}

fn noun(rule: &Rule) -> &'static str {
    if rule.is_loop() { "loop" } else { "path" }
}
