//! A whole run over suite files: its shard, its results in their form, and going on after a stop.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::pipeline::{Ending, Run, Sink};
use super::proofs::{Entries, ProofWriter};
use super::result_file::ResultFile;
use super::worker::{Answerer, Results};
use super::{Failure, Input, Meta, Runner, Shard, SuiteFeed, SuiteGauge, Totals, fingerprint};
use crate::format::{ReadOptions, Remark};
use crate::model::Verdict;
use crate::record::{Form, Schema};

/// A suite up to this size can still be fingerprinted in the moment after a stop.
const QUICK_TO_READ: u64 = 256 << 20;

/// Where the results go.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    /// To [`Console::print`].
    Console,
    /// To a plain file, which gets a `.meta` only if the run is stopped.
    File(&'a Path),
    /// To a plain file with a `.meta` from the start. With `resume`, its results are kept.
    Journal { path: &'a Path, resume: bool },
}

/// Whoever waits for a run.
pub trait Console {
    /// Takes results that have no file of their own.
    fn print(&mut self, results: &[u8]) -> Result<(), Failure>;

    /// Called every so often, with the cases done and expected. False stops the run.
    fn tick(&mut self, done: u64, expected: Option<u64>) -> Result<bool, Failure>;

    /// Whether it can do without ticks while the first input is awaited.
    fn can_wait_for_input(&self) -> bool {
        false
    }
}

pub struct SuiteRun<'a> {
    pub inputs: Vec<Input>,
    pub read: ReadOptions,
    pub shard: Shard,
    pub form: Form,
    pub destination: Destination<'a>,
    /// Where the proofs go, if they are wanted. They are resumed with the results.
    pub proofs: Option<&'a Path>,
    /// Every option that bears on the results, for the `.meta`.
    pub options: Value,
    /// Whether the totals need more than the verdicts.
    pub sums_work: bool,
    /// For a reader's remarks on the input with this name, and for the run's own.
    pub on_remark: fn(&str, &Remark),
    pub on_notice: fn(&str),
}

/// What a run that was begun came to.
pub struct RunEnd {
    /// Of the cases answered by this run.
    pub totals: Totals,
    /// The results kept from an earlier run.
    pub resumed: u64,
    /// Among both, with the answers that were left without a proof.
    pub undecided: u64,
    /// The failure on the way, if there was one. A stop is none.
    pub ended: Result<(), Failure>,
}

