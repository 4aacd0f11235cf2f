//! A whole suite: which case is made when, and its text.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_128;

use super::Generator;
use crate::batch::Failure;
use crate::batch::pipeline::{Feed, Piece};
use crate::format::{Case, write_case};
use crate::grid::symmetry::canonical;
use crate::lab::random::Random;
use crate::model::Verdict;

/// Repeats in a row after which there counts as being no new board.
const MOST_REPEATS: u64 = 50_000;

/// The order for one case.
#[derive(Clone, Copy)]
pub struct Order {
    index: u64,
    wanted: Option<Verdict>,
}

/// Hands out the orders, with exactly the share of yes answers asked for, in random places.
pub struct Tickets {
    next: u64,
    count: u64,
    per_batch: u64,
    yes_left: Option<u64>,
    random: Random,
}

impl Tickets {
    pub fn new(count: u64, most_cells: u64, yes_share: Option<f64>, seed: u64) -> Tickets {
        let yes_left = yes_share.map(|share| (share * count as f64).round() as u64);
        Tickets {
            next: 0,
            count,
            per_batch: ((1 << 17) / most_cells).clamp(1, 4096),
            yes_left,
            random: Random::new(seed, u64::MAX),
        }
    }
}

impl Feed for Tickets {
    type Item = Order;

    fn fill(&mut self, batch: &mut Vec<Order>) -> Result<(), Failure> {
        for index in self.next..self.count.min(self.next.saturating_add(self.per_batch)) {
            let wanted = self.yes_left.as_mut().map(|yes_left| {
                let is_yes = self.random.below(self.count - index) < *yes_left;
                *yes_left -= u64::from(is_yes);
                if is_yes { Verdict::Yes } else { Verdict::No }
            });
            batch.push(Order { index, wanted });
        }
        self.next += batch.len() as u64;
        Ok(())
    }
}

/// A case that has been made, with its answer if that is wanted.
pub struct Made {
    order: Order,
    case: Case,
    verdict: Option<Verdict>,
}

/// The text of some consecutive cases, up to the first that could not be made.
#[derive(Default)]
pub struct Lines {
    pub text: Vec<u8>,
    pub verdicts: Vec<Verdict>,
    pub failure: Option<Failure>,
    /// Cases that are not text yet, because only the writer knows whether they are repeats.
    unchecked: Vec<Made>,
}

impl Piece for Lines {
    fn weight(&self) -> usize {
        self.text.len()
            + self.unchecked.iter().map(|made| size_of::<Made>() + made.case.board.cells() / 8).sum::<usize>()
    }
}

impl Lines {
    #[inline]
    pub fn add(&mut self, made: Result<Made, Failure>, is_checked: bool) {
        match made {
            _ if self.failure.is_some() => {}
            Err(failure) => self.failure = Some(failure),
            Ok(made) if !is_checked => self.unchecked.push(made),
            Ok(Made { order, case, verdict }) => {
                self.text.extend(if order.index > 0 { case.format.separator() } else { b"" });
                write_case(&case, &mut self.text);
                self.verdicts.extend(verdict);
            }
        }
    }
}

pub struct SuiteMaker {
    generator: Generator,
    seed: u64,
    with_answers: bool,
    /// Fingerprints of the canonical boards so far. A collision could only drop a new board.
    seen: HashSet<u128>,
}

impl SuiteMaker {
    pub fn new(generator: Generator, seed: u64, with_answers: bool) -> SuiteMaker {
        SuiteMaker { generator, seed, with_answers, seen: HashSet::new() }
    }

    #[inline]
    pub fn make(&mut self, order: Order) -> Result<Made, Failure> {
        self.make_from(order, &mut Random::new(self.seed, order.index))
    }

    #[inline]
    fn make_from(&mut self, order: Order, random: &mut Random) -> Result<Made, Failure> {
        let case = self.generator.make(order.wanted, random)?;
        let verdict = self.with_answers.then(|| self.generator.verdict(&case)).transpose()?;
        Ok(Made { order, case, verdict })
    }

    /// Turns the unchecked cases into text, making each repeat again until it is new.
    pub fn replace_repeats(&mut self, lines: &mut Lines) {
        let later_failure = lines.failure.take();
        for made in std::mem::take(&mut lines.unchecked) {
            if lines.failure.is_none() {
                lines.add(self.first_new(made), true);
            }
        }
        lines.failure = lines.failure.take().or(later_failure);
    }

    fn first_new(&mut self, mut made: Made) -> Result<Made, Failure> {
        let mut random = Random::new(!self.seed, made.order.index);
        // A climb is so dear that far fewer repeats can be waited for.
        let most_repeats = if self.generator.victim.is_some() {
            100
        } else {
            MOST_REPEATS / made.case.board.words().len() as u64 + 10
        };
        for _ in 0..most_repeats {
            if self.seen.insert(xxh3_128(canonical(&made.case.board).0.to_string().as_bytes())) {
                return Ok(made);
            }
            made = self.make_from(made.order, &mut random)?;
        }
        let found = self.seen.len();
        Err(format!("only {found} distinct boards turned up: ask for fewer, or for more sizes or walls")
            .into())
    }
}
