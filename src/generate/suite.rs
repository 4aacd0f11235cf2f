//! A whole suite: which case is made when.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_128;

use super::{
    GenerateError, Generator, Hardness, LengthChoice, Recipe, Rejection, Skew, SuiteRequest, difficulty,
};
use crate::budget::Limits;
use crate::engine::Config;
use crate::format::{Case, Numbers, Tags};
use crate::model::Verdict;
use crate::model::canonical;
use crate::random::Random;
use crate::solver::{Answer, Question, Solver};

/// Repeats in a row after which there counts as being no new board.
const MOST_REPEATS: u64 = 50_000;

/// A request that makes sense.
pub struct Suite<'a> {
    pub(super) request: &'a SuiteRequest,
    pub recipe: Recipe,
    pub(super) solver: Solver,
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
        let to_choose = self.request.rising.then_some(self.request.count);
        GeneratedCases {
            tickets: self.tickets(),
            maker: self.maker(None),
            to_choose,
            chosen: Vec::new().into_iter(),
        }
    }

    pub(super) fn maker(&self, question: Option<Question>) -> Maker {
        let generator = Generator::new(self.recipe.clone(), self.solver.clone());
        Maker {
            generator,
            seed: self.request.seed,
            tags: self.request.tags.clone(),
            question,
            seen: self.request.distinct.then(HashSet::new),
        }
    }

    pub(super) fn tickets(&self) -> Tickets {
        let SuiteRequest { seed, yes_share, ref rows, ref cols, .. } = *self.request;
        let count = self.request.pool();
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
    /// The size of a rising suite, until its cases are chosen.
    to_choose: Option<u64>,
    chosen: std::vec::IntoIter<Made>,
}

impl GeneratedCases {
    /// The boards rejected or changed so far.
    pub fn skew(&self) -> Skew {
        self.maker.generator.skew
    }

    fn make(&mut self) -> Option<Result<Made, GenerateError>> {
        let made = self.maker.make(self.tickets.next()?).and_then(|made| self.maker.first_new(made));
        Some(made.inspect_err(|_| self.tickets.next = self.tickets.count))
    }
}

impl Iterator for GeneratedCases {
    type Item = Result<Case, GenerateError>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(count) = self.to_choose.take() {
            match std::iter::from_fn(|| self.make()).collect() {
                Ok(pool) => self.chosen = difficulty::rising(pool, count).into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
        Some(self.chosen.next().map(Ok).or_else(|| self.make())?.map(|made| made.case))
    }
}

/// The order for one case.
#[derive(Clone, Copy)]
pub struct Ticket {
    pub index: u64,
    wanted: Option<Verdict>,
}

/// Hands out the tickets, with exactly the share of yes answers asked for, in random places.
pub struct Tickets {
    next: u64,
    count: u64,
    pub per_batch: usize,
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

/// A case that has been made, with its answer if that is wanted.
pub struct Made {
    pub ticket: Ticket,
    pub case: Case,
    /// Set if it is to be written as a board of numbers.
    pub numbers: Option<Numbers>,
    pub answer: Option<Answer>,
    pub hardness: Hardness,
}

pub struct Maker {
    pub generator: Generator,
    seed: u64,
    tags: Tags,
    question: Option<Question>,
    /// Fingerprints of the canonical boards so far, if they must be distinct. A collision could only
    /// drop a new board.
    pub seen: Option<HashSet<u128>>,
}

impl Maker {
    #[inline]
    pub fn make(&mut self, ticket: Ticket) -> Result<Made, GenerateError> {
        self.make_from(ticket, &mut Random::new(self.seed, ticket.index))
    }

    #[inline]
    fn make_from(&mut self, ticket: Ticket, random: &mut Random) -> Result<Made, GenerateError> {
        let mut case = self.generator.make(ticket.wanted, random).map_err(|why| self.placed(why))?;
        case.tags.clone_from(&self.tags);
        if self.generator.recipe.is_rated() {
            let rating = self.generator.difficulty(&case).map_err(|why| self.placed(why))?;
            case.tags =
                self.tags.with(difficulty::TAG, rating.into()).map_err(|why| GenerateError(why.into()))?;
        }
        let answer = self.question.map(|question| self.generator.answer(question, &case));
        let answer = answer.transpose().map_err(|why| self.placed(why))?;
        let numbers = self.generator.recipe.numbers_to_write();
        Ok(Made { ticket, case, numbers, answer, hardness: self.generator.hardness })
    }

    /// Makes a repeat again until it is new. One maker must see all cases, in their order.
    pub fn first_new(&mut self, mut made: Made) -> Result<Made, GenerateError> {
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
            let fingerprint = || {
                let form = canonical(&made.case.board, &made.case.rule)
                    .map(|(form, _)| (form.board, form.rule.clues().clone()));
                xxh3_128(format!("{form:?}").as_bytes())
            };
            if self.seen.as_mut().is_none_or(|seen| seen.insert(fingerprint())) {
                return Ok(made);
            }
            self.generator.skew.reject(Rejection::Repeat);
            made = self.make_from(made.ticket, &mut random)?;
        }
        let found = self.seen.as_ref().map_or(0, HashSet::len);
        Err(self.placed(GenerateError(format!(
            "only {found} distinct boards turned up: ask for fewer, or for more sizes or walls"
        ))))
    }

    /// Says which point of a sweep has failed.
    fn placed(&self, why: GenerateError) -> GenerateError {
        if self.tags.is_empty() { why } else { GenerateError(format!("at {}: {why}", self.tags)) }
    }
}
