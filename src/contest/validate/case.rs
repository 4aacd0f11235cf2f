//! What is checked of a case once its layout is right: its ends, its clues, and a length of all its cells.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::contest::Contest;
use crate::format::End;
use crate::generate::LengthChoice;
use crate::model::{Board, Cell, Clues, Role, Rule, Side};

/// The keys that a case in JSON may have.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Object<'a> {
    #[serde(borrow)]
    pub board: Vec<&'a str>,
    pub strides: Option<Vec<u32>>,
    pub length: Option<Value>,
    start: Option<Value>,
    target: Option<Value>,
    #[serde(rename = "loop")]
    is_loop: Option<bool>,
    #[serde(default)]
    fences: Vec<WrittenSide>,
    #[serde(default)]
    one_way: Vec<WrittenSide>,
    #[serde(default)]
    via: Vec<[usize; 2]>,
    #[serde(default)]
    in_order: bool,
    #[serde(default)]
    at: Vec<(u64, usize, usize)>,
    #[serde(rename = "name")]
    _name: Option<IgnoredAny>,
    #[serde(rename = "tags")]
    _tags: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a side, as in [1, 2, \"R\"] or [[1, 2], [1, 3]]")]
enum WrittenSide {
    OfCell(Side),
    Between([[usize; 2]; 2]),
}

impl WrittenSide {
    fn side(&self) -> Result<Side, String> {
        match *self {
            WrittenSide::OfCell(side) => Ok(side),
            WrittenSide::Between(pair) => {
                let [from, to] = pair.map(|[row, col]| Cell::new(row, col));
                Side::between(from, to).ok_or(format!("expected two cells side by side, found {pair:?}"))
            }
        }
    }
}

/// A case, as far as it has been read.
pub struct Seen {
    pub cols: usize,
    pub length: Option<u64>,
    pub is_loop: bool,
    /// The ends that the contest or the case's keys give, and that need no mark.
    given: [Option<End>; 2],
    marked: [Option<Cell>; 2],
    /// For a known judge even those are marked.
    needs_marks: bool,
    is_open: Vec<bool>,
    clues: Clues,
}

impl Seen {
    pub fn new(contest: &Contest) -> Seen {
        let (given, is_loop) = (contest.ends, contest.looping);
        Seen {
            cols: 0,
            length: None,
            is_loop,
            given,
            marked: [None; 2],
            needs_marks: contest.judge.is_some(),
            is_open: Vec::new(),
            clues: Clues::default(),
        }
    }

    /// It fails if a key has a bad value, or says other than the contest does.
    pub fn take_keys(&mut self, object: &Object) -> Result<(), String> {
        match &object.length {
            Some(length) if length.is_u64() || length == "all" => self.length = length.as_u64(),
            Some(other) => return Err(format!("expected a length or \"all\", found {other}")),
            None => {}
        }
        if self.is_loop && object.is_loop == Some(false) {
            return Err("expected a loop".into());
        }
        self.is_loop |= object.is_loop == Some(true);
        for (role, value) in [(Role::Start, &object.start), (Role::Target, &object.target)] {
            let (Some(value), name) = (value, role.name()) else { continue };
            let place = <[i64; 2]>::deserialize(value).ok().map(|[row, col]| End::At(row, col));
            let end = place.or((value == "any").then_some(End::Any));
            let end =
                end.ok_or_else(|| format!("expected \"any\" or [row, col] for the {name}, found {value}"))?;
            if let Some(wanted) = self.given[role as usize].replace(end).filter(|&wanted| wanted != end) {
                return Err(format!("expected the {name} {wanted}, found {end}"));
            }
        }
        let sides = |sides: &[WrittenSide]| sides.iter().map(WrittenSide::side).collect::<Result<_, _>>();
        self.clues = Clues {
            fences: sides(&object.fences)?,
            one_way: sides(&object.one_way)?,
            via: object.via.iter().map(|&[row, col]| Cell::new(row, col)).collect(),
            in_order: object.in_order,
            at: object.at.iter().map(|&(step, row, col)| (step, Cell::new(row, col))).collect(),
        };
        let rule = if self.is_loop { Rule::looping() } else { Rule::default() };
        rule.with_clues(self.clues.clone()).map(drop).map_err(|error| error.to_string())
    }

    /// Adds a cell. False if it is a second mark for an end that needs its mark.
    pub fn add(&mut self, role: Role) -> bool {
        let cell = Cell::new(self.is_open.len() / self.cols, self.is_open.len() % self.cols);
        self.is_open.push(role != Role::Wall);
        !matches!(role, Role::Start | Role::Target)
            || (self.given(role).is_some() && !self.needs_marks)
            || self.marked[role as usize].replace(cell).is_none()
    }

    /// The rows, the columns and the length.
    pub fn numbers(&self) -> [Option<u64>; 3] {
        [Some((self.is_open.len() / self.cols) as u64), Some(self.cols as u64), self.length]
    }

    fn given(&self, role: Role) -> Option<End> {
        if self.is_loop && role == Role::Target { Some(End::Any) } else { self.given[role as usize] }
    }

    pub fn check(&self, contest: &Contest) -> Result<(), String> {
        let (rows, cols) = (self.is_open.len() / self.cols, self.cols);
        let end = |role: Role| match (self.given(role), self.marked[role as usize]) {
            (Some(given), marked) if self.needs_marks && given.on(rows, cols) != Ok(marked) => {
                Err(format!("expected the {} at {given}", role.name()))
            }
            (Some(given), _) => given.on(rows, cols).map_err(|error| error.to_string()),
            (None, None) if !self.is_loop => Err(format!("this board has no {}", role.name())),
            (None, marked) => Ok(marked),
        };
        let (start, target) = (end(Role::Start)?, end(Role::Target)?);
        let board = Board::without_ends(rows, cols, |cell| self.is_open[cell.row * cols + cell.col])
            .and_then(|walls| walls.with_ends(start, target))
            .and_then(|board| self.clues.check_on(&board).map(|()| board))
            .map_err(|error| error.to_string())?;
        let all = board.open_count().saturating_sub(usize::from(!self.is_loop)) as u64
            + contest.unit.surplus(self.is_loop);
        match self.length.filter(|&length| contest.lengths == Some(LengthChoice::All) && length != all) {
            Some(length) => {
                Err(format!("expected the length {all}, which uses every open cell, found {length}"))
            }
            None => Ok(()),
        }
    }
}
