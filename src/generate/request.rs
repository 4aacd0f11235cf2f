//! What is asked of the generator, and the recipe that it comes to.

use std::ops::RangeInclusive;

use super::{
    BoardKind, Climb, GenerateError, GeneratedCases, Judge, Layout, LengthChoice, Recipe, Suite, difficulty,
};
use crate::engine::Config;
use crate::format::{End, Format, Numbers, Tags, Unit};
use crate::model::{Board, Error, Rule};

/// A suite of random cases to be made. The same request gives the same cases on any machine and in
/// every later release, unless it has [`hard_for`](SuiteRequest::hard_for) or is
/// [`rising`](SuiteRequest::rising). Only the tag `difficulty` may change.
///
/// ```
/// use exactpath::{LengthChoice, Solver, SuiteRequest, Verdict};
///
/// let mut request = SuiteRequest::default();
/// (request.count, request.rows, request.cols) = (20, 6..=6, 4..=6);
/// request.lengths = Some(LengthChoice::Share(70..=100));
/// request.yes_share = Some(0.25);
///
/// let (mut cases, mut solver, mut yes) = (request.cases()?, Solver::default(), 0);
/// for case in &mut cases {
///     let case = case?;
///     yes += u32::from(solver.solve(&case.board, &case.rule).verdict() == Verdict::Yes);
/// }
/// assert_eq!(yes, 5);
/// assert!(cases.skew().rejected() > 0);
/// # Ok::<(), exactpath::GenerateError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SuiteRequest {
    /// How many cases. Default: 100.
    pub count: u64,
    /// Default: 0.
    pub seed: u64,
    /// The rows of a board are drawn from this. Default: 8.
    pub rows: RangeInclusive<u64>,
    /// The columns of a board are drawn from this. Default: 8.
    pub cols: RangeInclusive<u64>,
    /// How walls are laid out.
    pub kind: BoardKind,
    /// Scattered walls in percent, drawn for each board. Default: 0 to 30, or 0 in rooms, mazes and puzzles.
    pub walls: Option<RangeInclusive<u64>>,
    /// The percentage of a maze's inner walls that are opened. Default: 10.
    pub loops: u64,
    /// The stride pattern. Default: 1, or 1,2 in the stride format.
    pub strides: Option<Vec<u32>>,
    /// Lets a path step on the start once more.
    pub revisit_start: bool,
    /// The start of every board. Default: a random cell.
    pub start: Option<End>,
    /// The target of every board. Default: a random cell.
    pub target: Option<End>,
    /// Asks for loops, through the start unless that is free.
    pub looping: bool,
    /// Default: random with single steps, and none under another pattern.
    pub lengths: Option<LengthChoice>,
    /// What `lengths`, and the lengths that are written, count.
    pub unit: Unit,
    /// The format that the cases must suit. Default: the first that holds their rule.
    pub format: Option<Format>,
    /// Makes puzzles with exactly one solution, which need each of their numbers. These, and levels over all
    /// cells in single steps with `one_path`, have the tag `difficulty`: 1 where forced moves alone solve
    /// one, and one more for each doubling of the trials that fail.
    ///
    /// ```
    /// use exactpath::{Numbers, Solver, SuiteRequest};
    ///
    /// let mut request = SuiteRequest::default();
    /// (request.puzzle, request.seed, request.rows, request.cols) = (Some(Numbers::Order), 7, 5..=5, 5..=5);
    /// let case = request.cases()?.next().unwrap()?;
    /// assert_eq!(Solver::default().count(&case.board, &case.rule).count, Some(1u8.into()));
    /// assert!(case.tags.get("difficulty").is_some());
    /// # Ok::<(), exactpath::GenerateError>(())
    /// ```
    pub puzzle: Option<Numbers>,
    /// The most fences in a puzzle. Default: 0.
    pub fences: u64,
    /// Makes 200 more cases, and keeps those that spread most evenly over the difficulties, easiest first.
    pub rising: bool,
    /// Makes exactly this share of the answers yes, with no case that parity settles.
    pub yes_share: Option<f64>,
    /// No two boards equal under rotation or mirroring.
    pub distinct: bool,
    /// Only cases with exactly one path. Where both ends are free, its reverse is no other.
    pub one_path: bool,
    /// With `one_path`, this many more boards are drawn for each case, and the one whose path is
    /// longest is kept. Default: 0.
    pub favor_long: u64,
    /// Hill-climbs each case toward many nodes under this configuration.
    pub hard_for: Option<Config>,
    /// Changes tried on each case in a climb. Default: 300.
    pub climb_steps: u64,
    /// A climb ends when the case takes this many nodes. Default: a million.
    pub climb_nodes: u64,
    /// Nodes for each question about a board; past them the request fails. Default: 200 million.
    pub node_limit: u64,
    /// Given to every case.
    pub tags: Tags,
    /// Its limits hold too.
    pub(crate) judge: Option<Judge>,
}

