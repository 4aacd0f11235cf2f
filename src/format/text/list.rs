//! Boards written as lists, in the spelling of JSON, Python, numpy, C, Java, Go, Rust or MATLAB.
//! They differ only in what stands round the brackets, so one scanner reads them all.

use crate::format::alphabet::Legend;
use crate::format::line::{Place, tidy};
use crate::format::row::{self, QUOTES, Row};
use crate::format::{InputError, Line, drawing, header};
use crate::model::Board;

const OPENERS: [char; 3] = ['[', '{', '('];
const CLOSERS: [char; 3] = [']', '}', ')'];
/// Deeper than any suite of boards, and more brackets than a declaration has before its list.
const MOST_BRACKETS: usize = 16;

pub(super) enum Item {
    Row(Row, Line),
    /// A list of rows has ended.
    BoardEnd,
    /// The line goes on with something else, such as the next argument of a call.
    OtherText,
}

/// A word or a string.
struct Atom {
    place: Place,
    text: String,
    is_quoted: bool,
}

/// What a list holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Nothing,
    Cells,
    Rows,
}

struct List {
    opener: Place,
    is_round: bool,
    atoms: Vec<Atom>,
    has_rows: bool,
}

#[derive(Default)]
pub(super) struct Scanner {
    /// The lists that are open, outermost first.
    lists: Vec<List>,
    in_comment: bool,
}

impl Scanner {
    #[inline]
    pub fn is_open(&self) -> bool {
        !self.lists.is_empty() || self.in_comment
    }

    /// Reads `line` from `at` on. The items before an error stand.
    pub fn feed(
        &mut self,
        line: &Line,
        mut at: usize,
        legend: &Legend,
        items: &mut Vec<Item>,
    ) -> Result<(), InputError> {
        let (text, mut previous) = (line.punctuated(), ' ');
        while let Some(symbol) = text[at..].chars().next() {
            let rest = &text[at..];
            let atom = |offset, text: &str, is_quoted| Atom {
                place: line.place(offset),
                text: text.into(),
                is_quoted,
            };
            let mut bytes = 1;
            match symbol {
                _ if self.in_comment || rest.starts_with("/*") => {
                    let end = rest.find("*/");
                    (self.in_comment, bytes) = (end.is_none(), end.map_or(rest.len(), |end| end + 2));
                }
                _ if self.begins_comment(rest, legend) => break,
                ',' if previous == ',' => self.add(atom(at, "", false))?,
                ',' | ' ' | '\t' => {}
                ';' => self.end_row(legend, items)?,
                _ if OPENERS.contains(&symbol) => self.open(line.place(at), symbol == '(')?,
                _ if CLOSERS.contains(&symbol) => self.close(legend, items)?,
                _ if self.lists.is_empty() => {
                    items.push(Item::OtherText);
                    break;
                }
                _ if QUOTES.contains(&symbol) => {
                    bytes = string_length(rest).ok_or_else(|| line.error(at, "this string is not closed"))?;
                    let inside = &rest[1..bytes - 1];
                    let unescaped = inside
                        .contains('\\')
                        .then(|| serde_json::from_str::<String>(&format!("\"{inside}\"")).ok());
                    let inside = unescaped.flatten().unwrap_or_else(|| inside.into());
                    self.add(atom(at + 1, &tidy(inside.trim_end_matches(['\r', '\n'])), true))?;
                }
                _ => {
                    let (word, is_syntax) = word(rest);
                    bytes = word.len();
                    if !is_syntax {
                        self.add(atom(at, word, false))?;
                    }
                }
            }
            previous = if symbol.is_whitespace() { previous } else { symbol };
            at += bytes;
        }
        // In a flat list, as MATLAB and C allow it, each line is a row.
        match &self.lists[..] {
            [list] if list.atoms.last().is_some_and(|atom| !atom.is_quoted) => self.end_row(legend, items),
            _ => Ok(()),
        }
    }

