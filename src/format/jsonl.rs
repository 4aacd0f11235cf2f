//! The `jsonl` format: JSON objects, one a line or spread over many, in an array or not.

use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::alphabet::Legend;
use super::draft::Draft;
use super::keys::{Entries, Fields};
use super::line::{Place, tidy};
use super::parsed::Parsed;
use super::row::Row;
use super::source::MAX_LINE;
use super::{Case, Format, InputError, Line, ReadOptions, drawing};

const EXAMPLE: &str = r#"{"board": ["S..", "..D"], "via": [[0, 2]], "fences": [[0, 0, "D"]]}"#;

pub(super) struct JsonParser {
    legend: Legend,
    /// The lines of the object in hand, joined.
    text: String,
    /// Those lines, each with its offset in `text`.
    lines: Vec<(usize, Line)>,
    /// Where the unread part of `text` begins.
    at: usize,
    /// The bracket of an array that is still open.
    array: Option<Place>,
}

impl JsonParser {
    pub fn new(options: &ReadOptions) -> JsonParser {
        let legend = Legend::new(Format::Jsonl, options);
        JsonParser { legend, text: String::new(), lines: Vec::new(), at: 0, array: None }
    }

    pub fn feed(&mut self, line: &Line, out: &mut Parsed) -> Result<(), InputError> {
        let is_inside = self.at < self.text.len();
        let (line, start) = (as_json(line), self.text.len());
        self.text.push_str(line.text());
        self.text.push('\n');
        self.lines.push((start, line));
        if is_inside && self.text.len() > MAX_LINE {
            return Err(self.place(self.at).error("this object is longer than the limit of 32 MiB"));
        }
        if is_inside && !self.text[start..].contains('}') {
            return Ok(());
        }
        self.read_objects(out)?;
        let read_lines = if self.at == self.text.len() { self.lines.len() } else { self.line_index(self.at) };
        let read = self.lines.get(read_lines).map_or(self.at, |&(start, _)| start);
        self.text.drain(..read);
        self.lines.drain(..read_lines);
        self.lines.iter_mut().for_each(|(start, _)| *start -= read);
        self.at -= read;
        Ok(())
    }

    /// Ends the input.
    pub fn finish(&mut self, out: &mut Parsed) -> Result<(), InputError> {
        self.read_objects(out)?;
        match &self.array {
            _ if self.at < self.text.len() => Err(self.unclosed()),
            Some(bracket) => Err(bracket.error("this array is not closed")),
            None => Ok(()),
        }
    }

    /// Reads the objects that have arrived whole.
    fn read_objects(&mut self, out: &mut Parsed) -> Result<(), InputError> {
        while let Some(&byte) = self.text.as_bytes().get(self.at) {
            match byte {
                b'[' if self.array.is_none() => self.array = Some(self.place(self.at)),
                b']' if self.array.is_some() => self.array = None,
                b' ' | b'\n' | b',' => {}
                b'{' => {
                    let mut objects = Deserializer::from_str(&self.text[self.at..]).into_iter();
                    match objects.next() {
                        Some(Ok(entries)) => self.case(&entries, out).map(|case| out.push(case))?,
                        Some(Err(error)) if !error.is_eof() => return Err(self.error(&error)),
                        _ => break,
                    }
                    self.at += objects.byte_offset();
                    continue;
                }
                _ => return Err(self.place(self.at).error(format!("expected an object such as {EXAMPLE}"))),
            }
            self.at += 1;
        }
        Ok(())
    }

    fn line_index(&self, offset: usize) -> usize {
        self.lines.partition_point(|&(start, _)| start <= offset) - 1
    }

    fn place(&self, offset: usize) -> Place {
        let (start, line) = &self.lines[self.line_index(offset)];
        line.place(offset - start)
    }

    /// Where `part`, a slice of `text`, stands.
    fn place_of(&self, part: &str) -> Place {
        self.place(part.as_ptr().addr() - self.text.as_ptr().addr())
    }

    fn unclosed(&self) -> InputError {
        self.place(self.at).error("expected one whole JSON object, but this one is not closed")
    }

    fn error(&self, error: &serde_json::Error) -> InputError {
        let lines = self.text[self.at..].split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = self.at + (lines.map(str::len).sum::<usize>() + error.column()).saturating_sub(1);
        let place = self.place(offset);
        // The next object has begun, so the fault is in the line that was cut short.
        match error.is_syntax() && error.line() > 1 && place.line.text().trim_start().starts_with('{') {
            true => self.unclosed(),
            false => place.error(json_message(error)),
        }
    }