impl SuiteRun<'_> {
    /// Fails only if the run cannot begin.
    pub fn run(mut self, runner: Runner, console: &mut impl Console) -> Result<RunEnd, Failure> {
        let mut schema = Schema::new(self.form, runner.question());
        let file = self.open_file(&mut schema)?;
        let (resumed, undecided) =
            file.as_ref().map_or((0, 0), |file| (file.held.results, file.held.undecided));
        // Results that were finished out of order were saved without their proofs.
        let ahead = file.as_ref().filter(|_| self.proofs.is_none()).map(ResultFile::ahead);
        let ahead = Arc::new(ahead.unwrap_or_default());
        let feed =
            SuiteFeed::new(self.inputs.clone(), self.read.clone(), self.on_remark).only(self.shard, resumed);
        let (sums_work, proves) = (self.sums_work, self.proofs.is_some());
        let mut proofs =
            self.proofs.map(|path| ProofWriter { path, file: None, on_notice: self.on_notice, unproved: 0 });
        if let (Some(proofs), Some(file), Destination::Journal { path, .. }) =
            (&mut proofs, &file, self.destination)
        {
            proofs.resume(path, &file.held, self.shard)?;
        }
        let mut writer = Writer {
            console,
            file,
            proofs,
            header: schema.header(),
            totals: Totals::default(),
            gauge: feed.gauge(),
        };
        let worker =
            |asker| Answerer { asker, schema: schema.clone(), sums_work, proves, ahead: ahead.clone() };
        // Even a run with no results has its header, and replaces an old file.
        let ending = runner
            .drive(feed, worker, &mut writer)
            .and_then(|ending| writer.put(0, &[], &Entries::default()).map(|()| ending));

        let Writer { file, proofs, totals, gauge, .. } = writer;
        let undecided = undecided + proofs.map_or(0, |proofs| proofs.unproved);
        let saved = file.map_or(Ok(()), |file| match &ending {
            Ok(Ending::Complete) => file.finish(gauge.cases_read()),
            Ok(Ending::Stopped(runs)) => self.suspend(file, runs, resumed),
            Err(_) => file.suspend(BTreeMap::new()),
        });
        let ended = ending.and(saved);
        Ok(RunEnd { undecided: undecided + totals.with(Verdict::Unknown), totals, resumed, ended })
    }

    /// A resumed file changes `schema` to its own.
    fn open_file(&mut self, schema: &mut Schema) -> Result<Option<ResultFile>, Failure> {
        let (Destination::File(path) | Destination::Journal { path, .. }) = self.destination else {
            return Ok(None);
        };
        let mut file = ResultFile::lock(path, schema.clone())?;
        if let Destination::Journal { resume, .. } = self.destination {
            file.start_journal(self.meta()?, resume, self.on_notice)?;
            *schema = file.schema.clone();
        }
        Ok(Some(file))
    }

    fn meta(&mut self) -> Result<Meta, Failure> {
        Ok(Meta::new(fingerprint(&mut self.inputs)?, self.options.clone(), self.shard))
    }

    /// Saves the results of `runs`, which wait behind an unfinished case. A file with no `.meta`
    /// gets one now, if that can be done in time.
    fn suspend(&mut self, mut file: ResultFile, runs: &[Run<Results>], resumed: u64) -> Result<(), Failure> {
        let bytes: Option<u64> = self.inputs.iter().map(Input::size).sum();
        if let Destination::File(path) = self.destination
            && bytes.is_some_and(|bytes| bytes <= QUICK_TO_READ)
            && !Meta::path_for(path).exists()
        {
            file.meta = Some(self.meta()?);
        }
        let (mut ahead, mut result) = (BTreeMap::new(), Vec::new());
        for Run { first, piece, .. } in runs {
            let (mut bytes, mut index) = (&piece.bytes[..], resumed + first);
            while let Ok(true) = self.form.read_result(&mut bytes, &mut result) {
                ahead.insert(self.shard.case_at(index), String::from_utf8_lossy(&result).into_owned());
                index += 1;
            }
        }
        file.suspend(ahead)
    }
}

struct Writer<'a, C> {
    console: &'a mut C,
    file: Option<ResultFile>,
    proofs: Option<ProofWriter<'a>>,
    /// Until it is printed.
    header: Vec<u8>,
    totals: Totals,
    gauge: Arc<SuiteGauge>,
}

impl<C: Console> Writer<'_, C> {
    fn put(&mut self, results: u64, bytes: &[u8], proofs: &Entries) -> Result<(), Failure> {
        self.proofs.iter_mut().try_for_each(|writer| writer.write(proofs))?;
        if let Some(file) = &mut self.file {
            return file.append(results, bytes);
        }
        if !self.header.is_empty() {
            self.console.print(&std::mem::take(&mut self.header))?;
        }
        self.console.print(bytes)
    }
}

impl<C: Console> Sink<Results> for Writer<'_, C> {
    fn write(&mut self, Run { items, piece, .. }: Run<Results>) -> Result<(), Failure> {
        self.put(items, &piece.bytes, &piece.proofs)?;
        self.totals += &piece.totals;
        Ok(())
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        self.file.iter_mut().try_for_each(ResultFile::seal_if_due)?;
        self.console.tick(self.totals.cases(), self.gauge.expected_cases())
    }

    fn can_wait_for_input(&self) -> bool {
        self.console.can_wait_for_input()
    }
}
