//! The `map` format of the Moving AI benchmarks: `type`, `height`, `width`, `map`, then the rows.

use super::alphabet::Legend;
use super::draft::Draft;
use super::header::{self, Numbers};
use super::{Case, Format, InputError, Line, ReadOptions};

pub(super) struct MapParser {
    legend: Legend,
    height: Option<usize>,
    width: Option<usize>,
    /// The first line of a header that no `map` line has closed yet.
    header: Option<Line>,
    draft: Option<Draft>,
}

impl MapParser {
    pub fn new(options: &ReadOptions) -> MapParser {
        let legend = Legend::new(Format::Map.symbols(), options.symbols.as_ref());
        MapParser { legend, height: None, width: None, header: None, draft: None }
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
    pub fn feed(&mut self, line: &Line, options: &ReadOptions) -> Result<Option<Case>, InputError> {
        let Some(mut draft) = self.draft.take() else {
            return self.header_line(line, options).map(|()| None);
        };
        draft.push_row(line.text(), &self.legend).map_err(|(at, message)| line.error(at, message))?;
        if Some(draft.rows) != self.height {
            self.draft = Some(draft);
            return Ok(None);
        }
        (self.height, self.width) = (None, None);
        draft.finish(Format::Map, (None, None), &self.legend, options).map(Some)
    }

    fn header_line(&mut self, line: &Line, options: &ReadOptions) -> Result<(), InputError> {
        let (offset, word) = line.words(0).next().unwrap_or_default();
        let size = |what: &str| match Numbers::at(line, offset + word.len()) {
            Numbers { values, rest } if values.len() == 1 && rest == line.text().len() => {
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
                self.draft = Some(Draft::new(&first, first.indent(), self.width, options));
                return Ok(());
            }
            "map" => return Err(line.error(offset, "expected `height` and `width` lines before `map`")),
            _ if self.header.is_none() && header::looks_like_row(line.text(), &self.legend, None) => {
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
    pub fn finish(&self) -> Result<(), InputError> {
        match (&self.draft, &self.header) {
            (Some(draft), _) => {
                Err(draft
                    .error(format!("missing row: the input ends after {} of this map's rows", draft.rows)))
            }
            (_, Some(line)) => {
                Err(line.error(0, "the input ends inside this header: expected `map` and the rows"))
            }
            _ => Ok(()),
        }
    }
}
