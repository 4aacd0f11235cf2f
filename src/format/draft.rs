//! A board that is being read, row by row. Once it is whole, it shows whether its spaces and empty
//! fields are gaps between cells, or floor.

use std::collections::HashSet;
use std::ops::Range;

use super::alphabet::{Legend, Note};
use super::asked::Asked;
use super::line::Place;
use super::parsed::Parsed;
use super::row::{Mark, Row, TOO_WIDE};
use super::terrain::Terrain;
use super::{End, InputError, Line, ReadOptions, Remark, Setting};
use crate::model::{Board, Cell, Direction, Role};

const SPACE_IS_OPEN: Setting = Setting::Symbols("open=space");
const SWAPPED: &str = "are `rows cols` swapped in the header, as `width height`?";

/// What is kept of a row.
struct Extent {
    /// Its part of `Draft::marks`.
    marks: Range<usize>,
    /// From its first symbol to its last.
    filled: Range<usize>,
    symbols: usize,
    has_fields: bool,
    is_enclosed: bool,
}

impl Extent {
    fn has_inner_blank(&self) -> bool {
        self.symbols < self.filled.len()
    }
}

pub(super) struct Draft {
    pub origin: Place,
    /// The rows and columns that a header gives.
    pub size: Option<(usize, usize)>,
    marks: Vec<Mark>,
    extents: Vec<Extent>,
    /// The columns from the first symbol of any row to the last.
    filled: Range<usize>,
    /// The marks in the shortest row.
    shortest: usize,
    /// The first row that does not fit if blanks are gaps.
    misfit: Option<InputError>,
    first_empty_field: Option<Place>,
    /// The rows of the start and the target, each with whether it is given beside the board.
    endpoints: [(Option<usize>, bool); 2],
    has_dot: bool,
    has_star: bool,
    /// Each with its row, its index among that row's marks, and among its symbols.
    notes: Vec<(usize, usize, usize, Note)>,
    numbers: HashSet<u64>,
}

impl Draft {
    pub fn new(origin: Place, size: Option<(usize, usize)>, options: &ReadOptions) -> Draft {
        Draft::with_ends(origin, size, Asked::default().under(options).ends)
    }

    /// Any number of cells may be marked for an end that is given.
    pub fn with_ends(origin: Place, size: Option<(usize, usize)>, ends: [Option<End>; 2]) -> Draft {
        Draft {
            origin,
            size,
            marks: Vec::with_capacity(size.map_or(0, |(rows, cols)| rows * cols)),
            extents: Vec::with_capacity(size.map_or(0, |(rows, _)| rows)),
            filled: Range { start: usize::MAX, end: 0 },
            shortest: usize::MAX,
            misfit: None,
            first_empty_field: None,
            endpoints: ends.map(|end| (None, end.is_some())),
            has_dot: false,
            has_star: false,
            notes: Vec::new(),
            numbers: HashSet::new(),
        }
    }

    /// The rows read so far.
    pub fn rows(&self) -> usize {
        self.extents.len()
    }

    /// Whether it has all the rows that its header gives.
    pub fn is_whole(&self) -> bool {
        self.size.is_some_and(|(rows, _)| rows == self.rows())
    }

    /// The least width that it can have if blanks are cells.
    pub fn least_width(&self) -> usize {
        self.size.map_or(self.filled.end, |(_, cols)| cols)
    }

