//! The one place where a row is split into cells, whatever holds it: a line, a list or a JSON value.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::alphabet::{Legend, Note};
use super::{InputError, Line, Remark, Setting};
use crate::model::{Board, Role};

/// What may stand between cells, unless it is a symbol. The first that a row has is its separator.
pub(super) const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];
pub(super) const QUOTES: [char; 2] = ['"', '\''];
/// Cells and the spaces between them, in one row.
const MOST_MARKS: usize = 16 * Board::MAX_SIDE;

/// A cell, or `None` for a space or an empty field. Only the whole board shows what those mean.
pub(super) type Mark = Option<Role>;

/// A fault in a row: its offset in the line, and the message.
pub(super) type Fault = (usize, Remark);

#[derive(Default)]
pub(super) struct Row {
    pub marks: Vec<Mark>,
    /// Each with the index of its mark, in order.
    pub notes: Vec<(usize, Note)>,
    /// The offset of each mark. Empty if they are the bytes from `start` on.
    offsets: Vec<usize>,
    start: usize,
    /// The offset after the last symbol.
    pub end: usize,
    /// Its cells stand between separators, so a blank one is no mere gap.
    pub has_fields: bool,
    /// Quotes or brackets show where it begins and ends.
    pub is_enclosed: bool,
    pub has_dot: bool,
    pub has_star: bool,
}

impl Row {
    /// The row that `line` holds from `offset` on.
    pub fn of_line(line: &Line, offset: usize, legend: &Legend) -> Result<Row, InputError> {
        let row = match offset > line.indent() {
            true => Row::of_symbols(&line.text()[offset..], offset, legend),
            false => Row::split(line.punctuated(), legend),
        };
        row.map_err(|(at, remark)| line.error(at, remark))
    }

    /// An empty row in brackets, for [`push_field`](Row::push_field) to fill.
    pub fn enclosed() -> Row {
        Row { is_enclosed: true, ..Row::default() }
    }

    fn split(text: &str, legend: &Legend) -> Result<Row, Fault> {
        if let Some(row) = Row::packed(text, 0, legend) {
            return Ok(row);
        }
        let separator =
            SEPARATORS.into_iter().find(|&mark| text.contains(mark) && legend.role(mark).is_none());
        let Some(separator) = separator else { return Row::of_field(text, 0, legend) };
        let mut fields = fields(text, separator as u8);
        if let Some(&(at, _)) = fields.get(MOST_MARKS) {
            return Err((at, TOO_WIDE.into()));
        }
        if let ('|', [(_, first), .., (_, last)]) = (separator, &fields[..])
            && first.trim().is_empty()
            && last.trim().is_empty()
        {
            fields = fields[1..fields.len() - 1].to_vec();
        }
        let filled = || fields.iter().filter(|(_, field)| !unquoted(field, legend).1.trim().is_empty());
        if filled().any(|(_, field)| !is_one_cell(unquoted(field, legend).1.trim(), legend)) {
            match filled().next() {
                _ if separator == '\t' => return Row::of_field(text, 0, legend),
                Some(&(at, field)) if filled().count() == 1 => return Row::of_field(field, at, legend),
                _ => {}
            }
        }
        let mut row = Row::default();
        for (at, field) in fields {
            let (skipped, cell) = unquoted(field, legend);
            row.push_field(cell, at + skipped, legend)?;
        }
        Ok(row)
    }

    /// A whole row in one field, which may have quotes round it.
    fn of_field(field: &str, offset: usize, legend: &Legend) -> Result<Row, Fault> {
        let (skipped, text) = unquoted(field, legend);
        Ok(Row { is_enclosed: skipped > 0, ..Row::of_symbols(text, offset + skipped, legend)? })
    }

    /// A row that was a string in a list or in JSON.
    pub fn of_string(text: &str, offset: usize, legend: &Legend) -> Result<Row, Fault> {
        Ok(Row { is_enclosed: true, ..Row::of_symbols(text, offset, legend)? })
    }

    /// A row with nothing but spaces, if anything, between its symbols.
    pub fn of_symbols(text: &str, offset: usize, legend: &Legend) -> Result<Row, Fault> {
        if let Some(row) = Row::packed(text, offset, legend) {
            return Ok(row);
        }
        let mut row = Row::with_symbols_of(text, offset);
        let is_gap = |symbol: char| symbol == ' ' || symbol == '\t';
        if legend.has_numbers() && legend.space().is_none() && text.trim().contains(is_gap) {
            for word in text.split(is_gap).filter(|word| !word.is_empty()) {
                let at = word.as_ptr().addr() - text.as_ptr().addr();
                row.push_field(word.trim_matches(QUOTES), offset + at, legend)?;
            }
            return Ok(row);
        }
        // A word such as `1.` is two cells where the dot is a symbol, and so is `11` on its own.
        let may_have_numbers = legend.has_digits() && text.trim().contains(is_gap);
        let (mut at, mut begins_word) = (0, true);
        while let Some(symbol) = text[at..].chars().next() {
            let rest = &text[at..];
            let word = (may_have_numbers && begins_word).then(|| rest.split(is_gap).next()).flatten();
            let word = word.filter(|word| !word.contains('.') || legend.role('.').is_none());
            let number = word.and_then(|word| legend.cell(word).map(|_| word.len()));
            let bytes = number.or_else(|| legend.negative_at(rest)).unwrap_or(symbol.len_utf8());
            let cell = legend.cell(&rest[..bytes]);
            if cell.is_some() || is_gap(symbol) {
                row.push(cell, offset + at, bytes)?;
            } else if !(QUOTES.contains(&symbol)
                && (begins_word || rest[bytes..].chars().next().is_none_or(is_gap)))
            {
                let digits = rest[bytes..].bytes().take_while(|byte| symbol == '-' && byte.is_ascii_digit());
                return Err((offset + at, unknown_symbol(&rest[..bytes + digits.count()], legend)));
            }
            (at, begins_word) = (at + bytes, cell.is_none());
        }
        Ok(row)
    }

