//! The depth-first search, with a failure memo and switchable techniques.

pub mod config;
mod dfs;
mod memo;
mod order;
mod prune;
mod sets;
mod state;

use self::dfs::{Search, Workspace};
use self::memo::Memo;
use crate::budget::{Meter, Stop};
use crate::engine::{Stats, Technique, Techniques};
use crate::grid::{Bits, Growable, Shape, Word};
use crate::model::{Board, Path, Rule};

/// The lengths that a search looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Any,
    Exactly(usize),
    /// Each path found raises the goal past its own length.
    AtLeast(usize),
}

/// One search.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub board: &'a Board,
    /// The pattern and whether the start is free. The goal stands in for the rule's length.
    pub rule: &'a Rule,
    pub goal: Goal,
    /// Counts paths until there are this many, and keeps none.
    pub count_up_to: Option<u64>,
    pub techniques: Techniques,
    /// The most entries of the memo to use. A short search is faster with a table that stays in
    /// the processor's cache.
    pub memo_entries: usize,
}

impl<'a> Query<'a> {
    /// Asks for one path that obeys `rule`.
    #[inline]
    pub fn new(board: &'a Board, rule: &'a Rule, techniques: Techniques) -> Query<'a> {
        let goal =
            rule.length().map_or(Goal::Any, |length| Goal::Exactly(length.min(u32::MAX.into()) as usize));
        Query { board, rule, goal, count_up_to: None, techniques, memo_entries: usize::MAX }
    }

    /// The techniques asked for that have no footing here.
    #[inline]
    pub fn techniques_off(&self) -> Techniques {
        use Technique::{Color, Manhattan, Memo, Parity, Region};
        let mut sound = match self.goal {
            Goal::Exactly(_) => self.techniques,
            Goal::AtLeast(_) => self.techniques.without(Parity).without(Manhattan),
            Goal::Any => self.techniques.minus(Techniques::TEXTBOOK).without(Color),
        };
        if !sound.has(Memo) {
            sound = sound.without(Region);
        }
        self.techniques.minus(sound)
    }
}

/// What a search has found. It is kept when a limit stops the search.
#[derive(Debug, Default)]
pub struct Found {
    /// The last path found.
    pub path: Option<Path>,
    pub count: u64,
}

/// The search's tables, kept from case to case.
#[derive(Default)]
pub struct Searcher {
    one_word: Workspace<Word>,
    few_words: Workspace<Bits<4>>,
    memo: Memo,
}

impl Searcher {
    /// Searches until the query is answered, on the smallest cell set that holds the board.
    pub fn run(
        &mut self,
        query: Query,
        found: &mut Found,
        meter: &mut Meter,
        stats: &mut Stats,
    ) -> Result<(), Stop> {
        let Query { board, rule, goal, techniques, count_up_to, .. } = query;
        let is_brief = techniques == Techniques::LIGHT && count_up_to.is_none();
        match (rule.strides(), goal) {
            _ if board.cells() > 64 && !Shape::<Bits<4>>::fits(board) => {
                self.run_growable(query, found, meter, stats)
            }
            (strides, _) if board.cells() > 64 => Search::new(
                query,
                (&Shape::of(board), strides),
                &mut self.few_words,
                &mut self.memo,
                meter,
                stats,
            )?
            .run(found),
            // These arms differ only in what the compiler knows: each inlines the same search, and
            // folds away the tests and loops that its constants decide.
            ([1], Goal::Exactly(length)) if is_brief => {
                let query = Query {
                    goal: Goal::Exactly(length),
                    techniques: Techniques::LIGHT,
                    count_up_to: None,
                    ..query
                };
                self.run_one_word(query, &[1], found, meter, stats)
            }
            ([1], Goal::Exactly(length)) if techniques == Techniques::BARE && count_up_to.is_none() => {
                let query = Query {
                    goal: Goal::Exactly(length),
                    techniques: Techniques::BARE,
                    count_up_to: None,
                    ..query
                };
                self.run_one_word(query, &[1], found, meter, stats)
            }
            ([1], _) => self.run_one_word(query, &[1], found, meter, stats),
            (strides, _) => self.run_one_word(query, strides, found, meter, stats),
        }
    }

    #[inline(always)]
    fn run_one_word(
        &mut self,
        query: Query,
        strides: &[u32],
        found: &mut Found,
        meter: &mut Meter,
        stats: &mut Stats,
    ) -> Result<(), Stop> {
        Search::new(
            query,
            (&Shape::of(query.board), strides),
            &mut self.one_word,
            &mut self.memo,
            meter,
            stats,
        )?
        .run(found)
    }

    /// `run` on the set that holds any board.
    #[inline(never)]
    pub fn run_growable(
        &mut self,
        query: Query,
        found: &mut Found,
        meter: &mut Meter,
        stats: &mut Stats,
    ) -> Result<(), Stop> {
        let mut lease = meter.lease();
        lease.grow(sets::growable_bytes(&query))?;
        let mut workspace = Workspace::<Growable>::paying_with(lease);
        Search::new(
            query,
            (&Shape::of(query.board), query.rule.strides()),
            &mut workspace,
            &mut self.memo,
            meter,
            stats,
        )?
        .run(found)
    }
}
