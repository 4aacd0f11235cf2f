//! One thread of a run: answers cases, and turns the answers into bytes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::pipeline::{Outlet, Piece, Worker};
use super::proofs::Entries;
use super::retry::{Retried, RetryLog};
use super::runner::{Asked, Asker};
use super::{Answered, Failure, Numbered, Totals};
use crate::model::{Reason, Verdict};
use crate::record::{Form, Schema, text};
use crate::solver::Question;

/// The results of consecutive cases. Those of a retry go to its log, and are only in the totals.
#[derive(Default)]
pub struct Results {
    pub bytes: Vec<u8>,
    pub count: u64,
    /// The numbers of the first case and of the last.
    pub first: u64,
    pub last: u64,
    /// With the answers that have no proof.
    pub undecided: u64,
    pub totals: Totals,
    pub proofs: Entries,
    pub failure: Option<Failure>,
}

impl Results {
    #[inline]
    fn count_in(&mut self, number: u64, is_undecided: bool) {
        if self.count == 0 {
            self.first = number;
        }
        (self.count, self.last) = (self.count + 1, number);
        self.undecided += u64::from(is_undecided);
    }
}

impl Piece for Results {
    fn weight(&self) -> usize {
        self.bytes.len() + self.proofs.text.len() + size_of_val(self.totals.stats.memo_by_depth())
    }
}

/// What the threads of a run share.
pub(super) struct Answerer {
    pub schema: Schema,
    /// Whether the totals need more than the verdicts.
    sums_work: bool,
    proves: bool,
    /// Results that an interrupted run finished out of order.
    pub ahead: BTreeMap<u64, String>,
    /// Whether the undecided ones among them are worked again.
    pub retries: bool,
    /// The cases up to this one have a result in the file, so a new one goes to `log`.
    pub last_held: u64,
    pub log: Option<Arc<RetryLog>>,
}

impl Answerer {
    pub fn new(schema: Schema, sums_work: bool, proves: bool) -> Answerer {
        Answerer {
            schema,
            sums_work,
            proves,
            ahead: BTreeMap::new(),
            retries: false,
            last_held: 0,
            log: None,
        }
    }
}

impl Worker<Numbered, Results> for (Arc<Answerer>, Asker) {
    /// Only where a result is a verdict and no more, as a judge wants it.
    fn work_while_easy(&mut self, items: &[Numbered], results: &mut Results) -> usize {
        let (Answerer { schema, sums_work, proves, ahead, log, .. }, asker) = (&*self.0, &mut self.1);
        let is_bare = schema.form == Form::Text { with_path: false } && !sums_work && !proves;
        if asker.question != Question::Solve || !is_bare || !ahead.is_empty() || log.is_some() {
            return 0;
        }
        // A case that panics here is left to `work`, like any that is not easy.
        asker.guarded(|asker| {
            for Numbered { case, .. } in items {
                let Some(verdict) = asker.solver.verdict_if_easy(&case.board, &case.rule) else { break };
                text::write_verdict(case.format, verdict, &mut results.bytes);
                results.totals.add_verdict(verdict);
            }
        });
        let done = &items[..results.totals.cases() as usize];
        if let Some((first, last)) = done.first().zip(done.last()) {
            (results.count, results.first, results.last) = (done.len() as u64, first.number, last.number);
            results.undecided = results.totals.with(Verdict::Unknown);
        }
        done.len()
    }

    #[inline]
    fn work(&mut self, item: &Numbered, outlet: Outlet<Results>) {
        let Answerer { ref schema, sums_work, proves, ref ahead, retries, last_held, ref log } = *self.0;
        let asker = &mut self.1;
        if !ahead.is_empty()
            && let Some(text) = ahead.get(&item.number).map(String::as_bytes)
            && let Some(verdict) = schema.verdict_of(text, item.number)
            && !(retries && verdict == Verdict::Unknown)
            && schema.may_answer(text, asker.question, &item.case)
        {
            return outlet.put(|results| {
                results.bytes.extend(text);
                results.count_in(item.number, verdict == Verdict::Unknown);
                results.totals.add_verdict(verdict);
            });
        }
        let is_timed = sums_work || !matches!(schema.form, Form::Text { .. });
        let Some(Asked { ref answer, nanos, missed_cache }) = asker.ask(&item.case, is_timed) else { return };
        let proof = if proves { Entries::of(asker, item, answer) } else { Some(Entries::default()) };
        let Some(mut proof) = proof else { return };
        let answered =
            Answered { item, question: asker.question, answer, stats: asker.solver.stats(), nanos };
        let logged = log.as_ref().filter(|_| item.number <= last_held).map(|log| {
            let mut result = Vec::new();
            schema.write(&answered, &mut result);
            let result = String::from_utf8_lossy(&result).into_owned();
            log.add(&Retried { case: item.number, result, proof: std::mem::take(&mut proof.text) })
        });
        outlet.put(|results| {
            match logged {
                Some(logged) => results.failure = results.failure.take().or(logged.err()),
                None => {
                    schema.write(&answered, &mut results.bytes);
                    results.count_in(
                        item.number,
                        answer.verdict() == Verdict::Unknown || !proof.unproved.is_empty(),
                    );
                }
            }
            if proves {
                results.proofs.append(proof);
            }
            results.totals.add_verdict(answer.verdict());
            if answer.reason() == Reason::Panic {
                results.totals.first_panic.get_or_insert(item.number);
            } else if answer.reason() == Reason::NoEstimate {
                results.totals.first_without_estimate.get_or_insert(item.number);
            }
            if sums_work {
                results.totals.add_work(&answered, missed_cache);
            }
        });
    }
}
