//! Which parser an input needs. The lines that do not tell, such as titles, are held until one does.

use super::alphabet::Legend;
use super::map::MapParser;
use super::row::QUOTES;
use super::scenario::ScenarioParser;
use super::{Format, Line, ReadOptions, drawing, header};

/// No title is longer, and the text parser can pass over more.
const MOST_HELD: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Text,
    Json,
    Map,
    Scenario,
}

pub(super) struct Detector {
    format: Option<Format>,
    legend: Legend,
    titles: Vec<Line>,
    /// The lines after the titles: lone brackets, or a scenario's version.
    opening: Vec<Line>,
}

impl Detector {
    pub fn new(options: &ReadOptions) -> Detector {
        let legend = Legend::new(Format::Grid, options);
        Detector { format: options.format, legend, titles: Vec::new(), opening: Vec::new() }
    }

    /// Holds `line`, and returns the family once it is known.
    pub fn feed(&mut self, line: &Line) -> Option<Family> {
        let may_be = |format| self.format.is_none_or(|given| given == format);
        let text = line.text().trim();
        let family = if may_be(Format::Jsonl) && self.begins_object(text) {
            Some(Family::Json)
        } else if may_be(Format::Map) && ScenarioParser::begins_at(line, self.has_version()) {
            Some(Family::Scenario)
        } else if may_be(Format::Map) && MapParser::begins_at(line) {
            Some(Family::Map)
        } else if self.titles.len() + self.opening.len() == MOST_HELD {
            Some(self.fallback())
        } else if text.chars().all(|symbol| "[{ ".contains(symbol)) || ScenarioParser::is_version(line) {
            None
        } else if self.may_be_title(text) {
            self.titles.append(&mut self.opening);
            self.titles.push(line.clone());
            return None;
        } else {
            Some(self.fallback())
        };
        self.opening.push(line.clone());
        family
    }

    /// The family of an input that has ended before it told.
    pub fn at_end(&mut self) -> Family {
        if self.has_version() {
            return Family::Scenario;
        }
        // Titles of nothing are for the parser to refuse.
        self.titles.append(&mut self.opening);
        self.opening = std::mem::take(&mut self.titles);
        self.fallback()
    }

    /// The titles, and the lines that were held after them.
    pub fn take_lines(&mut self) -> (Vec<Line>, Vec<Line>) {
        (std::mem::take(&mut self.titles), std::mem::take(&mut self.opening))
    }

    fn fallback(&self) -> Family {
        match self.format {
            Some(Format::Jsonl) => Family::Json,
            Some(Format::Map) => Family::Map,
            _ => Family::Text,
        }
    }

    fn last_opening(&self) -> Option<&Line> {
        self.opening.iter().rfind(|line| !line.is_blank())
    }

    fn has_version(&self) -> bool {
        self.last_opening().is_some_and(ScenarioParser::is_version)
    }

    /// A brace begins an object if a key follows it, and otherwise a row.
    fn begins_object(&self, text: &str) -> bool {
        let follows_brace = self.last_opening().is_some_and(|line| line.text().trim_end().ends_with('{'));
        let inside = text.trim_start_matches(['[', ' ']).strip_prefix('{').or(follows_brace.then_some(text));
        inside.and_then(|inside| inside.split_once(':')).is_some_and(|(key, _)| {
            let key = key.trim();
            match key.strip_prefix(QUOTES).and_then(|key| key.strip_suffix(QUOTES)) {
                Some(quoted) => !quoted.contains('"'),
                None => key.chars().all(char::is_alphanumeric),
            }
        })
    }

    fn may_be_title(&self, text: &str) -> bool {
        let is_numbers =
            text.contains(|symbol: char| symbol.is_ascii_digit()) && !text.contains(char::is_alphabetic);
        let is_row =
            header::looks_like_row(text, &self.legend, None) && !header::spells_a_word(text, &self.legend);
        !is_numbers
            && !is_row
            && drawing::top_posts(text, &self.legend) <= 2
            && !text.starts_with('{')
            && !header::holds_cells(text, &self.legend, None)
    }
}
