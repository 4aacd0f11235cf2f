//! The events of a search, one a line.

use std::ops::ControlFlow;

use crate::batch::Failure;
use crate::format::Case;
use crate::model::Outcome;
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
    }
}

pub fn text_line(Event { step, depth, cell }: Event) -> String {
    match step {
        Step::Cut(technique) => format!("{depth} cut {cell} {technique}: {}\n", technique.row().sentence),
        _ => format!("{depth} {} {cell}\n", name(step)),
    }
}

pub fn json_line(Event { step, depth, cell }: Event) -> String {
    let technique = match step {
        Step::Cut(technique) => format!(r#","technique":"{technique}""#),
        _ => String::new(),
    };
    let (event, row, col) = (name(step), cell.row, cell.col);
    format!("{{\"event\":\"{event}\",\"depth\":{depth},\"row\":{row},\"col\":{col}{technique}}}\n")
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