    /// Adds a row of `line`. It fails as soon as no reading of the blanks can fit.
    pub fn push(&mut self, row: &Row, line: &Line, legend: &Legend) -> Result<(), InputError> {
        let first = row.marks.iter().position(Option::is_some).unwrap_or(0);
        let filled = first..row.marks.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let symbols = row.symbols();
        if self.rows() == Board::MAX_SIDE {
            return Err(line.error(row.offset(first), "this board has more than the limit of 4,096 rows"));
        }
        if legend.space().map_or(symbols, |_| filled.len()) > Board::MAX_SIDE {
            return Err(line.error(row.offset(first), TOO_WIDE));
        }
        if symbols > 0 {
            self.filled = self.filled.start.min(filled.start)..self.filled.end.max(filled.end);
        }
        self.shortest = self.shortest.min(row.marks.len());
        if row.has_fields && symbols < row.marks.len() && self.first_empty_field.is_none() {
            let inner = filled.clone().find(|&index| row.marks[index].is_none());
            let blank = inner.unwrap_or(if first > 0 { 0 } else { filled.end });
            self.first_empty_field = Some(line.place(row.offset(blank)));
        }
        if legend.space().is_some() {
            if let Some((_, cols)) = self.size.filter(|&(_, cols)| self.filled.len() > cols) {
                let message = format!("long row: expected {cols} cells, found {}", self.filled.len());
                let is_swapped = self.size == Some((self.filled.len(), cols));
                let message = if is_swapped { format!("{message}; {SWAPPED}") } else { message };
                return Err(line.error(row.offset(filled.end - 1), message));
            }
        } else {
            self.misfit = self.misfit.take().or_else(|| self.wrong_width(row, symbols, line));
            if let Some(misfit) = self.misfit.as_ref().filter(|_| self.floor_columns().is_none()) {
                return Err(misfit.clone());
            }
        }
        self.note_endpoints(row, line)?;
        self.take_notes(row, line)?;
        let marks = self.marks.len()..self.marks.len() + row.marks.len();
        self.marks.extend_from_slice(&row.marks);
        let Row { has_fields, is_enclosed, has_dot, has_star, .. } = *row;
        self.extents.push(Extent { marks, filled, symbols, has_fields, is_enclosed });
        (self.has_dot, self.has_star) = (self.has_dot | has_dot, self.has_star | has_star);
        Ok(())
    }

    fn wrong_width(&self, row: &Row, found: usize, line: &Line) -> Option<InputError> {
        let cols = self.size.map(|(_, cols)| cols).or(self.extents.first().map(|first| first.symbols))?;
        if found == cols {
            return None;
        }
        let mut words = row.marks.split(Option::is_none).filter(|word| !word.is_empty());
        let first_word = words.next().map_or(0, <[Mark]>::len);
        let mut indices = (0..row.marks.len()).filter(|&index| row.marks[index].is_some());
        let (kind, offset) =
            indices.nth(cols).map_or(("short", row.end), |index| ("long", row.offset(index)));
        let mut remark = Remark::from(format!("{kind} row: expected {cols} cells, found {found}"));
        if self.rows() == 0
            && self
                .size
                .is_some_and(|(rows, _)| rows != cols && [found, first_word, row.marks.len()].contains(&rows))
        {
            remark = remark.with_hint(SWAPPED);
        } else if found < row.marks.len() || self.marks.contains(&None) {
            remark = remark.with_remedy("if spaces or empty cells are floor", SPACE_IS_OPEN);
        }
        Some(line.error(offset, remark))
    }

    fn note_endpoints(&mut self, row: &Row, line: &Line) -> Result<(), InputError> {
        let is_endpoint = |mark: Mark| matches!(mark, Some(Role::Start | Role::Target));
        if !row.marks.iter().fold(false, |any, &mark| any | is_endpoint(mark)) {
            return Ok(());
        }
        let this_row = self.rows();
        for (index, &mark) in row.marks.iter().enumerate() {
            let Some(role @ (Role::Start | Role::Target)) = mark else { continue };
            if let (endpoint, false) = &mut self.endpoints[role as usize]
                && let Some(first) = endpoint.replace(this_row)
            {
                let message =
                    format!("a second {0}: expected one {0}, and there is one in row {first}", role.name());
                return Err(line.error(row.offset(index), message));
            }
        }
        Ok(())
    }

    fn take_notes(&mut self, row: &Row, line: &Line) -> Result<(), InputError> {
        let (mut passed, mut symbols) = (0, 0);
        for &(index, note) in &row.notes {
            if let Note::Number(number) = note
                && !self.numbers.insert(number)
            {
                return Err(
                    line.error(row.offset(index), format!("a second {number}: expected each number once"))
                );
            }
            symbols += row.marks[std::mem::replace(&mut passed, index)..index].iter().flatten().count();
            self.notes.push((self.extents.len(), index, symbols, note));
        }
        Ok(())
    }

    /// Whether each row begins with `> `, as a quotation does.
    fn is_quoted(&self) -> bool {
        let is_mark = |&&(row, index, symbols, note): &&(usize, usize, usize, Note)| {
            let Extent { marks, has_fields, .. } = &self.extents[row];
            let is_spaced = !has_fields && self.marks[marks.clone()].get(index + 1) == Some(&None);
            note == Note::Arrow(Direction::Right) && symbols == 0 && is_spaced
        };
        self.notes.iter().filter(is_mark).count() == self.rows().max(2)
    }