impl Default for SuiteRequest {
    fn default() -> SuiteRequest {
        SuiteRequest {
            count: 100,
            seed: 0,
            rows: 8..=8,
            cols: 8..=8,
            kind: BoardKind::default(),
            walls: None,
            loops: 10,
            strides: None,
            revisit_start: false,
            start: None,
            target: None,
            looping: false,
            lengths: None,
            unit: Unit::Steps,
            format: None,
            puzzle: None,
            fences: 0,
            rising: false,
            yes_share: None,
            distinct: false,
            one_path: false,
            favor_long: 0,
            hard_for: None,
            climb_steps: 300,
            climb_nodes: 1_000_000,
            node_limit: 200_000_000,
            tags: Tags::default(),
            judge: None,
        }
    }
}

impl SuiteRequest {
    /// The cases, each made when it is asked for. It fails if the request makes no sense.
    pub fn cases(&self) -> Result<GeneratedCases, GenerateError> {
        Suite::new(self).map(|suite| suite.cases())
    }

    /// How many cases are made, of which `count` are kept.
    pub(crate) fn pool(&self) -> u64 {
        self.count.saturating_add(if self.rising && self.count > 0 { difficulty::SPARE_CASES } else { 0 })
    }

    pub(crate) fn recipe(&self) -> Result<Recipe, GenerateError> {
        if let Some(flaw) = self.puzzle_flaw() {
            return Err(GenerateError(flaw.into()));
        }
        let pattern = match (&self.strides, self.format) {
            (Some(strides), _) => Rule::pattern(strides).map_err(|error| GenerateError(error.to_string()))?,
            (None, format) => format.map(implied_pattern).unwrap_or_default(),
        };
        if self.looping && (!pattern.is_unit() || self.revisit_start) {
            return Err(GenerateError(Error::Loop.to_string()));
        }
        let pattern = if self.looping { Rule::looping() } else { pattern };
        let ends = [self.start, if self.looping { Some(End::Any) } else { self.target }];
        let wants_lengths = self.format == Some(Format::Length)
            || (pattern.is_unit() && self.format.is_none_or(holds_lengths));
        let usual_lengths = if wants_lengths { LengthChoice::Random } else { LengthChoice::None };
        let lengths =
            self.lengths.clone().or(self.puzzle.map(|_| LengthChoice::All)).unwrap_or(usual_lengths);
        let format = self.format.unwrap_or(match lengths {
            _ if ends.contains(&Some(End::Any)) || self.puzzle.is_some() || self.rising => Format::Jsonl,
            LengthChoice::All if self.revisit_start => Format::Jsonl,
            LengthChoice::None if pattern == Rule::ONE_TWO => Format::Stride,
            _ if pattern.is_unit() && lengths != LengthChoice::None => Format::Length,
            _ => Format::Jsonl,
        });
        let has_walls = self.kind == BoardKind::Scatter && self.puzzle.is_none();
        let walls = self.walls.clone().unwrap_or(if has_walls { 0..=30 } else { 0..=0 });
        let [rows, cols] = sizes_for(ends, [self.rows.clone(), self.cols.clone()])?;
        let mut recipe = Recipe {
            layout: Layout { kind: self.kind, rows, cols, walls, loops: self.loops },
            ends,
            pattern: pattern.with_revisit_start(self.revisit_start),
            lengths,
            format,
            unit: self.unit,
            one_path: self.one_path && self.puzzle.is_none(),
            puzzle: self.puzzle,
            fences: self.fences,
            favor_long: self.favor_long,
            climb: self.hard_for.map(|config| Climb {
                config,
                steps: self.climb_steps,
                enough_nodes: self.climb_nodes,
            }),
        };
        self.judge.map_or(Ok(()), |judge| judge.confine(&mut recipe, self.count))?;
        if let LengthChoice::Between(range) = &mut recipe.lengths {
            *range =
                self.unit.steps(*range.start(), self.looping)..=self.unit.steps(*range.end(), self.looping);
        }
        self.flaw(&recipe).map_or(Ok(recipe), |flaw| Err(GenerateError(flaw)))
    }

