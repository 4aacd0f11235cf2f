//! The cases of several files as one numbered stream.

use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use serde_json::Value;

use super::pipeline::Feed;
use super::selection::{CaseList, Numbers};
use super::{Failure, Input, Numbered, Selection, fingerprint};
use crate::format::{Case, ReadOptions, Reader, Remark, Taker};
use crate::model::Rule;

/// A batch this size stays in the processor's cache, and is worth waking the writer for.
const MOST_IN_BATCH: usize = 4096;

/// The cases of a run, which it may have to go through more than once.
#[allow(clippy::large_enum_variant, reason = "there is one for each run")]
pub enum Suite {
    Files(Vec<Input>, ReadOptions),
    Cases(Arc<[Case]>),
}

impl Suite {
    pub(super) fn feed(&self, on_notice: fn(&str, &Remark)) -> SuiteFeed {
        match self {
            Suite::Files(inputs, options) => SuiteFeed::new(inputs.clone(), options.clone(), on_notice),
            Suite::Cases(cases) => SuiteFeed {
                given: cases.clone(),
                ..SuiteFeed::new(Vec::new(), ReadOptions::default(), on_notice)
            },
        }
    }

    /// `None` for cases that are in no file. From now on, even a pipe can be read again.
    pub(super) fn fingerprint(&mut self) -> Result<Option<String>, Failure> {
        if let Suite::Files(inputs, _) = self { fingerprint(inputs).map(Some) } else { Ok(None) }
    }

    /// The fingerprint, if it can be had while the suite is being read.
    pub(super) fn fingerprint_in_passing(&self) -> Option<String> {
        fingerprint(&mut self.reopened()?).ok()
    }

    /// The `length` of a count's `.meta`. There, none means all lengths but in cases that ask for all
    /// cells. So it names `own` or `any` just where that gives other counts for this suite.
    pub(super) fn counted_length(&self, given: Value) -> Value {
        let has = |wanted: fn(&Rule) -> bool| match self {
            Suite::Cases(cases) => cases.iter().any(|case| wanted(&case.rule)),
            Suite::Files(_, options) => self.reopened().into_iter().flatten().any(|input| {
                let options = ReadOptions { folder: Some(input.folder()), ..options.clone() };
                input
                    .open()
                    .is_ok_and(|bytes| Reader::new(bytes, options).flatten().any(|case| wanted(&case.rule)))
            }),
        };
        match given {
            Value::Null if has(|rule| rule.length().is_some() && !rule.uses_all_cells()) => "own".into(),
            _ if given == "any" && !has(Rule::uses_all_cells) => Value::Null,
            _ => given,
        }
    }

    /// The files, if they can be read a second time at once.
    fn reopened(&self) -> Option<Vec<Input>> {
        let Suite::Files(inputs, _) = self else { return None };
        // Where this name exists, it opens a redirected file anew.
        let reopened = |input: &Input| match input {
            Input::Stdin => Input::File("/proc/self/fd/0".into()),
            input => input.clone(),
        };
        let inputs: Vec<Input> = inputs.iter().map(reopened).collect();
        inputs.iter().all(|input| input.size().is_some()).then_some(inputs)
    }
}

/// How far the input has been read, for a progress bar.
#[derive(Default)]
pub struct SuiteGauge {
    /// The size of the whole input, if it is known.
    total_bytes: Option<u64>,
    bytes: AtomicU64,
    cases_read: AtomicU64,
    /// Those read that the run is to answer.
    cases: AtomicU64,
    /// Each file begun, with the number of the cases before it.
    files: Mutex<Vec<(u64, String)>>,
}

impl SuiteGauge {
    /// The file of a case that has been read.
    pub fn file_of(&self, number: u64) -> Option<String> {
        let files = self.files.lock().ok()?;
        files.iter().rfind(|(before, _)| *before < number).map(|(_, name)| name.clone())
    }

    pub fn cases_read(&self) -> u64 {
        self.cases_read.load(Relaxed)
    }

    /// The cases that the run will have, if the rest of the input is like the part read.
    pub fn expected_cases(&self) -> Option<u64> {
        let share = self.bytes.load(Relaxed).max(1) as f64 / self.total_bytes?.max(1) as f64;
        Some((self.cases.load(Relaxed) as f64 / share.min(1.0)) as u64)
    }
}

struct Counted {
    input: Box<dyn Read + Send>,
    gauge: Arc<SuiteGauge>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|&read| _ = self.gauge.bytes.fetch_add(read as u64, Relaxed))
    }
}

pub struct SuiteFeed {
    /// Cases that need no reading.
    given: Arc<[Case]>,
    inputs: std::vec::IntoIter<Input>,
    options: ReadOptions,
    current: Option<(String, Reader<Counted>)>,
    cases_read: u64,
    /// The number of the next case to hand on, or 0 if there is none; and those of the later ones.
    next_wanted: u64,
    wanted: Numbers,
    list: Option<CaseList>,
    gauge: Arc<SuiteGauge>,
    on_notice: fn(&str, &Remark),
}