    /// Whether a table of numbers that spells its blanks has only a separator at the end of each row.
    fn has_spare_column(&self) -> bool {
        let empty = || self.notes.iter().filter(|&&(.., note)| note == Note::Empty);
        empty().count() == self.rows()
            && empty().all(|&(_, index, ..)| index + 1 == self.gapped_width())
            && self.marks.iter().filter(|&&mark| mark == Some(Role::Open)).count() > self.notes.len()
    }

    /// The columns of the board if blanks are cells, and that gives a rectangle. Blank columns at
    /// its sides are indentation or padding, unless a header or quotes count them in.
    fn floor_columns(&self) -> Option<Range<usize>> {
        let is_exact = |extent: &Extent| extent.is_enclosed && extent.marks.len() == self.shortest;
        let columns = match self.size {
            Some((_, cols)) => {
                let first = self.filled.start.min(self.shortest.checked_sub(cols)?);
                first..first + cols
            }
            None if self.extents.iter().all(is_exact) => 0..self.shortest,
            None => self.filled.clone(),
        };
        (self.filled.end <= columns.end && columns.end <= self.shortest).then_some(columns)
    }

    /// The finished board.
    pub fn finish(mut self, legend: &Legend, out: &mut Parsed) -> Result<Terrain, InputError> {
        if let Some((rows, _)) = self.size.filter(|_| !self.is_whole()) {
            let message = format!("missing row: found only {} of this board's {rows} rows", self.rows());
            return Err(self.misfit.unwrap_or_else(|| self.origin.error(message)));
        }
        if self.has_dot && self.has_star && legend.has_two_floors() && !self.has(Role::Wall) {
            let remark =
                Remark::from("this board has both `.` and `*` and no wall, so one of them may be its walls")
                    .with_remedy("to say which", Setting::Symbols("wall=*"))
                    .with_remedy("if both are floor", Setting::Symbols("open=.*"));
            return Err(self.origin.error(remark));
        }
        if self.is_quoted() {
            return Err(self.origin.error("each row begins with `> `: remove that if it is a quotation, or the spaces if these are arrows"));
        }
        let blanks = match legend.space() {
            _ if self.size.is_none() && self.has_spare_column() => {
                Some((Role::Open, 0..self.gapped_width() - 1))
            }
            Some(role) => Some((role, self.named_columns(out))),
            None => self.unnamed_columns(out)?.map(|columns| (Role::Open, columns)),
        };
        let rows = self.extents.iter().map(|extent| &self.marks[extent.marks.clone()]);
        let terrain = match &blanks {
            &Some((blank, ref columns)) => {
                let roles = rows.flat_map(|row| {
                    columns.clone().map(|col| row.get(col).copied().flatten().unwrap_or(blank))
                });
                Terrain::new(self.rows(), columns.len(), roles)
            }
            None => Terrain::new(self.rows(), self.gapped_width(), self.marks.iter().flatten().copied()),
        };
        let mut terrain = terrain.map_err(|error| self.origin.error(error.to_string()))?;
        let empty = || self.notes.iter().filter(|&&(.., note)| note == Note::Empty);
        let in_row = |edge: usize| empty().filter(|&&(row, ..)| row == edge).count();
        let in_last_column = empty().filter(|&&(_, index, ..)| index + 1 == terrain.cols).count();
        if self.size.is_none()
            && (in_last_column == terrain.rows || in_row(0).max(in_row(terrain.rows - 1)) == terrain.cols)
        {
            let size = format!("{}×{}", terrain.rows, terrain.cols);
            out.notice(
                "edge",
                self.notice(&format!("the empty fields at the edge are cells, which makes it {size}")),
            );
        }
        for (row, index, symbols, note) in self.notes {
            terrain.note(
                Cell::new(row, blanks.as_ref().map_or(symbols, |(_, columns)| index - columns.start)),
                note,
            );
        }
        Ok(terrain)
    }

    fn has(&self, role: Role) -> bool {
        self.marks.contains(&Some(role))
    }

    /// Its columns if blanks are gaps.
    pub fn gapped_width(&self) -> usize {
        self.extents.first().map_or(0, |first| first.symbols)
    }

    fn notice(&self, text: &str) -> Remark {
        format!("in the board at line {}, {text}", self.origin.line.number).into()
    }

