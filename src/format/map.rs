//! The `map` format of the Moving AI benchmarks: `type`, `height`, `width`, `map`, then the rows.

use super::alphabet::Legend;
use super::asked::Asked;
use super::draft::Draft;
use super::header::{self, Figures};
use super::line::Place;
use super::parsed::Parsed;
use super::row::Row;
use super::terrain::Terrain;
use super::{Format, InputError, Line, ReadOptions};

pub(super) struct MapParser {
    legend: Legend,
    height: Option<usize>,
    width: Option<usize>,
    /// The first line of a header that no `map` line has closed yet.
    header: Option<Line>,
    draft: Option<Draft>,
    /// The width of the map before.
    last_width: Option<usize>,
}

impl MapParser {
    pub fn new(options: &ReadOptions) -> MapParser {
        let legend = Legend::new(Format::Map, options);
        MapParser { legend, height: None, width: None, header: None, draft: None, last_width: None }
    }

    pub fn begins_at(line: &Line) -> bool {
        let mut words = line.words(0).map(|(_, word)| word.to_ascii_lowercase());
        match (words.next().as_deref(), words.next().as_deref()) {
            (Some("type"), Some(kind)) => kind.starts_with("octile") || kind == "tile",
            (Some("height" | "width"), Some(size)) => size.bytes().all(|byte| byte.is_ascii_digit()),
            _ => false,
        }
    }

    /// Reads a line that is not blank.
    pub fn feed(&mut self, line: &Line, out: &mut Parsed) -> Result<(), InputError> {
        if let Some((origin, terrain)) = self.terrain(line, out)? {
            out.push(terrain.into_case(
                &origin,
                Format::Map,
                Asked::default(),
                &self.legend,
                &out.options,
            )?);
        }
        Ok(())
    }

    /// Reads a line that is not blank, and returns the map that it ends, with where that began.
    pub fn terrain(&mut self, line: &Line, out: &mut Parsed) -> Result<Option<(Place, Terrain)>, InputError> {
        let Some(draft) = &mut self.draft else {
            if self.is_note(line) {
                out.notice("note", format!("the text after the map, from line {}, is ignored", line.number));
                return Ok(None);
            }
            return self.header_line(line, &out.options).map(|()| None);
        };
        draft.push(&Row::of_line(line, 0, &self.legend)?, line, &self.legend)?;
        let Some(draft) = self.draft.take_if(|draft| draft.is_whole()) else { return Ok(None) };
        self.last_width = draft.size.map(|(_, cols)| cols);
        Ok(Some((draft.origin.clone(), draft.finish(&self.legend, out)?)))
    }

    fn is_note(&self, line: &Line) -> bool {
        self.last_width.is_some()
            && self.header.is_none()
            && !MapParser::begins_at(line)
            && !self.is_row(line)
    }

    fn is_row(&self, line: &Line) -> bool {
        let text = line.text();
        header::looks_like_row(text, &self.legend, self.last_width)
            || header::is_foreign_row(text, &self.legend, self.last_width)
    }

    fn header_line(&mut self, line: &Line, options: &ReadOptions) -> Result<(), InputError> {
        let (offset, word) = line.words(0).next().unwrap_or_default();
        let size = |what: &str| match Figures::at(line, offset + word.len()) {
            Figures { values, rest } if values.len() == 1 && rest == line.text().len() => {
                header::side(line, values[0], what)
            }
            _ => Err(line.error(offset + word.len(), format!("expected the number of {what}"))),
        };
        match word.to_ascii_lowercase().as_str() {
            "type" => {}
            "height" => self.height = Some(size("rows")?),
            "width" => self.width = Some(size("columns")?),
            "map" if self.height.is_some() && self.width.is_some() => {
                let first = self.header.take().unwrap_or_else(|| line.clone());
                self.draft = Some(Draft::new(
                    first.place(first.indent()),
                    self.height.take().zip(self.width.take()),
                    options,
                ));
                return Ok(());
            }
            "map" => return Err(line.error(offset, "expected `height` and `width` lines before `map`")),
            _ if self.header.is_none() && self.is_row(line) => {
                return Err(
                    line.error(offset, "surplus row: expected a map's header, or the end of the input")
                );
            }
            _ => return Err(line.error(offset, "expected `type`, `height`, `width` or `map`")),
        }
        self.header.get_or_insert_with(|| line.clone());
        Ok(())
    }

    /// Ends the input.
    pub fn finish(&mut self, out: &mut Parsed) -> Result<(), InputError> {
        match (self.draft.take(), &self.header) {
            (Some(draft), _) => draft.finish(&self.legend, out).map(drop),
            (_, Some(line)) => {
                Err(line.error(0, "the input ends inside this header: expected `map` and the rows"))
            }
            _ => Ok(()),
        }
    }
}
