//! A whole run over a suite: its selection, its results in their form, and going on after a stop.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::pipeline::{Ending, Run, Sink};
use super::proof_file::ProofFile;
use super::result_file::ResultFile;
use super::resume::Heir;
use super::retry::RetryLog;
use super::worker::{Answerer, Results};
use super::{Failure, Meta, Output, Runner, Selection, Suite, SuiteGauge, Totals};
use crate::format::Remark;
use crate::model::Verdict;
use crate::record::{Form, Schema};
use crate::solver::Question;

/// What a run does with the results that its file holds already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// Replaces them, unless they are those of an unfinished run.
    Afresh,
    /// Replaces whatever the file holds.
    Forced,
    /// Keeps them, and answers the cases that have none.
    Resume,
    /// As `Resume`, but the limits may differ, and the undecided cases are worked again.
    Retry,
}

impl Start {
    pub(crate) fn keeps_results(self) -> bool {
        matches!(self, Start::Resume | Start::Retry)
    }
}

/// Whoever waits for a run.
pub trait Console {
    /// Writes results that have no file of their own.
    fn print(&mut self, output: &mut Output, results: &[u8]) -> Result<(), Failure> {
        output.write(results)
    }

    fn notice(&mut self, notice: &str);

    /// Called every so often, with the cases done and expected. False stops the run.
    fn tick(&mut self, done: u64, expected: Option<u64>) -> Result<bool, Failure>;

    /// Whether it can do without ticks while the first input is awaited.
    fn can_wait_for_input(&self) -> bool {
        false
    }
}

pub struct SuiteRun {
    pub suite: Suite,
    pub selection: Selection,
    pub form: Form,
    pub start: Start,
    /// Whether the file gets a `.meta` for good, as it must to be resumed or merged. Otherwise it has
    /// one only while there is something to go on with.
    pub keeps_meta: bool,
    /// Every option that bears on the results, for the `.meta`.
    pub options: Value,
    /// Whether the totals need more than the verdicts.
    pub sums_work: bool,
    /// For a reader's remarks on the input with this name.
    pub on_remark: fn(&str, &Remark),
}

/// What a run that was begun came to.
pub struct RunEnd {
    /// Of the cases answered by this run.
    pub totals: Totals,
    /// The results kept from an earlier run.
    pub resumed: u64,
    /// Among both, with the answers that were left without a proof.
    pub undecided: u64,
    /// Whether it got to the end, or was stopped; or else the failure on the way.
    pub is_complete: Result<bool, Failure>,
}

impl SuiteRun {
    /// Fails only if the run cannot begin. The proofs are resumed and retried with the results.
    pub fn run(
        self,
        runner: Runner,
        mut out: Output,
        proofs: Option<Output>,
        console: &mut impl Console,
    ) -> Result<RunEnd, Failure> {
        let schema = Schema::new(self.form, runner.question());
        let place = match out.plain_path().map(ToOwned::to_owned) {
            Some(path) => Place::File(Box::new(ResultFile::lock(out, path, schema.clone())?)),
            None if self.start.keeps_results() => return Err("only a plain file can be resumed".into()),
            None => {
                out.header = schema.header();
                Place::Console(out)
            }
        };
        let mut writer = Writer {
            plan: self,
            console,
            place,
            proofs: proofs.map(ProofFile::new).transpose()?,
            open: Vec::new(),
            log: None,
            undecided: 0,
            totals: Totals::default(),
            gauge: Arc::default(),
            wants_meta: true,
        };
        let again = writer.prepare(runner.question())?;

        let (proves, sums_work) = (writer.proofs.is_some(), writer.plan.sums_work);
        let mut answerer = Answerer::new(schema, sums_work, proves);
        let mut resumed = 0;
        if let Place::File(file) = &writer.place {
            (answerer.schema, resumed) = (file.schema.clone(), file.held.results - again.len() as u64);
            (answerer.last_held, answerer.log) = (file.held.last, writer.log.clone());
            // Results that were finished out of order were saved without their proofs.
            answerer.ahead =
                file.meta.iter().filter(|_| !proves).flat_map(|meta| meta.ahead.clone()).collect();
            answerer.retries = writer.plan.start == Start::Retry;
        }
        let SuiteRun { suite, selection, on_remark, .. } = &writer.plan;
        let feed = suite.feed(*on_remark).select_after(selection, answerer.last_held, &again);
        writer.gauge = feed.gauge();
        let answerer = Arc::new(answerer);
        let ending = runner.drive(feed, |asker| (answerer.clone(), asker), &mut writer);
        let saved = writer.end(&ending);
        Ok(RunEnd {
            undecided: writer.undecided(),
            totals: writer.totals,
            resumed,
            is_complete: ending.and_then(|ending| saved.map(|()| matches!(ending, Ending::Complete))),
        })
    }

