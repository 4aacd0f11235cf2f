//! What stands in the way of every path with a free end, or of every loop, in words and marks.

use super::arguments::{BY_SEARCH, Wanted, checker, color_name};
use super::{clues, competition, counted};
use crate::draw::figure::Figure;
use crate::draw::marks::{Tint, is_dark};
use crate::model::evidence::{End, Layout, Obstacle, Pocket, Visit};
use crate::model::{Board, Cell};

/// On a larger board a star is hard to find, so the first few are named.
const MOST_CELLS_AT_A_GLANCE: usize = 1024;
const MOST_LISTED: usize = 3;

/// `left` is the figure's board without what is struck out.
pub fn tell(figure: &mut Figure, left: &Board, obstacle: &Obstacle, mut wanted: Wanted) {
    let (is_loop, may_revisit) = (wanted.rule.is_loop(), wanted.rule.revisit_start());
    if may_revisit
        && !matches!(
            obstacle,
            Obstacle::NoEnd
                | Obstacle::Lost(_)
                | Obstacle::Parity
                | Obstacle::Reach(..)
                | Obstacle::Walk { .. }
        )
    {
        wanted.least -= 1;
        figure.say(format!(
            "The path may step on its start again, so leave out its first step. The rest is a path of {} that \
             begins next to the start, and meets no cell twice.",
            counted(wanted.least, "step")
        ));
    }
    let ends = [left.fixed_start().filter(|_| !is_loop && !may_revisit), left.fixed_target()];
    let (least, steps) = (wanted.least, counted(wanted.least, "step"));
    let (what, cells) = if is_loop { ("loop", least) } else { ("path", least.saturating_add(1)) };
    match obstacle {
        Obstacle::NoEnd => figure.say("A path has two different ends, and no cell is left for one of them."),
        Obstacle::Lost(cell) => clues::lost(figure, *cell, &[], wanted),
        Obstacle::Leg(leg) => clues::leg(figure, leg, wanted),
        Obstacle::Fixed(_) => unreachable!("fixed ends have arguments of their own"),
        Obstacle::Parity => parity(figure, wanted),
        Obstacle::Reach(from, visits) => reach(figure, *from, visits, wanted),
        Obstacle::Walk { .. } => figure.say(BY_SEARCH),
        Obstacle::Cells => figure.say(format!(
            "A {what} of {steps} has {}, and there {}.",
            counted(cells, "cell"),
            if left.open_count() == 1 {
                "is only 1".into()
            } else {
                format!("are only {}", left.open_count())
            }
        )),
        Obstacle::Colors(end) => colors(figure, left, *end, &format!("{what} of {steps}"), cells),
        Obstacle::Blocks(layout) => match layout.as_ref().expect("what settles a case has its layout") {
            Layout::Pieces { count, largest } => pieces(figure, *count, largest, what, cells),
            Layout::Pockets(pockets) => too_many(figure, pockets, is_loop, ends),
            Layout::Chain { cells, cuts, longest } => chain(figure, cells, cuts, *longest, wanted),
        },
        Obstacle::Prices(prices) => {
            checker(figure);
            competition::tell(figure, prices, least, ends, what);
        }
    }
}

fn parity(figure: &mut Figure, Wanted { rule, least, .. }: Wanted) {
    let period = rule.period();
    if rule.is_loop() && least < 4 {
        figure.say("The smallest loop is a square of 4 cells.");
    } else if rule.is_loop() {
        checker(figure);
        figure.say(format!(
            "Each step changes the color, and a loop comes back to its own. So its length is even, and {least} is not."
        ));
    } else if least == 0 {
        figure.say("A path has at least 1 step.");
    } else if !least.is_multiple_of(period) {
        figure.say(format!(
            "A path ends as its pattern does, so its length is a multiple of {period}, and {least} is not."
        ));
    } else {
        checker(figure);
        let colors = if least.is_multiple_of(2) { "the same color" } else { "different colors" };
        figure.say(format!(
            "Each step changes the color, so the ends must have {colors}. No two cells that can be the ends do."
        ));
    }
}

fn reach(figure: &mut Figure, from: End, visits: &[Visit], wanted: Wanted) {
    let (fixed, letter, any, arrives) = match from {
        End::Start => (figure.board.fixed_start(), "S", "any start", "end"),
        End::Target => (figure.board.fixed_target(), "D", "any target", "start"),
    };
    let origin = if fixed.is_some() { letter } else { any };
    if from == End::Target {
        figure.say(format!("Follow the path and its pattern backward from {origin}."));
    }
    let in_time =
        if wanted.is_exact { format!(" within {}", counted(wanted.least, "step")) } else { "".into() };
    if !super::arguments::number(figure, visits.iter(), wanted.rule, origin) {
        return figure.say(format!("No move from {origin} leads to a cell where the path could {arrives}."));
    }
    figure.say(format!("No move completes the pattern{in_time} on a cell where the path could {arrives}."));
}