    /// Ends the input.
    pub fn finish(&self) -> Result<(), InputError> {
        self.lists.last().map_or(Ok(()), |list| Err(list.opener.error("this list is not closed")))
    }

    /// `#` is a wall only where a cell without quotes can stand.
    fn begins_comment(&self, rest: &str, legend: &Legend) -> bool {
        let is_among_cells = |list: &List| match list.atoms.last() {
            Some(atom) => !atom.is_quoted,
            None => {
                !list.has_rows
                    || self.lists.len() == 1
                        && header::looks_like_row(&rest.replace([',', ';', ']'], " "), legend, None)
            }
        };
        rest.starts_with("//")
            || rest.starts_with('#')
                && (legend.role('#').is_none()
                    || !self.lists.last().is_some_and(is_among_cells)
                    || header::is_wordy(rest.split(CLOSERS).next().unwrap_or(rest), legend))
    }

    fn open(&mut self, opener: Place, is_round: bool) -> Result<(), InputError> {
        if self.lists.len() == MOST_BRACKETS {
            return Err(opener.error("these lists are nested too deeply for boards"));
        }
        self.lists.push(List { opener, is_round, atoms: Vec::new(), has_rows: false });
        Ok(())
    }

    fn add(&mut self, atom: Atom) -> Result<(), InputError> {
        let Some(list) = self.lists.last_mut() else { return Ok(()) };
        if list.atoms.len() == Board::MAX_SIDE {
            return Err(atom.place.error("this list has more than the limit of 4,096 rows or columns"));
        }
        list.atoms.push(atom);
        Ok(())
    }

    fn end_row(&mut self, legend: &Legend, items: &mut Vec<Item>) -> Result<(), InputError> {
        if let Some(list) = self.lists.last_mut() {
            list.has_rows |= rows_of(&std::mem::take(&mut list.atoms), legend, items)? != Content::Nothing;
        }
        Ok(())
    }

    /// A bracket that closes nothing ends a call whose start was passed over.
    fn close(&mut self, legend: &Legend, items: &mut Vec<Item>) -> Result<(), InputError> {
        let Some(mut list) = self.lists.pop() else { return Ok(()) };
        // As in `np.int64(0)`.
        if list.is_round
            && !self.lists.is_empty()
            && matches!(&list.atoms[..], [atom] if row::is_one_cell(&atom.text, legend))
        {
            return self.add(list.atoms.remove(0));
        }
        if let Some(stray) = self.lists.last().and_then(|outer| outer.atoms.first())
            && (list.has_rows || !list.atoms.is_empty())
        {
            return Err(stray
                .place
                .error("expected a list of rows or one of cells, not both; is a bracket missing?"));
        }
        let content = rows_of(&list.atoms, legend, items)?.max(if list.has_rows {
            Content::Rows
        } else {
            Content::Nothing
        });
        if content == Content::Rows {
            items.push(Item::BoardEnd);
        }
        if let Some(outer) = self.lists.last_mut() {
            outer.has_rows |= content != Content::Nothing;
        }
        Ok(())
    }
}

/// Hands on `atoms` as the cells of one row, or as a row each.
fn rows_of(atoms: &[Atom], legend: &Legend, items: &mut Vec<Item>) -> Result<Content, InputError> {
    let Some(first) = atoms.first() else { return Ok(Content::Nothing) };
    if drawing::top_posts(&first.text, legend) > 0 {
        let strokes: Vec<_> = atoms.iter().map(|atom| (atom.text.clone(), atom.place.clone())).collect();
        items.extend(drawing::rows(&strokes, legend)?.into_iter().map(|(row, line)| Item::Row(row, line)));
        return Ok(Content::Rows);
    }
    let is_row = |atom: &Atom| {
        let is_number = !atom.is_quoted && atoms.len() > 1 && atom.text.parse::<f64>().is_ok();
        !row::is_one_cell(&atom.text, legend) && !is_number
    };
    if atoms.iter().any(is_row) {
        for Atom { place, text, .. } in atoms {
            let row = Row::of_string(text, place.offset, legend)
                .map_err(|(at, remark)| place.line.error(at, remark))?;
            items.push(Item::Row(row, place.line.clone()));
        }
        return Ok(if atoms.len() == 1 { Content::Cells } else { Content::Rows });
    }
    let mut row = Row::enclosed();
    for Atom { place, text, .. } in atoms {
        // A row keeps to one line, so the cells on later lines stand where it begins.
        let offset =
            if place.line.number == first.place.line.number { place.offset } else { first.place.offset };
        row.push_field(text, offset, legend).map_err(|(_, remark)| place.error(remark))?;
    }
    items.push(Item::Row(row, first.place.line.clone()));
    Ok(Content::Cells)
}