    /// The usual row, one symbol a byte.
    fn packed(text: &str, offset: usize, legend: &Legend) -> Option<Row> {
        if text.len() > Board::MAX_SIDE || legend.has_numbers() || legend.has_digits() && text.contains('-') {
            return None;
        }
        let marks: Vec<Mark> = text.bytes().map(|byte| legend.ascii_role(byte)).collect();
        let is_packed = marks.iter().fold(true, |all, mark| all & mark.is_some());
        is_packed.then(|| Row { marks, end: offset + text.len(), ..Row::with_symbols_of(text, offset) })
    }

    fn with_symbols_of(text: &str, start: usize) -> Row {
        Row { start, end: start, has_dot: text.contains('.'), has_star: text.contains('*'), ..Row::default() }
    }

    /// Adds a cell that has a field of its own.
    pub fn push_field(&mut self, field: &str, offset: usize, legend: &Legend) -> Result<(), Fault> {
        let (offset, cell) = (offset + field.len() - field.trim_start().len(), field.trim());
        let mark = match cell {
            "" => Some(legend.has_numbers().then_some((Role::Open, Some(Note::Empty)))),
            _ => legend.cell(cell).map(Some),
        };
        self.has_fields = true;
        self.has_dot |= cell == ".";
        self.has_star |= cell == "*";
        self.push(mark.ok_or_else(|| (offset, unknown_symbol(cell, legend)))?, offset, cell.len())
    }

    /// Adds a cell, or a blank.
    pub fn push(
        &mut self,
        cell: Option<(Role, Option<Note>)>,
        offset: usize,
        bytes: usize,
    ) -> Result<(), Fault> {
        if self.marks.len() == MOST_MARKS {
            return Err((offset, TOO_WIDE.into()));
        }
        self.notes.extend(cell.and_then(|(_, note)| Some((self.marks.len(), note?))));
        self.marks.push(cell.map(|(role, _)| role));
        self.offsets.push(offset);
        if cell.is_some() {
            self.end = offset + bytes;
        }
        Ok(())
    }

    /// Where the mark with this index stands in the line.
    pub fn offset(&self, index: usize) -> usize {
        self.offsets.get(index).copied().unwrap_or(self.start + index)
    }

    /// The number of cells that are not blank.
    pub fn symbols(&self) -> usize {
        if self.offsets.is_empty() { self.marks.len() } else { self.marks.iter().flatten().count() }
    }
}

pub(super) const TOO_WIDE: &str = "this row has more than the limit of 4,096 columns";

pub(super) fn is_one_cell(text: &str, legend: &Legend) -> bool {
    text.chars().nth(1).is_none() || legend.cell(text).is_some()
}

/// The fields of a line of CSV as they are written, each with its offset.
fn fields(text: &str, separator: u8) -> Vec<(usize, &str)> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let (mut fields, mut at, mut unescaped) = (Vec::new(), 0, vec![0; text.len() + 1]);
    while fields.len() < MOST_MARKS {
        let (ReadFieldResult::Field { record_end: false }, bytes @ 1.., _) =
            reader.read_field(&text.as_bytes()[at..], &mut unescaped)
        else {
            break;
        };
        fields.push((at, &text[at..at + bytes - 1]));
        at += bytes;
    }
    fields.push((at, &text[at..]));
    fields
}

/// What stands inside the quotes of `field`, if it has any, and the bytes before that.
fn unquoted<'a>(field: &'a str, legend: &Legend) -> (usize, &'a str) {
    let is_quote = |symbol: char| QUOTES.contains(&symbol) && legend.role(symbol).is_none();
    match field.trim_start().strip_prefix(is_quote) {
        Some(inside) => {
            (field.len() - inside.len(), inside.trim_end().strip_suffix(is_quote).unwrap_or(inside))
        }
        None => (0, field),
    }
}

pub(super) fn suggest_digits(remark: Remark) -> Remark {
    remark
        .with_remedy(
            "if digits are the board's symbols, to name them",
            Setting::Symbols("start=1,target=2,wall=3,open=0"),
        )
        .with_remedy("if they are a puzzle's numbers", Setting::Numbers)
}

fn unknown_symbol(symbol: &str, legend: &Legend) -> Remark {
    let shown: String = symbol.chars().take(24).flat_map(char::escape_debug).collect();
    let remark = Remark::from(format!("unknown symbol `{shown}`: expected {}", legend.describe()));
    if symbol.parse::<f64>().is_ok() && !legend.has_digits() {
        return suggest_digits(remark);
    }
    remark.with_remedy("to name other symbols", Setting::Symbols("start=A,target=B,wall=W,open=_"))
}