/// One end has the color of `end`, if that matters.
fn colors(figure: &mut Figure, left: &Board, end: Option<Cell>, what: &str, cells: u64) {
    checker(figure);
    let board = &figure.board;
    let count =
        |dark| figure.cells().filter(|&cell| left.is_open(cell) && is_dark(board, cell) == dark).count();
    let [dark, light] = [true, false].map(|dark| counted(count(dark), &format!("{} cell", color_name(dark))));
    let has = format!("But it has {dark} and {light} to choose from.");
    let needs = match end {
        Some(end) => {
            let (own, other) = (color_name(is_dark(board, end)), color_name(!is_dark(board, end)));
            format!("with an end on a {own} cell needs {} {own} and {} {other}", cells.div_ceil(2), cells / 2)
        }
        None => format!("needs at least {} of each color", cells / 2),
    };
    figure.say(format!("Dark and light cells follow in turn, so a {what} {needs}."));
    figure.say(has);
}

fn star(figure: &mut Figure, cells: &[Cell]) {
    figure.marks.tints.extend(cells.iter().map(|&cell| (cell, Tint::Starred)));
}

fn pieces(figure: &mut Figure, count: usize, largest: &[Cell], what: &str, needed: u64) {
    figure.say(format!("The cells fall into {count} separate pieces, and a {what} stays in one."));
    let piece = match (figure.board.fixed_start(), figure.board.fixed_target()) {
        _ if largest.is_empty() => return figure.say("None can hold both of its ends."),
        (Some(_), _) => "The piece with S",
        (None, Some(_)) => "The piece with D",
        (None, None) => "The largest that could hold it",
    };
    star(figure, largest);
    figure.say(format!(
        "{piece} is starred. It has {}, and the {what} needs {needed}.",
        counted(largest.len(), "cell")
    ));
}

fn too_many(figure: &mut Figure, pockets: &[Pocket], is_loop: bool, ends: [Option<Cell>; 2]) {
    // One more than the spare ends settles it, so only the smallest are shown, though every dead end is.
    let spare_ends = if is_loop { 0 } else { ends.iter().filter(|end| end.is_none()).count() };
    let mut pockets: Vec<&Pocket> = pockets.iter().collect();
    pockets.sort_by_key(|pocket| pocket.cells.len());
    let dead_ends = pockets.partition_point(|pocket| pocket.cells.len() == 1);
    pockets.truncate(dead_ends.max(spare_ends + 1));
    let are_dead_ends = pockets.len() == dead_ends;
    for Pocket { cut, cells } in &pockets {
        star(figure, cells);
        figure.marks.circled.extend(cut.filter(|_| !are_dead_ends));
    }
    let (kind, way) = match are_dead_ends {
        true => ("dead end", "has only one neighbor"),
        false => ("pocket", "hangs on one circled cell"),
    };
    let (count, each) = (counted(pockets.len(), kind), if pockets.len() == 1 { "It" } else { "Each" });
    figure.say(format!("Every cell must be used, including the {count} starred below."));
    if figure.board.cells() > MOST_CELLS_AT_A_GLANCE {
        let places: Vec<_> =
            pockets.iter().take(MOST_LISTED).map(|pocket| pocket.cells[0].to_string()).collect();
        figure.say(format!("Look at {}.", places.join(" and at ")));
    }
    if is_loop {
        return figure
            .say(format!("{each} {way}, which a loop would have to pass twice: on its way in, and out."));
    }
    figure.say(format!("{each} {way}, which a path cannot pass twice. So it must start or end there."));
    figure.say(match ends {
        [None, None] => "But a path has only two ends.",
        [Some(_), _] => "But it starts at S, and so has only one end to spare.",
        [None, Some(_)] => "But it ends at D, and so has only one end to spare.",
    });
}

fn chain(figure: &mut Figure, cells: &[Cell], cuts: &[Cell], longest: usize, wanted: Wanted) {
    if cells.is_empty() {
        return figure.say(match (wanted.rule.is_loop(), figure.board.fixed_start()) {
            (true, Some(_)) => "No way out of S leads back to it, except the way that it came.",
            (true, None) => "No way out of any cell leads back to it, except the way that it came.",
            (false, _) => "No step joins cells where the path could start and end.",
        });
    }
    star(figure, cells);
    figure.marks.circled.extend(cuts);
    let circled = if cuts.is_empty() { "" } else { ", such as those circled," };
    let (what, keeps_to, best) = match (wanted.rule.is_loop(), figure.board.fixed_start()) {
        (true, Some(_)) => ("loop", "one room", "room with S"),
        (true, None) => ("loop", "one room", "room"),
        (false, _) => ("path", "one chain of rooms and corridors", "chain that its ends allow"),
    };
    figure.say(format!(
        "Cells that cut the board in two{circled} can be passed only once, so a {what} keeps to {keeps_to}."
    ));
    figure.say(format!("The best {best} is starred, and has {}.", counted(cells.len(), "cell")));
    let is_by_colors = longest + usize::from(!wanted.rule.is_loop()) < cells.len();
    figure.say(format!(
        "{} allows at most {}, which is fewer than {}.",
        if is_by_colors {
            "Within a room, the colors of a checkerboard follow in turn. So it"
        } else {
            "That"
        },
        counted(longest, "step"),
        wanted.least
    ));
}