    fn puzzle_flaw(&self) -> Option<&'static str> {
        let Some(numbers) = self.puzzle else {
            return (self.fences > 0)
                .then_some("only a puzzle has fences: ask for one, of order or of steps");
        };
        Some(match self.format {
            Some(Format::Length | Format::Stride) => "only the jsonl and the grid format can hold a puzzle",
            _ if self.strides.as_ref().is_some_and(|strides| strides != &[1])
                || self.revisit_start
                || self.looping =>
            {
                "the path of a puzzle takes single steps, with no loop and no revisit"
            }
            _ if self.lengths.as_ref().is_some_and(|lengths| *lengths != LengthChoice::All) => {
                "the path of a puzzle uses every open cell, so its length cannot be chosen"
            }
            _ if self.kind != BoardKind::Scatter => "a puzzle has no rooms or mazes: ask for walls or fences",
            _ if self.yes_share.is_some() => {
                "every puzzle is a yes, so the share of yes answers cannot be chosen"
            }
            _ if self.hard_for.is_some() || self.favor_long > 0 => {
                "a puzzle cannot be climbed or lengthened: ask for rising ones, of which the last are hard"
            }
            _ if numbers == Numbers::Order && [self.start, self.target].contains(&Some(End::Any)) => {
                "the lowest and the highest number are the ends of a puzzle of order: only one of steps has free ends"
            }
            _ => return None,
        })
    }

    fn flaw(&self, recipe @ Recipe { layout, lengths, format, .. }: &Recipe) -> Option<String> {
        let is_within = |range: &RangeInclusive<u64>, least, most| {
            !range.is_empty() && least <= *range.start() && *range.end() <= most
        };
        let Layout { kind, rows, cols, walls, loops } = layout;
        let flaw = match (format, lengths) {
            _ if ![rows, cols].iter().all(|sides| is_within(sides, 1, Board::MAX_SIDE as u64)) => {
                "rows and columns are ranges within 1 to 4,096"
            }
            _ if !is_within(walls, 0, 100) || *loops > 100 => "walls and loops are percentages from 0 to 100",
            (_, LengthChoice::Share(share)) if !is_within(share, 0, 100) => {
                "a share of the open cells is a range within 0 to 100 percent"
            }
            (_, LengthChoice::Between(range)) if range.is_empty() => "the range of lengths is empty",
            _ if self.yes_share.is_some_and(|share| !(0.0..=1.0).contains(&share)) => {
                "the share of yes answers is from 0 to 1"
            }
            _ if self.yes_share.is_some() && self.one_path => {
                "every case with one path is a yes, so the share of yes answers cannot be chosen"
            }
            _ if self.favor_long > 0 && !self.one_path => {
                "only among cases with one path can long ones be favored"
            }
            _ if self.rising && !recipe.is_rated() => {
                "only puzzles, and levels with one path of single steps over all cells, have a difficulty to rise in"
            }
            _ if recipe.is_rated() && self.tags.get(difficulty::TAG).is_some() => {
                "these cases get a tag `difficulty` of their own: give yours another name"
            }
            (Format::Map, _) => "the map format cannot hold a suite: it marks no endpoints",
            (Format::Length, LengthChoice::None) => {
                "the length format needs lengths: use the jsonl or the grid format"
            }
            _ if !holds_lengths(*format)
                && !matches!(lengths, LengthChoice::None | LengthChoice::All)
                && lengths.fixed().is_none() =>
            {
                return Some(format!(
                    "the {format} format cannot hold a length for each case: use the length or the jsonl format"
                ));
            }
            _ if *kind == BoardKind::Maze && *rows.end().max(cols.end()) < 3 => {
                "a maze needs a side of at least 3"
            }
            _ if rows.end() * cols.end() < 2 => "a board needs two cells, for its start and its target",
            _ if self.looping && matches!(self.target, Some(End::At(..))) => "a loop has no target to place",
            _ if self.looping && *rows.end().min(cols.end()) < 2 => "a loop needs two rows and two columns",
            _ if matches!(self.start, Some(End::At(..))) && self.start == self.target => {
                "the start and the target must differ"
            }
            _ => return None,
        };
        Some(flaw.into())
    }
}