    fn case(&self, entries: &Entries, out: &mut Parsed) -> Result<Case, InputError> {
        let notices = out.notices.len();
        let Fields { board, asked, name, tags, .. } =
            entries.fields(out).map_err(|(key, message)| self.place_of(key.get()).error(message))?;
        let Some((key, board)) = board else {
            out.notices.truncate(notices);
            return Err(self
                .place(self.at)
                .error(format!("this object has no `board`: expected one such as {EXAMPLE}")));
        };
        let origin = self.place_of(key.get());
        let mut draft = Draft::with_ends(origin.clone(), None, asked.clone().under(&out.options).ends);
        let rows: Vec<&RawValue> =
            serde_json::from_str(board.get()).map_err(|_| origin.error("`board` takes a list of rows"))?;
        let stroke = |row: &&RawValue| {
            let (text, place) =
                (serde_json::from_str::<String>(row.get()).unwrap_or_default(), self.place_of(row.get()));
            (tidy(text.trim_end()).into_owned(), place.line.place(place.offset + 1))
        };
        if rows.first().is_some_and(|top| drawing::top_posts(&stroke(top).0, &self.legend) > 0) {
            for (row, line) in drawing::rows(&Vec::from_iter(rows.iter().map(stroke)), &self.legend)? {
                draft.push(&row, &line, &self.legend)?;
            }
        } else {
            for row in &rows {
                let place = self.place_of(row.get());
                draft.push(&self.row(row, &place, rows.len() == 1)?, &place.line, &self.legend)?;
            }
        }
        let terrain = draft.finish(&self.legend, out)?;
        Ok(Case {
            name,
            tags,
            ..terrain.into_case(&origin, Format::Jsonl, asked, &self.legend, &out.options)?
        })
    }

    /// A row from a string, or from a list of cells.
    fn row(&self, value: &RawValue, place: &Place, is_only: bool) -> Result<Row, InputError> {
        let located = |(at, remark)| place.line.error(at, remark);
        if value.get().starts_with('[') {
            let cells: Vec<&RawValue> =
                serde_json::from_str(value.get()).map_err(|error| place.error(json_message(&error)))?;
            let mut row = Row::enclosed();
            for cell in cells {
                let (text, at) = (serde_json::from_str::<String>(cell.get()).ok(), self.place_of(cell.get()));
                let offset = if at.line.number == place.line.number { at.offset } else { place.offset };
                row.push_field(&tidy(text.as_deref().unwrap_or(cell.get())), offset, &self.legend)
                    .map_err(|(_, remark)| at.error(remark))?;
            }
            return Ok(row);
        }
        let text: String = serde_json::from_str(value.get())
            .map_err(|_| place.error("expected a row: a string, or a list of cells"))?;
        let row = Row::of_string(&tidy(text.trim_matches(['\r', '\n'])), place.offset + 1, &self.legend)
            .map_err(located)?;
        let mut words = row.marks.split(Option::is_none).filter(|word| !word.is_empty());
        let has_pieces =
            self.legend.space().is_none() && words.clone().count() > 1 && words.any(|word| word.len() > 1);
        if text.trim().contains(['\n', '\r']) || is_only && has_pieces {
            return Err(place.error("this row is in several pieces: expected one string for each row"));
        }
        Ok(row)
    }
}

/// The line as written, so that a name keeps its characters, unless an editor or Python's `print`
/// has changed the JSON round the strings.
fn as_json(line: &Line) -> Line {
    let raw = line.raw();
    if !line.punctuated().contains('"') {
        return line.with_text(&line.punctuated().replace('\'', "\""));
    }
    let is_plain_outside_strings = || {
        let unescaped = raw.replace("\\\\", "").replace("\\\"", "");
        unescaped.split('"').step_by(2).all(|outside| tidy(outside) == outside)
    };
    if raw == line.punctuated() || is_plain_outside_strings() { line.as_written() } else { line.clone() }
}

fn json_message(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let lead = if error.is_data() { "" } else { "expected one whole JSON object: " };
    format!("{lead}{cause:.200}")
}

/// A JSON error at its place in `line`.
pub(crate) fn json_error(line: &Line, error: &serde_json::Error) -> InputError {
    line.as_written().error(error.column().saturating_sub(1), json_message(error))
}
