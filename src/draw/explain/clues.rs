//! The clues that no path can meet, in words and marks.

use super::arguments::{Wanted, checker};
use super::{counted, noun};
use crate::draw::figure::Figure;
use crate::draw::marks::Tint;
use crate::model::Cell;
use crate::model::evidence::{Fault, Leg, Pocket};

/// The cell of a clue is in one of `pockets`, struck out already, or no longer free.
pub fn lost(figure: &mut Figure, cell: Cell, pockets: &[Pocket], wanted: Wanted) {
    let pocket = pockets.iter().find(|pocket| pocket.cells.contains(&cell));
    let why = match pocket {
        Some(Pocket { cut: None, .. }) => "it lies in the part struck out, which is shut off from the rest",
        Some(Pocket { cut: Some(cut), cells }) => {
            figure.marks.circled.insert(*cut);
            match cells.len() {
                1 => {
                    "that is a dead end. The only way in is from the circled cell, and so is the only way out"
                }
                _ => {
                    "it lies in the part struck out. The only way in is from the circled cell, and so is the only way out"
                }
            }
        }
        None if figure.marks.tints.get(&cell) == Some(&Tint::StruckOut) => "that is one of them",
        None if figure.board.fixed_start() == Some(cell) => "it has left that cell behind by then",
        None => "that cell is a wall, or used already",
    };
    figure
        .marks
        .tints
        .extend(pocket.iter().flat_map(|pocket| &pocket.cells).map(|&cell| (cell, Tint::StruckOut)));
    figure.say(format!("The {} must step on {}, but {why}.", noun(wanted.rule), figure.legend.name(cell)));
    if pocket.is_some_and(|pocket| pocket.cut.is_some()) {
        figure.say("No path can use that cell twice.");
    }
}

pub fn leg(figure: &mut Figure, Leg { posts, steps, is_ordered, fault }: &Leg, wanted: Wanted) {
    let ends =
        [(figure.board.fixed_start(), "S", "its start"), (figure.board.fixed_target(), "D", "its end")];
    let [from, to] = [0, 1].map(|end| match (posts[end], ends[end]) {
        (Some(cell), _) => figure.legend.name(cell),
        (None, (fixed, letter, free)) => if fixed.is_some() { letter } else { free }.into(),
    });
    let (first, gap) =
        (steps[0].unwrap_or(0), steps[0].zip(steps[1]).map(|(first, last)| last.abs_diff(first)));
    let after = |steps: u64| counted(steps, "step");
    let sentence = match *fault {
        Fault::Twice => format!("The clues contradict each other: they put the path on {from} twice."),
        Fault::PastTarget => {
            format!("The path ends as soon as it is on D, but the clues put {to} after that.")
        }
        Fault::Early => format!(
            "The clues put the path on D after {}. It ends there, so it cannot have {}.",
            after(steps[1].unwrap_or(0)),
            wanted.least
        ),
        Fault::NoTime { latest } => match (posts, steps[1]) {
            ([None, _], _) if latest == 0 => {
                format!("The path would have to start on {to}, and it does not.")
            }
            _ if first > latest && (posts[1].is_none() || steps[1].is_none()) => {
                format!("It takes {} to get to {from}, and the whole path has only {latest}.", after(first))
            }
            ([_, None], _) => {
                format!("After all its {}, the path would be on {from}, and not on {to}.", after(latest))
            }
            (_, None) => format!(
                "The path is on {from} after all its {}, so none is left to get to {to}.",
                after(latest)
            ),
            _ if first == latest => {
                format!(
                    "The clues contradict each other: after {}, the path cannot be both on {from} and on {to}.",
                    after(first)
                )
            }
            _ => format!(
                "The clues contradict each other: the order puts {from} before {to}, but the path is there after {first} \
                 and after {}.",
                after(latest)
            ),
        },
        Fault::Color => {
            checker(figure);
            let gap = gap.unwrap_or(0);
            let colors = if gap.is_multiple_of(2) { "the same color" } else { "different colors" };
            figure.say(format!("From {from} to {to}, the path has exactly {}.", after(gap)));
            format!("Each step changes the color, so the two must have {colors}, and they do not.")
        }
        Fault::Closed(ref cells) => {
            figure.marks.tints.extend(cells.iter().map(|&cell| (cell, Tint::Starred)));
            figure.say(match is_ordered {
                true => format!("The path must get from {from} to {to}."),
                false => format!("The path must join {from} and {to}."),
            });
            format!(
                "But from the first{}, only the starred cells are within reach.",
                hindered(figure, *is_ordered)
            )
        }
        Fault::Far { shortest, most } => {
            let how = if gap.is_some() { "exactly" } else { "at most" };
            figure.say(format!("Between {from} and {to}, the path has {how} {}.", after(most)));
            format!("But the shortest way{} takes {shortest}.", hindered(figure, *is_ordered))
        }
    };
    figure.say(sentence);
}

/// What keeps a way from being as short as the walls allow, as a clause.
fn hindered(figure: &Figure, is_ordered: bool) -> String {
    let (clues, board) = (figure.legend.clues(), &figure.board);
    let limits = [
        (!clues.fences.is_empty(), "crossing a fence"),
        (!clues.one_way.is_empty() && is_ordered, "going against an arrow"),
        ((clues.in_order || !clues.at.is_empty()) && is_ordered, "passing a number out of turn"),
        (board.fixed_start().or(board.fixed_target()).is_some(), "passing through an end of the path"),
    ];
    let limits: Vec<_> = limits.into_iter().filter(|limit| limit.0).map(|limit| limit.1).collect();
    match &limits[..] {
        [] => String::new(),
        [only] => format!(" (without {only})"),
        [others @ .., last] => format!(" (without {} or {last})", others.join(", ")),
    }
}
