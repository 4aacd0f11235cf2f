//! Where a free end can be, and then the cells that are left for it, one figure each.

use super::arguments::{self, BY_SEARCH, Wanted};
use super::{counted, obstacles};
use crate::draw::figure::Figure;
use crate::draw::marks::Tint;
use crate::model::evidence::{End, Free, Narrowing, Obstacle};
use crate::model::{Board, Cell, Ladder, Rule};

/// With more cases than this, none is told.
const MOST_CASES: usize = 4;

/// The cases that the steps split off, with the evidence for each.
pub fn parts(steps: &[Narrowing]) -> impl Iterator<Item = &Free> {
    steps.iter().filter_map(|step| match step {
        Narrowing::Case { evidence, .. } | Narrowing::Through { evidence, .. } => Some(evidence),
        _ => None,
    })
}

fn cases(free: &Free) -> usize {
    parts(&free.steps).map(cases).sum::<usize>() + usize::from(!matches!(free.obstacle, Obstacle::NoEnd))
}

pub fn has_too_many_cases(free: &Free) -> bool {
    cases(free) > MOST_CASES
}

pub fn tell(figure: Figure, free: &Free, wanted: Wanted) -> Vec<Figure> {
    // The marks are not true of a shorter path, and would cover it.
    let is_unmarked = matches!(free.obstacle, Obstacle::NoEnd | Obstacle::Cells | Obstacle::Walk { .. });
    if figure.path.is_some() && !(free.steps.is_empty() && is_unmarked) {
        let caption = format!("at least {}", counted(wanted.least, "step"));
        let mut figures = tell_from(figure.part(caption, figure.board.clone()), &free.steps, free, wanted);
        figures.insert(0, figure);
        return figures;
    }
    tell_from(figure, &free.steps, free, wanted)
}

/// `steps` are the last of `free`.
fn tell_from(mut figure: Figure, steps: &[Narrowing], free: &Free, wanted: Wanted) -> Vec<Figure> {
    let is_case = |step: &Narrowing| matches!(step, Narrowing::Case { .. } | Narrowing::Through { .. });
    let (narrowings, steps) = steps.split_at(steps.iter().position(is_case).unwrap_or(steps.len()));
    if steps.is_empty() && matches!(free.obstacle, Obstacle::Walk { .. }) {
        figure.say(BY_SEARCH);
        return vec![figure];
    }
    let (board, has_narrowed_ends) = narrow(&mut figure, narrowings, wanted);
    if steps.is_empty() && (!has_narrowed_ends || matches!(free.obstacle, Obstacle::Lost(_))) {
        return close(figure, free, wanted);
    } else if has_too_many_cases(free) {
        let by = if wanted.rule.is_loop() { "a cell that the loop holds" } else { "the cells of the ends" };
        figure.say(format!(
            "No short argument covers all that is left. It falls into {} cases by {by}, and each fails for a \
             reason of its own.",
            cases(free)
        ));
        return vec![figure];
    }
    // The two ways round are one path, so the case needs no figure of its own.
    if let ([], [Narrowing::Case { end, cell, evidence, .. }], Obstacle::NoEnd) =
        (narrowings, steps, &free.obstacle)
    {
        figure.say(format!("It can be read either way round, so let it {} at {cell}.", verb(*end)));
        figure.board = with_end(&board, *end, *cell);
        return tell(figure, evidence, wanted);
    }

    let (split, later) = steps.split_at(steps.iter().position(|step| !is_case(step)).unwrap_or(steps.len()));
    let (mut figures, mut board) = (Vec::new(), board);
    for step in split {
        match step {
            Narrowing::Case { end, cell, is_either, evidence } => {
                let caption = format!("{}ing at {cell}", verb(*end));
                let mut part = figure.part(caption, with_end(&board, *end, *cell));
                if *is_either {
                    part.say("Read backward, this also covers the paths with their other end there.");
                }
                figures.extend(tell(part, evidence, wanted));
            }
            Narrowing::Through { cell, evidence } => {
                board = without(&board, |other| other == *cell);
                figures.extend(through(&figure, &board, *cell, evidence, wanted));
            }
            _ => {}
        }
    }
    if !matches!((later, &free.obstacle), ([], Obstacle::NoEnd)) {
        let caption = match (later, &free.obstacle) {
            ([], Obstacle::Fixed(_)) => format!("from {} to {}", free.board.start(), free.board.target()),
            _ if split.is_empty() => "with the ends that are left".into(),
            _ if wanted.rule.is_loop() => "every other loop".into(),
            _ => "with the ends anywhere else".into(),
        };
        let board = if later.is_empty() { free.board.clone() } else { board };
        figures.extend(tell_from(figure.part(caption, board), later, free, wanted));
    }
    figure.say(match (split, later, &free.obstacle) {
        ([], _, Obstacle::NoEnd) => "So there is no such path.".into(),
        ([], ..) => "The next part rules out those ends too.".into(),
        ([Narrowing::Through { cell, .. }], [], Obstacle::NoEnd) => match figure.board.fixed_start() {
            Some(_) => "Every loop holds S.".into(),
            None => format!("Every loop holds {}.", figure.legend.name(*cell)),
        },
        _ => "No one argument covers all that is left, so each case follows by itself.".to_owned(),
    });
    figures.insert(0, figure);
    figures
}

