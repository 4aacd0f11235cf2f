//! Each kind of evidence, in words and marks.

use super::{clues, competition, counted, ends, spots};
use crate::draw::figure::Figure;
use crate::draw::marks::{Tint, is_dark};
use crate::model::evidence::{Argument, Evidence, Pocket, Visit};
use crate::model::{Board, Cell, Direction, Rule};

pub const BY_SEARCH: &str =
    "No short argument was found: only a search of every way shows that there is no such path.";

/// The paths that the evidence denies: those of `least` steps, or of more unless it `is_exact`.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub rule: &'a Rule,
    pub least: u64,
    pub is_exact: bool,
}

/// `figure` with the evidence, and after it the figures of any parts.
pub fn tell(mut figure: Figure, Evidence { pockets, argument }: &Evidence, wanted: Wanted) -> Vec<Figure> {
    let start = if wanted.rule.revisit_start() { "counting S" } else { "besides S" };
    match argument {
        Argument::Parity => parity(&mut figure, &format!("{} is not", wanted.least)),
        Argument::Pattern => pattern(&mut figure, wanted.rule),
        Argument::Cells { needed, free } => figure.say(format!(
            "Each step uses up a cell, so it takes {needed} of them, and the board has only {} {start}.",
            counted(free, "open cell")
        )),
        Argument::Colors { needed, free } => {
            strike_out(&mut figure, pockets);
            checker(&mut figure);
            figure.say(format!(
                "Steps land on light and dark cells in turn, so a path of {} needs {} light and {} dark.",
                counted(wanted.least, "step"),
                needed[1],
                needed[0]
            ));
            let (scarce, missing) = if free[1] < needed[1] {
                ("light", needed[1] - free[1])
            } else {
                ("dark", needed[0] - free[0])
            };
            figure.say(format!(
                "There are {} light and {} dark {start}: {} too few.",
                free[1],
                free[0],
                counted(missing, &format!("{scarce} cell"))
            ));
        }
        Argument::Closed(visits) => {
            number(&mut figure, visits.iter(), wanted.rule, "S");
            let (has_fences, has_arrows) =
                (!figure.legend.clues().fences.is_empty(), !figure.legend.clues().one_way.is_empty());
            let walls = ["Walls", "Walls and fences", "Walls and arrows", "Walls, fences and arrows"];
            let walls = walls[usize::from(has_fences) + 2 * usize::from(has_arrows)];
            figure.say(match (visits.len(), wanted.rule.is_unit()) {
                (1, _) => "No move from S is possible.".into(),
                (_, true) => format!("{walls} shut those cells in, and D is not among them."),
                (_, false) => "No move from them leads anywhere new, and none ends the pattern on D.".into(),
            });
        }
        Argument::Distance { visits, shortest } => {
            number(&mut figure, visits.iter().filter(|visit| visit.steps < *shortest), wanted.rule, "S");
            let shortest = counted(shortest, "step");
            figure
                .say(format!("The shortest way to D takes {shortest}, which is more than {}.", wanted.least));
        }
        Argument::Lost(cell) => clues::lost(&mut figure, *cell, pockets, wanted),
        Argument::Leg(leg) => clues::leg(&mut figure, leg, wanted),
        Argument::Prices(prices) => {
            strike_out(&mut figure, pockets);
            checker(&mut figure);
            let ends = figure.board.ends();
            competition::tell(&mut figure, prices, wanted.least, ends, "path");
        }
        Argument::Cores(cores) if cores.longest > 0 => {
            strike_out(&mut figure, pockets);
            spots::tell(&mut figure, cores, wanted.least);
        }
        Argument::Split(parts) => return first_moves(figure, parts, wanted),
        Argument::Free(free) => return ends::tell(figure, free, wanted),
        Argument::Covers(parts) => return covers(figure, parts, wanted.rule),
        Argument::Cores(_) | Argument::Search { .. } | Argument::Moves | Argument::Again => {
            figure.say(BY_SEARCH);
        }
    }
    vec![figure]
}

pub fn color_name(is_dark: bool) -> &'static str {
    if is_dark { "dark" } else { "light" }
}

pub fn checker(figure: &mut Figure) {
    figure.marks.is_checkered = true;
    let color = |cell| color_name(is_dark(&figure.board, cell));
    let ends = match (figure.board.fixed_start().map(color), figure.board.fixed_target().map(color)) {
        (Some(start), Some(target)) if start == target => format!(": S is {start}, and D is {target} too"),
        (Some(start), Some(target)) => format!(": S is {start}, and D is {target}"),
        (Some(start), None) => format!(": S is {start}"),
        (None, Some(target)) => format!(": D is {target}"),
        (None, None) => String::new(),
    };
    figure.say(format!("Color the board like a checkerboard{ends}."));
}

fn parity(figure: &mut Figure, but: &str) {
    checker(figure);
    let parity = if is_dark(&figure.board, figure.board.target()) { "even" } else { "odd" };
    figure.say(format!("Each step changes the color, so the length of every path is {parity}, and {but}."));
}

