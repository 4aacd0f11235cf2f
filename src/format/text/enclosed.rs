//! Boards that show where they begin and end: drawings and lists.

use super::bare::{self, NextRow};
use super::list::Item;
use super::{Parsed, State, TextParser, between, note_other_text};
use crate::format::row::Row;
use crate::format::{InputError, Line, drawing};

impl TextParser {
    /// Whether `line` is part of a drawing. One that is not ends the drawing before it.
    pub(super) fn takes_stroke(&mut self, line: &Line, out: &mut Parsed) -> Result<bool, InputError> {
        if !drawing::goes_on(&self.drawing, line.text()) {
            self.finish_drawing(out)?;
        }
        let is_stroke = !self.drawing.is_empty()
            || drawing::top_posts(line.text(), &self.legend) > 0
                && !self.lists.is_open()
                && !matches!(self.state, State::Bare(_));
        self.drawing.extend(is_stroke.then(|| (line.text().into(), line.place(0))));
        Ok(is_stroke)
    }

    pub(super) fn finish_drawing(&mut self, out: &mut Parsed) -> Result<(), InputError> {
        // One line alone is ruled between boards.
        let strokes = Some(std::mem::take(&mut self.drawing)).filter(|strokes| strokes.len() > 1);
        let Some(strokes) = strokes else { return Ok(()) };
        let rows = drawing::rows(&strokes, &self.legend)?;
        if !rows.is_empty() {
            self.fits_stride = false;
            rows.iter().try_for_each(|(row, line)| self.enclosed_row(row, line, out))?;
            self.finish_board(out)?;
        }
        self.separated = true;
        Ok(())
    }

    pub(super) fn read_list(
        &mut self,
        line: &Line,
        start: usize,
        out: &mut Parsed,
    ) -> Result<(), InputError> {
        let mut items = Vec::new();
        let scanned = self.lists.feed(line, start, &self.legend, &mut items);
        for item in items {
            match item {
                Item::Row(row, line) => self.enclosed_row(&row, &line, out)?,
                Item::BoardEnd => {
                    self.finish_board(out)?;
                    (self.separated, self.has_lists) = (true, true);
                }
                Item::OtherText => note_other_text(line, out),
            }
        }
        scanned
    }

    fn enclosed_row(&mut self, row: &Row, line: &Line, out: &mut Parsed) -> Result<(), InputError> {
        let next = NextRow { symbols: row.symbols(), marks: row.marks.len(), numbers: 0 };
        self.settle_first_line(Some(next), out)?;
        if let State::Between = self.state {
            self.title.iter().for_each(|title| bare::note_title(title, out));
            self.state = State::Bare(self.begin_bare_board(line.place(row.offset(0)), &out.options)?);
        }
        match self.state {
            State::Terminated => Err(line.error(row.offset(0), between::AFTER_TERMINATOR)),
            _ => self.push_row(row, line, out),
        }
    }
}
