//! One thread of a run: answers cases, and turns the answers into bytes.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use crate::batch::pipeline::{Outlet, Piece};
use crate::batch::{Answered, Numbered, Question, Totals};
use crate::cache::Cache;
use crate::export::Form;
use crate::model::Reason;
use crate::solver::Solver;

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
    pub fn worker(self, mut solver: Solver) -> impl FnMut(&Numbered, Outlet<Results>) {
        let Task { question, form, sums_work, cache, ahead } = self;
        // Reading the clock costs as much as an easy case.
        let is_timed = sums_work || !matches!(form, Form::Text { .. });
        move |item, outlet| {
            if !ahead.is_empty()
                && let Some(text) = ahead.get(&item.number)
                && let Some(verdict) = form.verdict_of(text.as_bytes(), item.number)
            {
                return outlet.put(|results| {
                    results.bytes.extend(text.as_bytes());
                    results.totals.add_verdict(verdict);
                });
            }
            let started = is_timed.then(Instant::now);
            let mut missed_cache = false;
            let answer = &match &cache {
                Some(cache) => cache.ask(question, &mut solver, &item.case, &mut missed_cache),
                None => question.ask(&mut solver, &item.case),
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
}
