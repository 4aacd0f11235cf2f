//! A whole suite: which case is made when, one by one or as text on several threads.

use std::collections::HashSet;
use std::mem::take;

use xxhash_rust::xxh3::xxh3_128;

use super::{GenerateError, Generator, Hardness, LengthChoice, Recipe, Rejection, Skew, SuiteRequest};
use crate::batch::pipeline::{self, Feed, Outlet, Piece, Run, Sink};
use crate::batch::{Failure, RunError};
use crate::budget::Limits;
use crate::engine::Config;
use crate::format::{Case, Tags, write_case};
use crate::grid::symmetry::canonical;
use crate::model::Verdict;
use crate::random::Random;
use crate::record::text;
use crate::solver::{Answer, Question, Solver};

/// Repeats in a row after which there counts as being no new board.
const MOST_REPEATS: u64 = 50_000;

/// A request that makes sense.
pub struct Suite<'a> {
    request: &'a SuiteRequest,
    pub recipe: Recipe,
    solver: Solver,
}

/// Where the text of a suite goes.
pub trait SuiteSink {
    /// More of the suite, and a line for each of its answers if those are wanted.
    fn write(&mut self, cases: &[u8], answers: &[u8]) -> Result<(), Failure>;

    /// Called every so often, with the cases written.
    fn tick(&mut self, written: u64);
}

/// What is to be said of a suite that has been written.
pub struct Written {
    pub skew: Skew,
    pub hardness: Hardness,
}

impl<'a> Suite<'a> {
    pub fn new(request: &'a SuiteRequest) -> Result<Suite<'a>, GenerateError> {
        let limits = Limits { nodes: Some(request.node_limit), ..Limits::default() };
        Ok(Suite {
            request,
            recipe: request.recipe()?.within_reach()?,
            solver: Solver::new(Config::default(), limits),
        })
    }

    pub(super) fn cases(&self) -> GeneratedCases {
        GeneratedCases { tickets: self.tickets(), maker: self.maker(None) }
    }

    /// Hands `each` the same cases as `cases` gives, made on `jobs` threads.
    pub(super) fn run(
        mut self,
        jobs: usize,
        should_stop: impl Fn() -> bool + Send + Sync + 'static,
        each: impl FnMut(Case),
    ) -> Result<Skew, RunError<GenerateError>> {
        self.solver = self.solver.stop_if(should_stop);
        let workers = (0..jobs.max(1)).map(|_| {
            let mut maker = self.maker(None);
            move |&ticket: &Ticket, outlet: Outlet<Vec<Unsieved>>| {
                let made = maker.make(ticket);
                outlet.put(|piece| piece.push((made, take(&mut maker.generator.skew))));
            }
        });
        let mut sink = Handover { sieve: self.maker(None), each, error: None };
        let ending = pipeline::run(self.tickets(), workers.collect(), &mut sink);
        match sink.error {
            _ if self.solver.is_stopped() => Err(RunError::Stopped),
            Some(error) => Err(RunError::Cases(error)),
            None => ending
                .map(|_| sink.sieve.generator.skew)
                .map_err(|failure| RunError::Failed(failure.to_string())),
        }
    }

    /// Writes the same cases as `cases` gives, up to the first that cannot be made, and their
    /// answers to `question`.
    pub fn write(
        &self,
        jobs: usize,
        question: Option<Question>,
        sink: &mut impl SuiteSink,
    ) -> Result<Written, Failure> {
        let workers = (0..jobs).map(|_| {
            let mut maker = self.maker(question);
            move |&ticket: &Ticket, outlet: Outlet<Passage>| {
                let made = maker.make(ticket);
                outlet.put(|passage| {
                    passage.add(made, maker.seen.is_some());
                    passage.skew += take(&mut maker.generator.skew);
                });
            }
        });
        let mut writer =
            Writer { sieve: self.maker(question), sink, written: 0, hardness: Hardness::default() };
        pipeline::run(self.tickets(), workers.collect(), &mut writer)?;
        writer.sink.write(self.recipe.format.terminator(), b"")?;
        Ok(Written { skew: writer.sieve.generator.skew, hardness: writer.hardness })
    }

    fn maker(&self, question: Option<Question>) -> Maker {
        let generator = Generator::new(self.recipe.clone(), self.solver.clone());
        Maker {
            generator,
            seed: self.request.seed,
            tags: self.request.tags.clone(),
            question,
            seen: self.request.distinct.then(HashSet::new),
        }
    }

    fn tickets(&self) -> Tickets {
        let SuiteRequest { count, seed, yes_share, ref rows, ref cols, .. } = *self.request;
        let yes_share = yes_share.or((self.recipe.lengths == LengthChoice::All).then_some(1.0));
        Tickets {
            next: 0,
            count,
            per_batch: ((1 << 17) / (rows.end() * cols.end())).clamp(1, 4096) as usize,
            yes_left: yes_share.map(|share| (share * count as f64).round() as u64),
            random: Random::new(seed, u64::MAX),
        }
    }
}

/// The cases of a [`SuiteRequest`]. If one cannot be made, its error is the last item.
pub struct GeneratedCases {
    tickets: Tickets,
    maker: Maker,
}

impl GeneratedCases {
    /// The boards rejected or changed so far.
    pub fn skew(&self) -> Skew {
        self.maker.generator.skew
    }
}

impl Iterator for GeneratedCases {
    type Item = Result<Case, GenerateError>;

