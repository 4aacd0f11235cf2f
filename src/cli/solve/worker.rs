//! One thread of a run: answers cases, and turns the answers into bytes.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use crate::batch::pipeline::{Outlet, Piece, Worker};
use crate::batch::{Answered, Numbered, Totals};
use crate::cache::Cache;
use crate::format::Case;
use crate::model::Reason;
use crate::record::{Form, text};
use crate::solver::{Question, Solver};

/// The results of consecutive cases.
#[derive(Default)]
pub struct Results {
    pub bytes: Vec<u8>,
    pub totals: Totals,
}

impl Piece for Results {
    fn weight(&self) -> usize {
        self.bytes.len() + size_of_val(self.totals.stats.memo_by_depth())
    }
}

#[derive(Clone)]
pub struct Task {
    pub question: Question,
    pub form: Form,
    /// Whether the totals need more than the verdicts.
    pub sums_work: bool,
    pub cache: Option<Arc<Cache>>,
    /// Results that an interrupted run finished out of order.
    pub ahead: Arc<BTreeMap<u64, String>>,
}

impl Task {
    /// Whether a result is a verdict and no more, as a judge wants it.
    pub fn is_verdict_only(&self) -> bool {
        (self.question, self.form) == (Question::Solve, Form::Text { with_path: false })
            && !self.sums_work
            && self.ahead.is_empty()
    }
}

/// Adds the verdict of a case that takes some microseconds at most. False for any other case.
#[inline(always)]
pub fn add_if_easy(solver: &mut Solver, case: &Case, results: &mut Results) -> bool {
    let Some(verdict) = solver.verdict_if_easy(&case.board, &case.rule) else { return false };
    text::write_verdict(case.format, verdict, &mut results.bytes);
    results.totals.add_verdict(verdict);
    true
}

pub struct Answerer {
    pub task: Task,
    pub solver: Solver,
}

impl Worker<Numbered, Results> for Answerer {
    fn work_while_easy(&mut self, items: &[Numbered], results: &mut Results) -> usize {
        if !self.task.is_verdict_only() {
            return 0;
        }
        let is_added = |item: &&Numbered| add_if_easy(&mut self.solver, &item.case, results);
        items.iter().take_while(is_added).count()
    }

    #[inline]
    fn work(&mut self, item: &Numbered, outlet: Outlet<Results>) {
        let Answerer { task: Task { question, form, sums_work, ref cache, ref ahead }, ref mut solver } =
            *self;
        if !ahead.is_empty()
            && let Some(text) = ahead.get(&item.number)
            && let Some(verdict) = form.verdict_of(text.as_bytes(), item.number)
        {
            return outlet.put(|results| {
                results.bytes.extend(text.as_bytes());
                results.totals.add_verdict(verdict);
            });
        }
        // Reading the clock costs as much as an easy case.
        let started = (sums_work || !matches!(form, Form::Text { .. })).then(Instant::now);
        let mut missed_cache = false;
        let answer = &match cache {
            Some(cache) => cache.ask(question, solver, &item.case, &mut missed_cache),
            None => question.ask(solver, &item.case),
        };
        let nanos = started.map_or(0, |started| started.elapsed().as_nanos() as u64);
        // It is no result: a resumed run must solve this case again.
        if answer.reason() == Reason::Interrupted {
            return;
        }
        let answered = Answered { item, question, answer, stats: solver.stats(), nanos };
        outlet.put(|results| {
            form.write(&answered, &mut results.bytes);
            results.totals.add_verdict(answer.verdict());
            if sums_work {
                results.totals.add_work(&answered, missed_cache);
            }
        });
    }
}
