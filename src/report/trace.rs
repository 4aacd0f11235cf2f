//! The events of a search, one a line.

use std::ops::ControlFlow;

use crate::batch::Failure;
use crate::format::Case;
use crate::model::{Cell, Outcome};
use crate::solver::Solver;
use crate::solver::trace::{Event, Step};

/// Lines are handed on in pieces of about this many bytes.
const PIECE: usize = 1 << 14;

fn name(step: Step) -> &'static str {
    match step {
        Step::Enter(_) => "enter",
        Step::Cut(_) => "cut",
        Step::Found => "found",
        Step::Back => "back",
        Step::Pause => "pause",
    }
}

/// Where a search is bound, as it begins, if the case does not say.
fn chosen_target(event: Event) -> Option<Cell> {
    event.begins().filter(|search| search.is_chosen).map(|search| search.problem.board.target())
}

pub fn text_line(event @ Event { step, depth, cell, .. }: Event) -> String {
    let toward = chosen_target(event).map(|target| format!(" toward {target}")).unwrap_or_default();
    match step {
        Step::Cut(technique) => format!("{depth} cut {cell} {technique}: {}\n", technique.row().sentence),
        _ => format!("{depth} {} {cell}{toward}\n", name(step)),
    }
}

pub fn json_line(event @ Event { step, depth, cell, .. }: Event) -> String {
    let more = match (step, chosen_target(event)) {
        (_, Some(Cell { row, col })) => format!(r#","target":[{row},{col}]"#),
        (Step::Cut(technique), _) => format!(r#","technique":"{technique}""#),
        _ => String::new(),
    };
    let (event, row, col) = (name(step), cell.row, cell.col);
    format!("{{\"event\":\"{event}\",\"depth\":{depth},\"row\":{row},\"col\":{col}{more}}}\n")
}

/// Writes each event as a `line`. `None` if there were more than `most_events`.
pub fn stream(
    solver: &mut Solver,
    case: &Case,
    most_events: u64,
    line: fn(Event) -> String,
    mut write: impl FnMut(String) -> Result<(), Failure>,
) -> Result<Option<Outcome>, Failure> {
    let (mut piece, mut events, mut written) = (String::new(), 0, Ok(()));
    let outcome = solver.trace(&case.board, &case.rule, &mut |event| {
        if piece.len() >= PIECE {
            written = write(std::mem::take(&mut piece));
        }
        if events == most_events || written.is_err() {
            return ControlFlow::Break(());
        }
        events += 1;
        piece += &line(event);
        ControlFlow::Continue(())
    });
    written.and_then(|()| write(piece)).map(|()| outcome)
}