    fn next(&mut self) -> Option<Self::Item> {
        let made = self.maker.make(self.tickets.next()?).and_then(|made| self.maker.first_new(made));
        Some(made.map(|made| made.case).inspect_err(|_| self.tickets.next = self.tickets.count))
    }
}

/// The order for one case.
#[derive(Clone, Copy)]
struct Ticket {
    index: u64,
    wanted: Option<Verdict>,
}

/// Hands out the tickets, with exactly the share of yes answers asked for, in random places.
struct Tickets {
    next: u64,
    count: u64,
    per_batch: usize,
    yes_left: Option<u64>,
    random: Random,
}

impl Iterator for Tickets {
    type Item = Ticket;

    #[inline]
    fn next(&mut self) -> Option<Ticket> {
        let index = Some(self.next).filter(|&index| index < self.count)?;
        self.next += 1;
        let wanted = self.yes_left.as_mut().map(|yes_left| {
            let is_yes = self.random.below(self.count - index) < *yes_left;
            *yes_left -= u64::from(is_yes);
            if is_yes { Verdict::Yes } else { Verdict::No }
        });
        Some(Ticket { index, wanted })
    }
}

impl Feed for Tickets {
    type Item = Ticket;

    fn fill(&mut self, batch: &mut Vec<Ticket>) -> Result<(), Failure> {
        let per_batch = self.per_batch;
        batch.extend(self.take(per_batch));
        Ok(())
    }
}

/// A case that has been made, with its answer if that is wanted.
struct Made {
    ticket: Ticket,
    case: Case,
    answer: Option<Answer>,
    hardness: Hardness,
}

struct Maker {
    generator: Generator,
    seed: u64,
    tags: Tags,
    question: Option<Question>,
    /// Fingerprints of the canonical boards so far, if they must be distinct. A collision could only
    /// drop a new board.
    seen: Option<HashSet<u128>>,
}

impl Maker {
    #[inline]
    fn make(&mut self, ticket: Ticket) -> Result<Made, GenerateError> {
        self.make_from(ticket, &mut Random::new(self.seed, ticket.index))
    }

    #[inline]
    fn make_from(&mut self, ticket: Ticket, random: &mut Random) -> Result<Made, GenerateError> {
        let mut case = self.generator.make(ticket.wanted, random)?;
        case.tags.clone_from(&self.tags);
        let answer = self.question.map(|question| self.generator.answer(question, &case)).transpose()?;
        Ok(Made { ticket, case, answer, hardness: self.generator.hardness })
    }