/// Tells the last obstacle on `figure`.
fn close(mut figure: Figure, Free { board, obstacle, .. }: &Free, wanted: Wanted) -> Vec<Figure> {
    for (end, known, left) in [
        (End::Start, figure.board.fixed_start(), board.fixed_start()),
        (End::Target, figure.board.fixed_target(), board.fixed_target()),
    ] {
        if let (None, Some(cell)) = (known, left) {
            figure.say(format!("It can only {} at {cell}.", verb(end)));
            figure.board = with_end(&figure.board, end, cell);
        }
    }
    let Obstacle::Fixed(evidence) = obstacle else {
        obstacles::tell(&mut figure, board, obstacle, wanted);
        return vec![figure];
    };
    figure.board = board.clone();
    let (rule, mut least) =
        (&wanted.rule.clone().with_length(wanted.is_exact.then_some(wanted.least)), wanted.least);
    let fitting = Ladder::of(board, rule).and_then(|ladder| ladder.at_least(least));
    if let Some(fitting) = fitting.filter(|&fitting| !wanted.is_exact && fitting > least) {
        least = fitting;
        figure.say(format!("Between cells of these colors, that takes at least {}.", counted(least, "step")));
    }
    arguments::tell(figure, evidence, Wanted { rule, least, ..wanted })
}

fn through(figure: &Figure, board: &Board, cell: Cell, evidence: &Free, wanted: Wanted) -> Vec<Figure> {
    let wanted = Wanted { rule: &Rule::default(), least: wanted.least - 2, ..wanted };
    let board = board.clone().with_ends(None, None).expect("any board may have free ends");
    let mut part = figure.part(format!("loops through {cell}"), board);
    part.say(format!(
        "Take that cell away. What is left of such a loop is a path of {}{} between two of its neighbors.",
        if wanted.is_exact { "" } else { "at least " },
        counted(wanted.least, "step")
    ));
    tell(part, evidence, wanted)
}

