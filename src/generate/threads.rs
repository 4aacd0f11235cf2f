//! A suite made on several threads: as cases for a program, or as text.

use std::mem::take;

use super::suite::{Made, Maker, Ticket, Tickets};
use super::{GenerateError, Hardness, Skew, Suite, SuiteRequest, difficulty};
use crate::batch::pipeline::{self, Feed, Outlet, Piece, Run, Sink};
use crate::batch::{Failure, RunError};
use crate::format::{Case, write_case};
use crate::record::text;
use crate::solver::Question;

impl From<GenerateError> for Failure {
    fn from(error: GenerateError) -> Failure {
        Failure::Message(error.0)
    }
}

impl SuiteRequest {
    /// Makes the same cases as [`cases`](SuiteRequest::cases) on `jobs` threads, and calls `each` with
    /// them, in order, on this one. `should_stop` is asked as by [`Solver::stop_if`](crate::Solver::stop_if).
    pub fn run(
        &self,
        jobs: usize,
        should_stop: impl Fn() -> bool + Send + Sync + 'static,
        mut each: impl FnMut(Case),
    ) -> Result<Skew, RunError<GenerateError>> {
        let mut suite = Suite::new(self).map_err(RunError::Cases)?;
        suite.solver = suite.solver.stop_if(should_stop);
        let made = suite.make(jobs, None, |cases: Vec<Case>, _| {
            cases.into_iter().for_each(&mut each);
            Ok(())
        });
        match made {
            _ if suite.solver.is_stopped() => Err(RunError::Stopped),
            Ok(made) => made.map(|(skew, _)| skew).map_err(RunError::Cases),
            Err(failure) => Err(RunError::Failed(failure.to_string())),
        }
    }
}

impl Suite<'_> {
    /// Hands `each` the cases of `cases` and their answers to `question`, up to the first that cannot
    /// be made, with the number so far. While they are slow to come it is handed none every so often.
    pub fn make<K: Kept>(
        &self,
        jobs: usize,
        question: Option<Question>,
        mut each: impl FnMut(K, u64) -> Result<(), Failure>,
    ) -> Result<Result<(Skew, Hardness), GenerateError>, Failure> {
        if !self.request.rising {
            return self.make_every_ticket(jobs, question, each);
        }
        let (mut pool, count, size) = (Vec::new(), self.request.count, self.request.pool().max(1));
        let made = self.make_every_ticket(jobs, question, |more: Vec<Made>, so_far| {
            pool.extend(more);
            each(K::default(), so_far.saturating_mul(count) / size)
        })?;
        if made.is_ok() {
            let mut kept = K::default();
            difficulty::rising(pool, count).into_iter().for_each(|made| kept.add(made));
            each(kept, count)?;
        }
        Ok(made)
    }

    fn make_every_ticket<K: Kept>(
        &self,
        jobs: usize,
        question: Option<Question>,
        each: impl FnMut(K, u64) -> Result<(), Failure>,
    ) -> Result<Result<(Skew, Hardness), GenerateError>, Failure> {
        let workers = (0..jobs.max(1)).map(|_| {
            let mut maker = self.maker(question);
            move |&ticket: &Ticket, outlet: Outlet<Passage<K>>| {
                let made = maker.make(ticket);
                outlet.put(|passage| {
                    passage.add(made, maker.seen.is_some());
                    passage.skew += take(&mut maker.generator.skew);
                });
            }
        });
        let mut sink = Handover {
            sieve: self.maker(question),
            each,
            count: 0,
            hardness: Hardness::default(),
            error: None,
        };
        pipeline::run(self.tickets(), workers.collect(), &mut sink)?;
        Ok(sink.error.map_or(Ok((sink.sieve.generator.skew, sink.hardness)), Err))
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

/// The form in which the workers keep the cases that they make.
pub trait Kept: Piece {
    fn add(&mut self, made: Made);
}

impl Kept for Vec<Case> {
    fn add(&mut self, made: Made) {
        self.push(made.case);
    }
}

impl Kept for Vec<Made> {
    fn add(&mut self, made: Made) {
        self.push(made);
    }
}

/// Part of a suite, without its terminator, and a line for each answer.
#[derive(Default)]
pub struct Text {
    pub cases: Vec<u8>,
    pub answers: Vec<u8>,
}

impl Piece for Text {
    fn weight(&self) -> usize {
        self.cases.len() + self.answers.len()
    }
}

impl Kept for Text {
    #[inline]
    fn add(&mut self, Made { ticket, case, numbers, answer, .. }: Made) {
        self.cases.extend(if ticket.index > 0 { case.format.separator() } else { b"" });
        match numbers {
            Some(numbers) => {
                self.cases.extend(numbers.board_of(&case).expect("it is a puzzle of those").bytes())
            }
            None => write_case(&case, &mut self.cases).expect("a recipe's format holds its cases"),
        }
        if let Some(answer) = answer {
            text::write_answer(&case, &answer, false, &mut self.answers);
        }
    }
}

/// Some consecutive cases, up to the first that could not be made.
#[derive(Default)]
struct Passage<K> {
    kept: K,
    skew: Skew,
    hardness: Hardness,
    error: Option<GenerateError>,
    /// Cases that are not kept yet, because only the calling thread knows whether they are repeats.
    unchecked: Vec<Made>,
}

impl<K: Kept> Piece for Passage<K> {
    fn weight(&self) -> usize {
        self.kept.weight()
            + self.unchecked.iter().map(|made| size_of::<Made>() + made.case.board.cells() / 8).sum::<usize>()
    }
}

impl<K: Kept> Passage<K> {
    #[inline]
    fn add(&mut self, made: Result<Made, GenerateError>, may_repeat: bool) {
        match made {
            _ if self.error.is_some() => {}
            Err(error) => self.error = Some(error),
            Ok(made) if may_repeat => self.unchecked.push(made),
            Ok(made) => {
                self.hardness += made.hardness;
                self.kept.add(made);
            }
        }
    }
}

struct Handover<F> {
    /// Replaces repeated boards, and sums the skew.
    sieve: Maker,
    each: F,
    count: u64,
    hardness: Hardness,
    error: Option<GenerateError>,
}

impl<K: Kept, F: FnMut(K, u64) -> Result<(), Failure>> Sink<Passage<K>> for Handover<F> {
    fn write(&mut self, Run { items, piece: mut passage, .. }: Run<Passage<K>>) -> Result<(), Failure> {
        if self.error.is_some() {
            return Ok(());
        }
        let later_error = passage.error.take();
        for made in take(&mut passage.unchecked) {
            if passage.error.is_none() {
                passage.add(self.sieve.first_new(made), false);
            }
        }
        self.sieve.generator.skew += passage.skew;
        self.hardness += passage.hardness;
        self.count += items;
        self.error = passage.error.or(later_error);
        (self.each)(passage.kept, self.count)
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        (self.each)(K::default(), self.count)?;
        Ok(self.error.is_none() && !self.sieve.generator.solver.is_stopped())
    }
}