    /// The columns where a space is a symbol. Editors drop the spaces that end a line, and add some.
    fn named_columns(&self, out: &mut Parsed) -> Range<usize> {
        let columns = match self.size {
            Some((_, cols)) => self.filled.end.saturating_sub(cols)..self.filled.end.max(cols),
            None => 0..self.filled.end.max(self.shortest),
        };
        if self.shortest < columns.end {
            out.notice("padding", self.notice("rows that end early are filled up with spaces"));
        }
        columns
    }

    /// The columns if blanks are floor, or `None` if they are gaps.
    fn unnamed_columns(&mut self, out: &mut Parsed) -> Result<Option<Range<usize>>, InputError> {
        if self.misfit.is_none() && self.marks.len() == self.rows() * self.gapped_width() {
            return Ok(None);
        }
        let (floor, has_open) = (self.floor_columns(), self.has(Role::Open));
        let Some(misfit) = self.misfit.take().or_else(|| self.lost_field(has_open)) else {
            if !has_open && floor.is_some_and(|floor| floor.len() > self.gapped_width()) {
                let remark = Remark::from(
                    "these spaces may be floor, or gaps between cells: remove them if they are gaps",
                );
                return Err(self.origin.error(remark.with_remedy("if they are floor", SPACE_IS_OPEN)));
            } else if self.extents.iter().any(|extent| extent.has_fields && extent.has_inner_blank()) {
                let notice = self.notice("empty cells are left out");
                out.notice("gaps", notice.with_remedy("if they are floor", SPACE_IS_OPEN));
            }
            return Ok(None);
        };
        let Some(floor) = floor else { return Err(misfit) };
        let is_spaced_out = floor.len() > 3 && self.is_blank_in(floor.clone().skip(1).step_by(2));
        let has_margin = !self.is_walled_in(&floor) && floor.len() < self.shortest;
        if has_open {
            // Beside another symbol for floor, blanks may as well be walls, or cells that were lost.
            let has_spaces = self.extents.iter().any(|extent| !extent.has_fields && extent.has_inner_blank());
            if is_spaced_out || !has_spaces || !self.has(Role::Wall) {
                return Err(misfit);
            }
            out.notice("floor", self.notice("spaces are read as floor, beside its symbol for floor"));
        } else if is_spaced_out {
            out.notice("floor", self.notice("every second column is blank, and is read as floor"));
        } else if has_margin || self.first_empty_field.is_some() {
            let notice =
                self.notice("blanks are read as floor, but blank rows and columns at its edge are left out");
            out.notice("floor", notice.with_remedy("to keep them", SPACE_IS_OPEN));
        }
        Ok(Some(floor))
    }

    /// An error if an empty field is a cell, and no part of a spare column of a spreadsheet.
    fn lost_field(&self, has_open: bool) -> Option<InputError> {
        let place = self.first_empty_field.as_ref().filter(|_| self.size.is_none())?;
        let blanks = |extent: &Extent| {
            self.marks[extent.marks.clone()][..extent.filled.end].iter().map(Option::is_none)
        };
        let is_aligned = self.extents.iter().all(|extent| blanks(extent).eq(blanks(&self.extents[0])));
        let with_fields = || self.extents.iter().filter(|extent| extent.has_fields);
        let is_lost = match with_fields().any(|extent| extent.is_enclosed || extent.has_inner_blank()) {
            true => !is_aligned || !has_open,
            false => {
                !is_aligned
                    && with_fields().filter(|extent| extent.marks.len() == self.shortest).count()
                        == self.rows()
            }
        };
        let remark = Remark::from("empty cell: expected a symbol")
            .with_remedy("if empty cells are floor", SPACE_IS_OPEN);
        is_lost.then(|| place.error(remark))
    }

    fn column(&self, col: usize) -> impl Iterator<Item = Mark> {
        self.extents.iter().map(move |extent| self.marks[extent.marks.start + col])
    }

    fn is_blank_in(&self, mut columns: impl Iterator<Item = usize>) -> bool {
        columns.all(|col| self.column(col).all(|mark| mark.is_none()))
    }

    /// Whether floor beside these columns would be out of reach, and so could change nothing.
    fn is_walled_in(&self, columns: &Range<usize>) -> bool {
        let sides = columns.clone().take(1).chain(columns.clone().next_back());
        sides.flat_map(|col| self.column(col)).all(|mark| mark == Some(Role::Wall))
    }
}