    fn meta(&self, fingerprint: Option<String>) -> Meta {
        let mut meta = Meta::new(fingerprint.unwrap_or_default(), self.options.clone(), self.selection.shard);
        meta.options["case"] = json!(self.selection.cases.as_ref().map(ToString::to_string));
        if meta.options["command"] == "count" {
            meta.options["length"] = self.suite.counted_length(meta.options["length"].take());
        }
        meta.retried = self.start == Start::Retry;
        meta
    }
}

enum Place {
    Console(Output),
    File(Box<ResultFile>),
}

struct Writer<'a, C> {
    plan: SuiteRun,
    console: &'a mut C,
    place: Place,
    proofs: Option<ProofFile>,
    /// The cases that an earlier run left undecided or without a proof, rising.
    open: Vec<u64>,
    log: Option<Arc<RetryLog>>,
    /// The like of `open`, among the results that this run added.
    undecided: u64,
    totals: Totals,
    gauge: Arc<SuiteGauge>,
    /// Until it has been tried to give the file a `.meta`.
    wants_meta: bool,
}

impl<C: Console> Writer<'_, C> {
    /// Takes over what an earlier run left. Returns the cases to work again.
    fn prepare(&mut self, question: Question) -> Result<Vec<u64>, Failure> {
        let (Place::File(file), true) = (&mut self.place, self.plan.keeps_meta) else {
            return Ok(Vec::new());
        };
        let (plan, notify) = (&mut self.plan, &mut |notice: &str| self.console.notice(notice));
        let earlier = if plan.start.keeps_results() { Meta::load(&file.path)? } else { None };
        // In the retry of a run that had no list of cases, a list says which of them to retry.
        let had_no_list = earlier.as_ref().is_some_and(|earlier| earlier.options["case"].is_null());
        let only = plan.selection.cases.take_if(|_| plan.start == Start::Retry && had_no_list);
        let fingerprint = plan.suite.fingerprint()?;
        let meta = plan.meta(fingerprint);
        let has_log = earlier.is_some() && Meta::retry_path_for(&file.path).exists();
        let goes_on_with_log =
            has_log && earlier.as_ref().is_some_and(|earlier| earlier.has_limits_of(&meta));
        let SuiteRun { suite, selection, start, .. } = &*plan;
        if start.keeps_results() {
            self.open = Heir { suite, selection, question, meta }.take_over(file, earlier, notify)?;
        } else {
            file.meta = Some(meta);
        }
        if let Some(proofs) = self.proofs.as_mut().filter(|_| *start != Start::Forced) {
            let unproved = proofs.take_over(suite, selection, file, &self.open, notify)?;
            self.open.extend(unproved);
            self.open.sort_unstable();
        }
        if file.held.results == 0 {
            return Ok(Vec::new());
        }
        let (path, retries) = (file.path.clone(), *start == Start::Retry || goes_on_with_log);
        if has_log && !goes_on_with_log {
            // What other limits left undecided is to be worked again, so their log ends here.
            self.log = Some(Arc::new(RetryLog::open(&path)?));
            self.fold(true)?;
        } else {
            file.begin()?;
        }
        if !has_log && self.open.is_empty() || !retries {
            return Ok(Vec::new());
        }
        let done = self.log.insert(Arc::new(RetryLog::open(&path)?)).read()?;
        let is_wanted = |number: &u64| only.as_ref().is_none_or(|only| only.contains(*number));
        Ok(self.open.iter().copied().filter(|number| !done.contains_key(number)).filter(is_wanted).collect())
    }

    /// Moves what the retry has found into the files. Doing so twice changes nothing, and a log
    /// that stays tells the next run which cases these limits have had.
    fn fold(&mut self, ends_log: bool) -> Result<(), Failure> {
        let (Place::File(file), Some(log)) = (&mut self.place, self.log.take()) else { return Ok(()) };
        let retried = log.read()?;
        if !retried.is_empty() {
            let entries: String = retried.values().map(|again| again.proof.as_str()).collect();
            self.proofs.iter_mut().try_for_each(|proofs| proofs.insert(&entries))?;
            file.fold(&self.plan.selection, &retried)?;
        }
        self.open.retain(|number| {
            retried.get(number).is_none_or(|again| {
                let verdict = file.schema.verdict_of(again.result.as_bytes(), *number);
                verdict.is_none_or(|verdict| verdict == Verdict::Unknown)
                    || (self.proofs.is_some() && again.proof.is_empty())
            })
        });
        if ends_log { log.remove() } else { Ok(()) }
    }

    fn undecided(&self) -> u64 {
        self.undecided + self.open.len() as u64
    }

    /// Gives a `.meta` to a file that was begun with none. The run did not ask for one, so it does
    /// without if the name is taken or cannot be written.
    fn offer_meta(&mut self) {
        if let Place::File(file) = &mut self.place
            && file.meta.is_none()
            && file.output.is_begun()
            && std::mem::take(&mut self.wants_meta)
            && !Meta::path_for(&file.path).exists()
        {
            file.meta = Some(self.plan.meta(self.plan.suite.fingerprint_in_passing()));
            if file.save_meta().is_err() {
                file.meta = None;
            }
        }
    }

    fn end(&mut self, ending: &Result<Ending<Results>, Failure>) -> Result<(), Failure> {
        let (mut ahead, is_complete) = (BTreeMap::new(), matches!(ending, Ok(Ending::Complete)));
        if let Ok(Ending::Stopped(runs)) = ending {
            runs.iter().for_each(|run| self.split(&run.piece, &mut ahead));
        }
        // Even a whole run with no results has its header, and replaces an old file.
        if is_complete {
            self.proofs.iter_mut().try_for_each(|proofs| proofs.output.begin())?;
        }
        match &mut self.place {
            Place::Console(output) if is_complete => return output.begin(),
            Place::File(file) if is_complete || !ahead.is_empty() => file.begin()?,
            _ => {}
        }
        let has_more_to_do = match ending {
            Ok(Ending::Complete) => self.undecided() > 0,
            // The suite must be mended, and is then another.
            Err(Failure::Input(..)) => false,
            _ => true,
        };
        if has_more_to_do && ending.is_ok() {
            self.offer_meta();
        }
        if let (Place::File(file), false) = (&mut self.place, is_complete) {
            file.suspend(ahead)?;
        }
        self.fold(is_complete)?;
        match &mut self.place {
            Place::File(file) if file.meta.is_some() && !has_more_to_do && !self.plan.keeps_meta => {
                Meta::remove(&file.path)
            }
            Place::File(file) if is_complete => file.finish(self.gauge.cases_read()),
            _ => Ok(()),
        }
    }

    /// Adds each of `results` to `by_case`.
    fn split(&self, results: &Results, by_case: &mut BTreeMap<u64, String>) {
        let mut numbers = self.plan.selection.numbers_after(results.first.saturating_sub(1), &[]);
        let (mut bytes, mut result) = (&results.bytes[..], Vec::new());
        while let (Ok(true), Some(number)) =
            (self.plan.form.read_result(&mut bytes, &mut result), numbers.next())
        {
            by_case.insert(number, String::from_utf8_lossy(&result).into_owned());
        }
    }
}

impl<C: Console> Sink<Results> for Writer<'_, C> {
    fn write(&mut self, Run { piece, .. }: Run<Results>) -> Result<(), Failure> {
        for (case, reason) in &piece.proofs.unproved {
            self.console.notice(&format!("case {case}: no proof was found ({reason})"));
        }
        if let Some(proofs) = self.proofs.as_mut().filter(|_| piece.count > 0) {
            proofs.output.begin().and_then(|()| proofs.output.write(&piece.proofs.text))?;
        }
        match &mut self.place {
            Place::File(file) => file.append(piece.count, piece.last, &piece.bytes)?,
            Place::Console(output) => self.console.print(output, &piece.bytes)?,
        }
        self.undecided += piece.undecided;
        self.totals += &piece.totals;
        piece.failure.map_or(Ok(()), Err)
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        if let Place::File(file) = &mut self.place
            && file.is_due()
        {
            file.seal_if_behind()?;
            self.offer_meta();
        }
        self.console.tick(self.totals.cases(), self.gauge.expected_cases())
    }

    fn can_wait_for_input(&self) -> bool {
        self.console.can_wait_for_input()
    }
}
