//! The depth-first search, with a failure memo and switchable techniques.

pub mod config;
mod dfs;
mod guard;
mod memo;
pub mod observer;
mod periods;
mod sets;
mod state;
pub mod technique;
mod turns;

use self::config::Techniques;
pub use self::dfs::Ledger;
use self::dfs::{Search, Workspace};
use self::guard::Guard;
use self::memo::Memo;
use self::observer::{Observer, OwnPrunes, Unobserved};
use self::technique::{Needs, Technique};
pub use self::turns::{ENGINE, alone};
use super::Stats;
use crate::budget::{Meter, Stop};
use crate::grid::{Bits, Growable, Shape, Word};
use crate::model::{Board, Features, Outcome, Path, Problem, Reason, Rule};

const TEXTBOOK: u32 = Techniques::TEXTBOOK.bits();
const CLASSIC: u32 = Techniques::CLASSIC.bits();
const ANY: u32 = u32::MAX;

/// The lengths that a search looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sought {
    Any,
    Exactly(usize),
    /// Each path found raises this past its own length.
    AtLeast(usize),
}

/// One search.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub board: &'a Board,
    /// `sought` stands in for its length.
    pub rule: &'a Rule,
    pub first_phase: usize,
    pub sought: Sought,
    /// Counts paths until there are this many.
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
        let sought =
            rule.length().map_or(Sought::Any, |length| Sought::Exactly(length.min(u32::MAX.into()) as usize));
        Query { board, rule, first_phase: 0, sought, count_up_to: None, techniques, memo_entries: usize::MAX }
    }

    pub fn of(problem: &'a Problem, sought: Sought, techniques: Techniques) -> Query<'a> {
        let Problem { board, rule, first_phase } = problem;
        Query { first_phase: *first_phase, sought, ..Query::new(board, rule, techniques) }
    }

    /// Whether it has clues that are no part of the board's shape.
    #[inline]
    fn needs_guard(&self) -> bool {
        self.rule.has_clues()
            && !Features::of(self.board, self.rule)
                .are_within(Features::FENCES.and(Features::PATTERN).and(Features::REVISIT))
    }

    /// The techniques asked for that have no footing here.
    #[inline]
    pub fn techniques_off(&self) -> Techniques {
        let mut sound = self.techniques;
        if !matches!(self.sought, Sought::Exactly(_)) {
            sound = sound.minus(const { Techniques::needing(Needs::ExactLength) });
        }
        if self.sought == Sought::Any {
            sound = sound.minus(const { Techniques::needing(Needs::Length) });
        }
        // The usable cells say neither how many steps were made, nor when the start was met again.
        if self.needs_guard()
            && (self.rule.revisit_start()
                || !self.rule.clues().at.is_empty() && !matches!(self.sought, Sought::Exactly(_)))
        {
            sound = sound.without(Technique::Region);
        }
        if !sound.has(Technique::Memo) {
            sound = sound.minus(const { Techniques::needing(Needs::Memo) });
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
    /// If there is a list, each path that is counted joins it.
    pub listed: Option<Vec<Path>>,
}

impl Found {
    /// The outcome of a search that ran to its end.
    #[inline]
    pub fn outcome(self) -> Outcome {
        Outcome {
            reason: if self.path.is_some() { Reason::Path } else { Reason::Exhausted },
            path: self.path,
        }
    }
}

/// The search's tables, kept from case to case, and the user's own prunes.
#[derive(Default)]
pub struct Searcher {
    pub prunes: OwnPrunes,
    workspaces: Workspaces,
}

#[derive(Default)]
pub struct Workspaces {
    one_word: Workspace<Word>,
    few_words: Workspace<Bits<4>>,
    memo: Memo,
}

impl Searcher {
    /// Searches until the query is answered.
    pub fn run(
        &mut self,
        query: Query,
        found: &mut Found,
        meter: &mut Meter,
        stats: &mut Stats,
    ) -> Result<(), Stop> {
        meter.activity.engine = "search";
        stats.off = query.techniques_off();
        if !self.prunes.is_empty() || query.needs_guard() {
            let result = self
                .workspaces
                .run_guarded(query, Ledger { found, meter, stats, observer: &mut self.prunes });
            self.prunes.take_cuts().for_each(|(name, cuts)| stats.add_own_cuts(name, cuts));
            return result;
        }
        let ledger = Ledger { found, meter, stats, observer: &mut Unobserved };
        let Workspaces { one_word, memo, .. } = &mut self.workspaces;
        if query.board.cells() > 64 || !query.rule.is_unit() || query.rule.has_clues() {
            return self.workspaces.run(query, ledger);
        }
        // The fewer techniques that a loop can have, the more of its state fits in registers.
        let is_exact = matches!(query.sought, Sought::Exactly(_));
        match query.techniques.bits() {
            bits if is_exact && bits & !TEXTBOOK == 0 => {
                Search::<_, _, true, true, TEXTBOOK>::run(&query, one_word, memo, ledger)
            }
            bits if is_exact && bits & !CLASSIC == 0 => {
                Search::<_, _, true, true, CLASSIC>::run(&query, one_word, memo, ledger)
            }
            _ => Search::<_, _, true, false, ANY>::run(&query, one_word, memo, ledger),
        }
    }

    /// `run`, with the ledger's observer in place of the user's prunes.
    pub fn run_observed(&mut self, query: Query, ledger: Ledger<dyn Observer + '_>) -> Result<(), Stop> {
        ledger.stats.off = query.techniques_off();
        self.workspaces.run_guarded(query, ledger)
    }

    /// Gives the memo's table back, if it has more than `bytes`.
    #[inline]
    pub fn keep_at_most(&mut self, bytes: usize) {
        self.workspaces.memo.keep_at_most(bytes);
    }

    pub fn set_up_memo(&mut self, meter: &Meter) {
        self.workspaces.memo.set_up(meter);
    }
}

impl Workspaces {
    fn run_guarded(
        &mut self,
        query: Query,
        Ledger { found, meter, stats, observer }: Ledger<dyn Observer + '_>,
    ) -> Result<(), Stop> {
        let mut guard;
        let observer: &mut dyn Observer = if query.needs_guard() {
            guard = Guard::new(query, observer);
            &mut guard
        } else {
            observer
        };
        self.run(query, Ledger { found, meter, stats, observer })
    }

    /// Searches on the smallest cell set that holds the board.
    #[inline(never)]
    pub fn run<O: Observer + ?Sized>(&mut self, query: Query, ledger: Ledger<O>) -> Result<(), Stop> {
        if query.board.cells() <= 64 {
            Search::<_, _, false, false, ANY>::run(&query, &mut self.one_word, &mut self.memo, ledger)
        } else if Shape::<Bits<4>>::fits(query.board) {
            Search::<_, _, false, false, ANY>::run(&query, &mut self.few_words, &mut self.memo, ledger)
        } else {
            self.run_growable(query, ledger)
        }
    }

    /// `run` on the set that holds any board.
    #[inline(never)]
    pub fn run_growable<O: Observer + ?Sized>(
        &mut self,
        query: Query,
        ledger: Ledger<O>,
    ) -> Result<(), Stop> {
        let mut lease = ledger.meter.lease();
        lease.grow(sets::growable_bytes(&query))?;
        ledger.meter.tick(query.board.words().len())?;
        let mut workspace = Workspace::<Growable>::paying_with(lease);
        Search::<_, _, false, false, ANY>::run(&query, &mut workspace, &mut self.memo, ledger)
    }
}