fn pattern(figure: &mut Figure, rule: &Rule) {
    let period = rule.period();
    let whole = format!("A path ends as its pattern does, so its length is a multiple of {period}");
    match rule.length() {
        Some(0) => figure.say("S and D are different cells, so a path has at least 1 step."),
        Some(length) => figure.say(format!("{whole}, and {length} is not.")),
        None => {
            figure.say(format!("{whole}."));
            parity(figure, &format!("no multiple of {period} is"));
        }
    }
}

fn strike_out(figure: &mut Figure, pockets: &[Pocket]) {
    let (mut walled_in, mut dead_ends, mut behind) = (0, 0, 0);
    for Pocket { cut, cells } in pockets {
        figure.marks.tints.extend(cells.iter().map(|&cell| (cell, Tint::StruckOut)));
        match (cut, cells.len()) {
            (None, size) => walled_in += size,
            (Some(_), 1) => dead_ends += 1,
            (Some(cut), size) => {
                figure.marks.circled.insert(*cut);
                behind += size;
            }
        }
    }
    let kinds = [
        (walled_in, "walled off"),
        (dead_ends, "at a dead end"),
        (behind, "behind a circled cut cell, which a path would have to pass twice"),
    ];
    let kinds: Vec<_> = kinds.into_iter().filter(|&(cells, _)| cells > 0).collect();
    let places = match kinds[..] {
        [] => return,
        [(_, kind)] => kind.to_owned(),
        _ => kinds.iter().map(|(cells, kind)| format!("{cells} {kind}")).collect::<Vec<_>>().join(", "),
    };
    let cells = counted(walled_in + dead_ends + behind, "cell");
    figure.say(format!("No path can use the {cells} struck out: {places}."));
}

/// False if there is nothing to number.
pub fn number<'a>(
    figure: &mut Figure,
    visits: impl Iterator<Item = &'a Visit>,
    rule: &Rule,
    origin: &str,
) -> bool {
    visits.filter(|visit| visit.steps > 0).for_each(|visit| figure.marks.note(visit.cell, visit.steps));
    if figure.marks.labels.is_empty() {
        return false;
    }
    let has_clue_numbers = figure.legend.ranks.len() + figure.legend.numbers.len() > 0;
    let each = if has_clue_numbers { "Each plain number" } else { "Each number" };
    figure.say(if rule.is_unit() {
        format!("{each} is the fewest steps from {origin} to its cell.")
    } else {
        format!(
            "Let the moves cross each other, which can only help. {each} is the fewest steps after which \
         a move ends on its cell, at one place in the pattern."
        )
    });
    if figure.marks.labels.values().any(|label| label.contains('/')) {
        figure.say("Where moves end on a cell at several places in the pattern, it has a number for each, with / between.");
    }
    true
}

fn covers(mut figure: Figure, parts: &[Evidence; 2], rule: &Rule) -> Vec<Figure> {
    figure.say("A path over all cells may step on its start again or not, so take each kind by itself.");
    let (board, mut figures) = (figure.board.clone(), vec![figure]);
    for ((rule, evidence), kind) in rule.covers(&board).iter().zip(parts).zip(["never", "once"]) {
        let least = rule.length().expect("each kind has one length");
        let part = figures[0].part(format!("{kind} back on the start, length {least}"), board.clone());
        figures.extend(tell(part, evidence, Wanted { rule, least, is_exact: true }));
    }
    figures
}

fn first_moves(mut figure: Figure, parts: &[(Direction, Evidence)], wanted: Wanted) -> Vec<Figure> {
    let (board, stride) = (figure.board.clone(), wanted.rule.strides()[0]);
    figure.say(format!(
        "The path may step on S again, so take each first move by itself. There {} that could lead on.",
        if parts.len() == 1 { "is 1".into() } else { format!("are {}", parts.len()) }
    ));
    let rule = &wanted.rule.clone().with_revisit_start(false);
    let wanted = Wanted { rule, least: wanted.least.saturating_sub(stride.into()), ..wanted };
    let mut figures = vec![figure];
    for (way, evidence) in parts {
        let steps = std::iter::successors(Some(board.start()), |&cell| Some(way.from(cell)));
        let mut passed: Vec<Cell> = steps.skip(1).take(stride as usize).collect();
        let end = passed.pop().expect("a stride is at least 1");
        let is_open = |cell| board.is_open(cell) && !passed.contains(&cell);
        let rest =
            Board::new(board.rows(), board.cols(), end, board.target(), is_open).expect("the move is legal");
        let mut part =
            figures[0].part(format!("first move {}, to {end}", format!("{way:?}").to_lowercase()), rest);
        let left = match wanted.least {
            0 => String::new(),
            least if wanted.is_exact => format!(", with {} to go", counted(least, "step")),
            least => format!(", with at least {} to go", counted(least, "step")),
        };
        part.say(format!("S now marks where that move ends{left}."));
        if let [_, next, ..] = rule.strides() {
            part.say(format!("The pattern goes on with its second stride, {next}."));
        }
        figures.extend(tell(part, evidence, wanted));
    }
    figures
}