    /// Makes a repeat again until it is new. One maker must see all cases, in their order.
    fn first_new(&mut self, mut made: Made) -> Result<Made, GenerateError> {
        let mut random = Random::new(!self.seed, made.ticket.index);
        // A climb, or a choice among many draws, is so dear that far fewer repeats can be waited for.
        let most_repeats = if self.generator.victim.is_some() || self.generator.recipe.favor_long > 0 {
            100
        } else if self.generator.recipe.builds_levels() {
            MOST_REPEATS / made.case.board.cells() as u64 + 10
        } else {
            MOST_REPEATS / made.case.board.words().len() as u64 + 10
        };
        for _ in 0..most_repeats {
            let fingerprint = || xxh3_128(canonical(&made.case.board).0.to_string().as_bytes());
            if self.seen.as_mut().is_none_or(|seen| seen.insert(fingerprint())) {
                return Ok(made);
            }
            self.generator.skew.reject(Rejection::Repeat);
            made = self.make_from(made.ticket, &mut random)?;
        }
        let found = self.seen.as_ref().map_or(0, HashSet::len);
        Err(GenerateError(format!(
            "only {found} distinct boards turned up: ask for fewer, or for more sizes or walls"
        )))
    }
}

/// A case that may repeat an earlier one, with what was rejected for it.
type Unsieved = (Result<Made, GenerateError>, Skew);

/// Hands cases to a program, up to the first that could not be made.
struct Handover<F> {
    sieve: Maker,
    each: F,
    error: Option<GenerateError>,
}

impl<F: FnMut(Case)> Sink<Vec<Unsieved>> for Handover<F> {
    fn write(&mut self, run: Run<Vec<Unsieved>>) -> Result<(), Failure> {
        for (made, skew) in run.piece {
            self.sieve.generator.skew += skew;
            let made = made.and_then(|made| self.sieve.first_new(made));
            (self.each)(made.inspect_err(|error| self.error = Some(error.clone()))?.case);
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        Ok(!self.sieve.generator.solver.is_stopped())
    }
}

/// The text of some consecutive cases, up to the first that could not be made.
#[derive(Default)]
struct Passage {
    cases: Vec<u8>,
    answers: Vec<u8>,
    skew: Skew,
    hardness: Hardness,
    error: Option<GenerateError>,
    /// Cases that are not text yet, because only the writer knows whether they are repeats.
    unchecked: Vec<Made>,
}

impl Piece for Passage {
    fn weight(&self) -> usize {
        self.cases.len()
            + self.answers.len()
            + self.unchecked.iter().map(|made| size_of::<Made>() + made.case.board.cells() / 8).sum::<usize>()
    }
}

impl Passage {
    #[inline]
    fn add(&mut self, made: Result<Made, GenerateError>, may_repeat: bool) {
        match made {
            _ if self.error.is_some() => {}
            Err(error) => self.error = Some(error),
            Ok(made) if may_repeat => self.unchecked.push(made),
            Ok(Made { ticket, case, answer, hardness }) => {
                self.hardness += hardness;
                self.cases.extend(if ticket.index > 0 { case.format.separator() } else { b"" });
                write_case(&case, &mut self.cases);
                if let Some(answer) = answer {
                    text::write_answer(case.format, &answer, false, &mut self.answers);
                }
            }
        }
    }
}

struct Writer<'a, S> {
    /// Replaces repeated boards, and sums the skew.
    sieve: Maker,
    sink: &'a mut S,
    written: u64,
    hardness: Hardness,
}

impl<S: SuiteSink> Sink<Passage> for Writer<'_, S> {
    fn write(&mut self, Run { items, piece: mut passage, .. }: Run<Passage>) -> Result<(), Failure> {
        let later_error = passage.error.take();
        for made in take(&mut passage.unchecked) {
            if passage.error.is_none() {
                passage.add(self.sieve.first_new(made), false);
            }
        }
        self.sink.write(&passage.cases, &passage.answers)?;
        self.sieve.generator.skew += passage.skew;
        self.hardness += passage.hardness;
        self.written += items;
        passage.error.or(later_error).map_or(Ok(()), |error| Err(error.into()))
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        self.sink.tick(self.written);
        Ok(true)
    }
}