/// Tells steps that split off no case. Returns the board that they leave, and whether they narrow an end.
fn narrow(figure: &mut Figure, steps: &[Narrowing], wanted: Wanted) -> (Board, bool) {
    let (mut left, mut struck, mut unpassed) = ([None; 2], Vec::new(), 0);
    let mut last_ground = "";
    for step in steps {
        match step {
            Narrowing::Ends { end, kept, others } => {
                left[*end as usize] = Some(kept);
                let cells = match kept[..] {
                    [] => "no cell".into(),
                    [cell] => format!("only {cell}"),
                    _ => counted(kept.len(), "cell"),
                };
                let (why, verb) = (ground(others, wanted), verb(*end));
                figure.say(match std::mem::replace(&mut last_ground, why) == why {
                    true => format!("That also leaves {cells} where it can {verb}."),
                    false => format!("{why}, which leaves {cells} where it can {verb}."),
                });
            }
            Narrowing::Pockets(pockets) => struck.extend(pockets.iter().flat_map(|pocket| &pocket.cells)),
            Narrowing::Within { cells, .. } => {
                unpassed += cells.len();
                struck.extend(cells);
            }
            Narrowing::Trim(cells) => struck.extend(cells),
            Narrowing::Case { .. } | Narrowing::Through { .. } => {}
        }
    }
    figure.marks.tints.extend(struck.iter().map(|&cell: &Cell| (cell, Tint::StruckOut)));
    let mut board = without(&figure.board, |cell| figure.marks.tints.contains_key(&cell));
    let mut marked = Vec::new();
    for (end, letter) in [(End::Start, "s"), (End::Target, "d")] {
        let cells: Vec<Cell> =
            left[end as usize].into_iter().flatten().copied().filter(|&cell| board.is_open(cell)).collect();
        cells.iter().for_each(|&cell| figure.marks.note(cell, letter));
        marked.extend((!cells.is_empty()).then(|| format!("{letter} marks where it can {}", verb(end))));
        if let [cell] = cells[..] {
            board = with_end(&board, end, cell);
        }
    }
    if !marked.is_empty() {
        figure.say(format!("Below, {}.", marked.join(", and ")));
    }
    let cells = counted(struck.len(), "cell");
    match (struck.is_empty(), wanted.rule.is_loop(), figure.board.fixed_start()) {
        (true, ..) => {}
        _ if unpassed == struck.len() => figure.say(format!(
            "Even if the moves of the pattern could cross each other, none on the way between the path's ends \
             would pass the {cells} struck out."
        )),
        (_, false, _) => figure.say(format!("No path between such ends can use the {cells} struck out.")),
        (_, true, start) => figure.say(format!(
            "A loop passes no cell twice, so it keeps to one room. No room {}that is large enough holds the \
             {cells} struck out.",
            if start.is_some() { "with S " } else { "" }
        )),
    }
    (board, left != [None; 2])
}

fn ground(obstacle: &Obstacle, wanted: Wanted) -> &'static str {
    match obstacle {
        Obstacle::Parity => "Each step of the path changes the color of a checkerboard",
        Obstacle::Leg(_) => "Its lowest and highest numbers say how many steps its ends are from them",
        Obstacle::Reach(..) if wanted.rule.is_unit() => "The path's ends must be within reach of each other",
        Obstacle::Reach(..) => "The moves of the pattern must lead from one end to the other",
        Obstacle::Prices(_) => {
            "Cells of one color compete for their neighbors, and the path has few steps to spare"
        }
        _ => {
            "The path must meet enough cells of each color, and cannot come back out of a dead end or a pocket"
        }
    }
}

fn verb(end: End) -> &'static str {
    ["start", "end"][end as usize]
}

/// The other end is set free if it was on the same cell.
fn with_end(board: &Board, end: End, cell: Cell) -> Board {
    let mut ends = board.ends().map(|end| end.filter(|&end| end != cell));
    ends[end as usize] = Some(cell);
    board.clone().with_ends(ends[0], ends[1]).expect("an end is an open cell")
}

fn without(board: &Board, is_gone: impl Fn(Cell) -> bool) -> Board {
    let [start, target] = board.ends().map(|end| end.filter(|&end| !is_gone(end)));
    let walls = Board::without_ends(board.rows(), board.cols(), |cell| board.is_open(cell) && !is_gone(cell));
    walls.and_then(|walls| walls.with_ends(start, target)).expect("the ends that are left are open")
}