impl SuiteFeed {
    pub fn new(inputs: Vec<Input>, options: ReadOptions, on_notice: fn(&str, &Remark)) -> SuiteFeed {
        let gauge = Arc::new(SuiteGauge {
            total_bytes: inputs.iter().map(Input::size).sum(),
            ..SuiteGauge::default()
        });
        SuiteFeed {
            given: Arc::new([]),
            inputs: inputs.into_iter(),
            options,
            current: None,
            cases_read: 0,
            next_wanted: 1,
            wanted: Selection::ALL.numbers_after(1, &[]),
            list: None,
            gauge,
            on_notice,
        }
    }

    /// Hands on only the cases of `selection`. It fails at its end if that lists one which is not there.
    pub fn select(self, selection: &Selection) -> SuiteFeed {
        self.select_after(selection, 0, &[])
    }

    /// Like `select`, but of the cases up to case `last` it hands on just those to be worked `again`.
    pub(super) fn select_after(self, selection: &Selection, last: u64, again: &[u64]) -> SuiteFeed {
        let mut wanted = selection.numbers_after(last, again);
        if !self.given.is_empty() {
            let all =
                selection.numbers_after(last, again).take_while(|&number| number <= self.given.len() as u64);
            self.gauge.cases.store(all.count() as u64, Relaxed);
        }
        SuiteFeed { next_wanted: wanted.next().unwrap_or(0), wanted, list: selection.cases.clone(), ..self }
    }

    /// Hands `visit` each case, on this thread. Returns how many it called undecided.
    pub fn each(mut self, mut visit: impl FnMut(Numbered) -> Result<bool, Failure>) -> Result<u64, Failure> {
        let (mut batch, mut undecided) = (Vec::new(), 0);
        loop {
            self.fill(&mut batch)?;
            if batch.is_empty() {
                return Ok(undecided);
            }
            for item in batch.drain(..) {
                undecided += u64::from(visit(item)?);
            }
        }
    }

    pub fn gauge(&self) -> Arc<SuiteGauge> {
        self.gauge.clone()
    }
}

/// Numbers the cases that are read, and puts the wanted ones in a batch.
struct Filling<'a> {
    batch: &'a mut Vec<Numbered>,
    cases_read: &'a mut u64,
    next_wanted: &'a mut u64,
    wanted: &'a mut Numbers,
}

impl Taker for Filling<'_> {
    #[inline(always)]
    fn take(&mut self, make: impl FnOnce() -> Case) -> bool {
        *self.cases_read += 1;
        if *self.cases_read == *self.next_wanted {
            *self.next_wanted = self.wanted.next().unwrap_or(0);
            // With no growing to allow for, the case is written straight into the batch.
            assert!(self.batch.len() < self.batch.capacity());
            self.batch.push(Numbered { number: *self.cases_read, case: make() });
        }
        self.batch.len() < MOST_IN_BATCH
    }
}

impl Feed for SuiteFeed {
    type Item = Numbered;

    /// Waits for one case, and takes those that came with it.
    fn fill(&mut self, batch: &mut Vec<Numbered>) -> Result<(), Failure> {
        // Pages that are never written cost nothing, and growing by steps would write twice as many.
        batch.reserve(MOST_IN_BATCH);
        if !self.given.is_empty() {
            while batch.len() < MOST_IN_BATCH
                && let Some(case) = self.given.get(self.next_wanted.wrapping_sub(1) as usize)
            {
                batch.push(Numbered { number: self.next_wanted, case: case.clone() });
                self.next_wanted = self.wanted.next().unwrap_or(0);
            }
            self.gauge.cases_read.store(self.given.len() as u64, Relaxed);
            return Ok(());
        }
        let end = self.list.as_ref().map_or(u64::MAX, CaseList::end);
        while batch.is_empty() && self.cases_read < end {
            let Some((name, reader)) = &mut self.current else {
                let Some(input) = self.inputs.next() else { break };
                let counted = Counted { input: input.open()?, gauge: self.gauge.clone() };
                _ = self.gauge.files.lock().map(|mut files| files.push((self.cases_read, input.name())));
                self.options.folder = Some(input.folder());
                self.current = Some((input.name(), Reader::new(counted, self.options.clone())));
                continue;
            };
            let first = reader.next().map(|case| case.map(|case| reader.put_back(case)));
            let SuiteFeed { cases_read, next_wanted, wanted, .. } = self;
            reader.take_buffered(&mut Filling { batch, cases_read, next_wanted, wanted });
            reader.take_remarks().iter().for_each(|notice| (self.on_notice)(name, notice));
            if first.transpose().map_err(|error| Failure::Input(name.clone(), error))?.is_none() {
                self.options = reader.options().clone();
                self.current = None;
            }
        }
        self.gauge.cases_read.store(self.cases_read, Relaxed);
        self.gauge.cases.fetch_add(batch.len() as u64, Relaxed);
        match self
            .list
            .as_ref()
            .filter(|_| batch.is_empty())
            .and_then(|list| list.first_past(self.cases_read))
        {
            Some(absent) => {
                Err(format!("there is no case {absent}: the input has {}", self.cases_read).into())
            }
            None => Ok(()),
        }
    }
}
