//! Detects a suite's format, and streams its cases.

use std::io::Read;

use super::alphabet::Legend;
use super::map::MapParser;
use super::text::{Parsed, TextParser};
use super::{Case, Format, InputError, Line, ReadOptions, Remark, Setting, Source, clean, header, jsonl};

enum Parser {
    Text(TextParser),
    Jsonl(Legend),
    Map(MapParser),
}

impl Parser {
    fn detect(first: &Line, options: &ReadOptions) -> Parser {
        let is_json = |text: &str| text.starts_with('{') || text.starts_with("[{") || text.trim_end() == "[";
        match options.format {
            None if is_json(first.text().trim_start()) => Parser::jsonl(options),
            None if MapParser::begins_at(first) => Parser::Map(MapParser::new(options)),
            Some(Format::Jsonl) => Parser::jsonl(options),
            Some(Format::Map) => Parser::Map(MapParser::new(options)),
            _ => Parser::Text(TextParser::new(options)),
        }
    }

    fn jsonl(options: &ReadOptions) -> Parser {
        Parser::Jsonl(Legend::new(Format::Jsonl.symbols(), options.symbols.as_ref()))
    }
}

/// Streams the cases of a suite in any [`Format`]. It buffers its input, and ends at the first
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
    options: ReadOptions,
    /// No option changes how cells are read, so `clean` may read them.
    plain_cells: bool,
    parser: Option<Parser>,
    parsed: Parsed,
    error: Option<InputError>,
    ended: bool,
}

impl<R: Read> Reader<R> {
    /// A reader of `input`.
    pub fn new(input: R, options: ReadOptions) -> Reader<R> {
        Reader {
            source: Source::new(input),
            plain_cells: options.symbols.is_none() && options.start.is_none() && options.target.is_none(),
            options,
            parser: None,
            parsed: Parsed::default(),
            error: None,
            ended: false,
        }
    }

    /// Takes the remarks made so far, on input that was read one way but might be meant another.
    pub fn take_notices(&mut self) -> Vec<String> {
        self.take_remarks().iter().map(Remark::to_string).collect()
    }

    /// As [`take_notices`](Reader::take_notices), with the remedies as data.
    pub fn take_remarks(&mut self) -> Vec<Remark> {
        std::mem::take(&mut self.parsed.notices)
    }

    /// The options for the next input of a run, so that a notice on the run is not given again.
    pub(crate) fn options(&self) -> &ReadOptions {
        &self.options
    }

    #[cold]
    fn note_own_length(&mut self) {
        if std::mem::take(&mut self.options.ignores_length) {
            let notice = Remark::from("the lengths in the input are ignored, and all paths are counted");
            self.parsed
                .notices
                .push(notice.with_remedy("to count only those of each case's length", Setting::OwnLength));
        }
    }

    /// Makes `case` the next one.
    pub(crate) fn put_back(&mut self, case: Case) {
        self.parsed.cases.push_front(case);
    }

    /// Hands `take` the cases that can be had without waiting for input, until it returns false.
    #[inline]
    pub(crate) fn take_buffered(&mut self, mut take: impl FnMut(Case) -> bool) {
        loop {
            while let Some(case) = self.parsed.cases.pop_front() {
                if self.options.ignores_length && case.rule.length().is_some() {
                    self.note_own_length();
                }
                if !take(case) {
                    return;
                }
            }
            if self.ended || !self.take_clean(&mut take) || !self.parse_line() {
                return;
            }
        }
    }

    /// The fast path of `take_buffered`. False if `take` wants no more.
    #[inline]
    fn take_clean(&mut self, take: &mut impl FnMut(Case) -> bool) -> bool {
        let Some(Parser::Text(parser)) = self.parser.as_mut().filter(|_| self.plain_cells) else {
            return true;
        };
        let Some((format, padded)) = parser.expects_judge_case().zip(self.source.padded_bytes()) else {
            return true;
        };
        let mut wants_more = true;
        let (bytes, lines) = clean::read_cases(
            padded,
            format,
            &self.options,
            #[inline(always)]
            |case| {
                let has_room = parser.count_case(&case);
                wants_more = take(case);
                wants_more && has_room
            },
        );
        self.source.skip(bytes, lines);
        if self.options.ignores_length && format == Format::Length && bytes > 0 {
            self.note_own_length();
        }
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
            self.error = Some(error);
            self.ended = true;
        }
    }

    fn feed(&mut self, line: &Line) -> Result<(), InputError> {
        if (line.is_blank() || header::is_fence(line.text())) && !matches!(self.parser, Some(Parser::Text(_)))
        {
            return Ok(());
        }
        match self.parser.get_or_insert_with(|| Parser::detect(line, &self.options)) {
            Parser::Text(parser) => parser.feed(line, &self.options, &mut self.parsed)?,
            Parser::Jsonl(legend) => self.parsed.cases.push_back(jsonl::parse(line, legend, &self.options)?),
            Parser::Map(parser) => self.parsed.cases.extend(parser.feed(line, &self.options)?),
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), InputError> {
        self.ended = true;
        match &mut self.parser {
            Some(Parser::Text(parser)) => parser.finish(&self.options, &mut self.parsed),
            Some(Parser::Map(parser)) => parser.finish(),
            Some(Parser::Jsonl(_)) | None => Ok(()),
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Case, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let mut next = None;
            self.take_buffered(|case| {
                next = Some(Ok(case));
                false
            });
            if next.is_some() {
                return next;
            }
            if self.ended {
                return self.error.take().map(Err);
            }
            let filled = self.source.fill();
            self.note(filled);
        }
    }
}
