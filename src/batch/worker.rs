//! One thread of a run: answers cases, and turns the answers into bytes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::pipeline::{Outlet, Piece, Worker};
use super::proofs::Entries;
use super::runner::{Asked, Asker};
use super::{Answered, Numbered, Totals};
use crate::model::Reason;
use crate::record::{Form, Schema, text};
use crate::solver::Question;

/// The results of consecutive cases.
#[derive(Default)]
pub struct Results {
    pub bytes: Vec<u8>,
    pub totals: Totals,
    pub proofs: Entries,
}

impl Piece for Results {
    fn weight(&self) -> usize {
        self.bytes.len() + self.proofs.text.len() + size_of_val(self.totals.stats.memo_by_depth())
    }
}

pub(super) struct Answerer {
    pub asker: Asker,
    pub schema: Schema,
    /// Whether the totals need more than the verdicts.
    pub sums_work: bool,
    pub proves: bool,
    /// Results that an interrupted run finished out of order.
    pub ahead: Arc<BTreeMap<u64, String>>,
}

impl Worker<Numbered, Results> for Answerer {
    /// Only where a result is a verdict and no more, as a judge wants it.
    fn work_while_easy(&mut self, items: &[Numbered], results: &mut Results) -> usize {
        let is_bare = self.schema.form == Form::Text { with_path: false } && !self.sums_work && !self.proves;
        if self.asker.question != Question::Solve || !is_bare || !self.ahead.is_empty() {
            return 0;
        }
        // A case that panics here is left to `work`, like any that is not easy.
        self.asker.guarded(|asker| {
            for Numbered { case, .. } in items {
                let Some(verdict) = asker.solver.verdict_if_easy(&case.board, &case.rule) else { break };
                text::write_verdict(case.format, verdict, &mut results.bytes);
                results.totals.add_verdict(verdict);
            }
        });
        results.totals.cases() as usize
    }

    #[inline]
    fn work(&mut self, item: &Numbered, outlet: Outlet<Results>) {
        let Answerer { ref mut asker, ref schema, sums_work, proves, ref ahead } = *self;
        if !ahead.is_empty()
            && let Some(text) = ahead.get(&item.number)
            && let Some(verdict) = schema.verdict_of(text.as_bytes(), item.number)
        {
            return outlet.put(|results| {
                results.bytes.extend(text.as_bytes());
                results.totals.add_verdict(verdict);
            });
        }
        let is_timed = sums_work || !matches!(schema.form, Form::Text { .. });
        let Some(Asked { ref answer, nanos, missed_cache }) = asker.ask(&item.case, is_timed) else { return };
        let proof = if proves { Entries::of(asker, item, answer) } else { None };
        if proves && proof.is_none() {
            return;
        }
        let answered =
            Answered { item, question: asker.question, answer, stats: asker.solver.stats(), nanos };
        outlet.put(|results| {
            schema.write(&answered, &mut results.bytes);
            proof.into_iter().for_each(|proof| results.proofs.append(proof));
            results.totals.add_verdict(answer.verdict());
            if answer.reason() == Reason::Panic {
                results.totals.first_panic.get_or_insert(item.number);
            }
            if sums_work {
                results.totals.add_work(&answered, missed_cache);
            }
        });
    }
}