/// The bytes of the string at the front of `text`, with its quotes.
fn string_length(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// The word at the front of `text`, and whether it belongs to the language, as in `vec![`,
/// `new int[]` and `b"`.
fn word(text: &str) -> (&str, bool) {
    let is_joined = |symbol: char| OPENERS.contains(&symbol) || QUOTES.contains(&symbol);
    let ends = |symbol: char| " \t,;".contains(symbol) || CLOSERS.contains(&symbol) || is_joined(symbol);
    let (word, rest) = text.split_at(text.find(ends).unwrap_or(text.len()));
    (word, word == "new" || rest.starts_with(is_joined) && word.contains(char::is_alphabetic))
}

/// Where a list of rows or cells begins in `line`. Brackets in a title, those of a JSON object, and
/// those of an index or a coordinate in a program begin none.
pub(super) fn start(line: &Line, legend: &Legend) -> Option<usize> {
    let text = line.punctuated();
    if text.trim_start().starts_with('{') && text.contains("\":") {
        return None;
    }
    let openers = memchr::memchr3_iter(b'[', b'{', b'(', text.as_bytes()).take(MOST_BRACKETS);
    openers.filter(|&at| legend.role(text.as_bytes()[at].into()).is_none()).find(|&at| {
        let before = text[..at].trim();
        let is_call =
            text[at..].starts_with('(') && text[..at].ends_with(|last: char| last.is_alphanumeric());
        let is_value = before.contains('=') || before.ends_with([':', '(', '!']);
        let is_comment = before.starts_with(['#', '/']);
        (before.is_empty() || is_value && !is_call && !is_comment)
            && holds_cells(&text[at..], before.is_empty(), legend)
    })
}

/// Whether the list at the front of `text` may be a board, or a row if it `begins_line`.
fn holds_cells(text: &str, begins_line: bool, legend: &Legend) -> bool {
    let (mut rest, mut depth) = (text, 0);
    loop {
        rest = match word(rest) {
            _ if rest.starts_with(OPENERS) => {
                depth += 1;
                &rest[1..]
            }
            _ if depth > 1 && rest.starts_with(CLOSERS) => &rest[1..],
            (name, true) => &rest[name.len()..],
            _ => break,
        }
        .trim_start();
    }
    let (inside, is_closed) = rest.split_once(CLOSERS).map_or((rest, false), |(inside, _)| (inside, true));
    let is_comment = ["//", "/*", "# "].iter().any(|mark| rest.starts_with(mark));
    let words = || inside.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    let is_cells = |word: &str| {
        word.parse::<f64>().is_ok()
            || header::looks_like_row(word, legend, None) && !header::spells_a_word(word, legend)
    };
    match words().next() {
        None => !is_closed || begins_line,
        _ if is_comment && !is_closed => true,
        Some(first) if depth > 1 || first.starts_with(QUOTES) => {
            let first = first.split(QUOTES).find(|text| !text.is_empty()).unwrap_or("");
            begins_line || is_cells(first) || !header::is_wordy(first, legend)
        }
        Some(first) => {
            let is_label = words().count() == 1
                && (first.len() == 1 || first.parse::<u64>().is_ok() && !legend.has_digits());
            words().all(is_cells) && !is_label && (begins_line || !is_closed || inside.contains(';'))
        }
    }
}
