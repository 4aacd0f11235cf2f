//! Detects a suite's format, and streams its cases.

use std::io::Read;

use super::detect::{Detector, Family};
use super::jsonl::JsonParser;
use super::map::MapParser;
use super::parsed::Parsed;
use super::scenario::ScenarioParser;
use super::text::TextParser;
use super::{Case, End, InputError, Line, ReadOptions, Remark, Source, clean, foreign, header};

enum Parser {
    Undecided(Detector),
    Text(Box<TextParser>),
    Json(JsonParser),
    Map(Box<MapParser>),
    Scenario(ScenarioParser),
}

/// Where a reader puts its cases.
pub(crate) trait Taker {
    /// False if it wants no more. It makes the case in its final place: moving one that has just been
    /// written stalls the processor for a tenth of an easy case's time.
    fn take(&mut self, make: impl FnOnce() -> Case) -> bool;
}

impl Taker for Option<Case> {
    fn take(&mut self, make: impl FnOnce() -> Case) -> bool {
        *self = Some(make());
        false
    }
}

/// Streams the cases of a suite in any [`Format`](crate::Format). It buffers its input, and ends at the first
/// error, after the cases before it.
///
/// ```
/// use exactpath::{ReadOptions, Reader};
///
/// let suite = "2 3 3\nS.X\nX.D\n0 0 0\n";
/// let cases: Vec<_> = Reader::new(suite.as_bytes(), ReadOptions::default()).collect::<Result<_, _>>()?;
/// assert_eq!(cases[0].rule.length(), Some(3));
/// # Ok::<(), exactpath::InputError>(())
/// ```
pub struct Reader<R> {
    source: Source<R>,
    /// No option changes how cells are read, so `clean` may read them.
    plain_cells: bool,
    parser: Parser,
    parsed: Parsed,
    error: Option<InputError>,
    ended: bool,
}

impl<R: Read> Reader<R> {
    /// A reader of `input`.
    pub fn new(input: R, options: ReadOptions) -> Reader<R> {
        let has_target = options.looping && matches!(options.target_at, Some(End::At(..)));
        let mut reader = Reader {
            source: Source::new(input),
            plain_cells: options.keeps_boards(),
            parser: Parser::Undecided(Detector::new(&options)),
            parsed: Parsed::new(options),
            error: None,
            ended: false,
        };
        if has_target {
            reader.parsed.notice("target", "a loop has no target, so the one given is an ordinary cell");
        }
        reader
    }

    /// Takes the remarks made so far, on input that was read one way but might be meant another.
    pub fn take_remarks(&mut self) -> Vec<Remark> {
        std::mem::take(&mut self.parsed.notices)
    }

    /// The options for the next input of a run, so that a notice on the run is not given again.
    pub(crate) fn options(&self) -> &ReadOptions {
        &self.parsed.options
    }

    /// Makes `case` the next one.
    pub(crate) fn put_back(&mut self, case: Case) {
        self.parsed.cases.push_front(case);
    }

    /// Hands `taker` the cases that can be had without waiting for input, until it wants no more.
    #[inline]
    pub(crate) fn take_buffered(&mut self, taker: &mut impl Taker) {
        loop {
            while let Some(case) = self.parsed.cases.pop_front() {
                if !taker.take(|| case) {
                    return;
                }
            }
            // A short line of a scenario makes a large board, so these go one at a time.
            let is_scenario = matches!(self.parser, Parser::Scenario(_));
            if self.ended || is_scenario || !self.take_clean(taker) || !self.parse_line() {
                return;
            }
        }
    }

    /// The fast path of `take_buffered`. False if `taker` wants no more.
    #[inline]
    fn take_clean(&mut self, taker: &mut impl Taker) -> bool {
        let (Parser::Text(parser), true) = (&mut self.parser, self.plain_cells) else {
            return true;
        };
        let Some((format, padded)) = parser.expects_judge_case().zip(self.source.padded_bytes()) else {
            return true;
        };
        let (bytes, lines, wants_more) =
            clean::read_cases(padded, format, &self.parsed.options, parser, taker);
        self.source.skip(bytes, lines);
        self.parsed.has_cases |= bytes > 0;
        wants_more
    }

    /// Parses one more line, or the end of the input. False if that means waiting.
    fn parse_line(&mut self) -> bool {
        let result = match self.source.buffered_line() {
            Some(line) => self.feed(&line),
            None if self.source.at_end() => self.finish(),
            None => return false,
        };
        self.note(result);
        true
    }

    fn note(&mut self, result: Result<(), InputError>) {
        if let Err(error) = result {
            self.error = Some(if self.parsed.has_cases { error } else { foreign::explain(error) });
            self.ended = true;
        }
    }

    fn feed(&mut self, line: &Line) -> Result<(), InputError> {
        let Reader { parser, parsed, .. } = self;
        match parser {
            Parser::Text(parser) => parser.feed(line, parsed),
            Parser::Undecided(detector) => detector.feed(line).map_or(Ok(()), |family| self.begin(family)),
            _ if line.is_blank() || header::is_fence(line.text()) => Ok(()),
            Parser::Json(parser) => parser.feed(line, parsed),
            Parser::Map(parser) => parser.feed(line, parsed),
            Parser::Scenario(parser) => parser.feed(line, parsed),
        }
    }

    /// Starts the parser of `family` on the lines that were held for it.
    fn begin(&mut self, family: Family) -> Result<(), InputError> {
        let parser = match family {
            Family::Text => Parser::Text(Box::new(TextParser::new(&self.parsed.options))),
            Family::Json => Parser::Json(JsonParser::new(&self.parsed.options)),
            Family::Map => Parser::Map(Box::new(MapParser::new(&self.parsed.options))),
            Family::Scenario => Parser::Scenario(ScenarioParser::new(&self.parsed.options)),
        };
        let Parser::Undecided(mut detector) = std::mem::replace(&mut self.parser, parser) else {
            return Ok(());
        };
        let (titles, opening) = detector.take_lines();
        if family == Family::Text {
            titles.iter().try_for_each(|line| self.feed(line))?;
        } else if let Some(title) =
            titles.iter().find(|line| !line.is_blank() && !header::is_fence(line.text()))
        {
            self.parsed.notice(
                "title",
                format!("the text from line {} to the first case is taken for a title", title.number),
            );
        }
        opening.iter().try_for_each(|line| self.feed(line))
    }

    fn finish(&mut self) -> Result<(), InputError> {
        self.ended = true;
        let Reader { parser, parsed, .. } = self;
        match parser {
            Parser::Undecided(detector) => {
                let family = detector.at_end();
                return self.begin(family).and_then(|()| self.finish());
            }
            Parser::Text(parser) => parser.finish(parsed)?,
            Parser::Json(parser) => parser.finish(parsed)?,
            Parser::Map(parser) => parser.finish(parsed)?,
            Parser::Scenario(_) => {}
        }
        if !parsed.has_cases {
            parsed.notice("empty", "there is no case in this input");
        }
        Ok(())
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Case, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let mut next = None;
            self.take_buffered(&mut next);
            if let Some(case) = next {
                return Some(Ok(case));
            }
            if self.ended {
                return self.error.take().map(Err);
            }
            if !self.parse_line() {
                let filled = self.source.fill();
                self.note(filled);
            }
        }
    }
}