/// The rows and the columns of `sizes` that have room for `ends`.
fn sizes_for(
    ends: [Option<End>; 2],
    mut sizes: [RangeInclusive<u64>; 2],
) -> Result<[RangeInclusive<u64>; 2], GenerateError> {
    for end in ends.into_iter().flatten() {
        let End::At(row, col) = end else { continue };
        for (sides, place) in sizes.iter_mut().zip([row, col]) {
            let least = place.unsigned_abs() + u64::from(place >= 0);
            if least > *sides.end() {
                return Err(GenerateError(format!("{end} is outside every board of these sizes")));
            }
            *sides = least.max(*sides.start())..=*sides.end();
        }
    }
    Ok(sizes)
}

fn holds_lengths(format: Format) -> bool {
    matches!(format, Format::Length | Format::Jsonl)
}

fn implied_pattern(format: Format) -> Rule {
    if format == Format::Stride { Rule::ONE_TWO } else { Rule::default() }
}

/// What a format cannot say of a suite's rule, and its reader must be told.
#[derive(Default)]
pub struct Unsaid<'a> {
    pub numbers: Option<Numbers>,
    pub pattern: Option<&'a Rule>,
    pub length: Option<u64>,
    pub all_cells: bool,
    pub revisit_start: bool,
    /// Whether the start is free, and the target.
    pub free_ends: [bool; 2],
    pub looping: bool,
}

impl Recipe {
    /// What the numbers mean, if its cases are written as boards of numbers.
    pub fn numbers_to_write(&self) -> Option<Numbers> {
        self.puzzle.filter(|_| self.format == Format::Grid)
    }

    pub fn unsaid(&self) -> Unsaid<'_> {
        let Recipe { pattern, format, .. } = self;
        if self.puzzle.is_some() {
            return Unsaid { numbers: self.numbers_to_write(), ..Unsaid::default() };
        }
        let length = self.lengths.fixed().filter(|_| !holds_lengths(*format));
        let length = length.map(|steps| steps + self.unit.surplus(pattern.is_loop()));
        let (is_bare, revisit_start) = (*format != Format::Jsonl, pattern.revisit_start());
        let all_cells =
            is_bare && self.lengths == LengthChoice::All && (!holds_lengths(*format) || revisit_start);
        let looping = is_bare && pattern.is_loop();
        // A grid with no length asks no question until it is given a pattern.
        let needs_pattern = (is_bare && pattern.strides() != implied_pattern(*format).strides())
            || (*format == Format::Grid && length.is_none() && !all_cells && !looping);
        let [start, target] = self.ends.map(|end| is_bare && end == Some(End::Any));
        let free_ends = [start, target && !looping];
        Unsaid {
            numbers: None,
            pattern: needs_pattern.then_some(pattern),
            length,
            all_cells,
            revisit_start,
            free_ends,
            looping,
        }
    }
}
