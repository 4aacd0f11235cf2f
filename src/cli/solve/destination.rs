//! Where a run's results go, and what is kept beside them.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::Args;
use crate::batch::resume::Journal;
use crate::batch::{Failure, Input, Meta, fingerprint, guard_inputs, is_plain_output};
use crate::cache::admin;
use crate::cli::flags;
use crate::cli::output::Output;
use crate::record::Form;
use crate::solver::Question;

/// A suite up to this size can still be fingerprinted in the moment after a signal.
const QUICK_TO_READ: u64 = 256 << 20;

pub struct Destination<'a> {
    args: &'a Args,
    header: Vec<u8>,
    /// `None` until it is needed, so that a run which fails at once leaves an old file as it was.
    output: Option<Output>,
    /// Kept with `--shard` or `--resume`.
    pub journal: Option<Journal>,
}

impl<'a> Destination<'a> {
    pub fn new(
        args: &'a Args,
        question: Question,
        form: Form,
        inputs: &mut [Input],
    ) -> Result<Destination<'a>, Failure> {
        let mut destination =
            Destination { args, header: form.header(question), output: None, journal: None };
        let journaled = destination.plain_file().filter(|_| args.resume || args.sharing.shard.is_some());
        let cache_files = flags::cache_folder(&args.sharing.cache).into_iter().flat_map(admin::files_in);
        let protected: Vec<Input> = inputs.iter().cloned().chain(cache_files.map(Input::File)).collect();
        guard_inputs(
            &protected,
            &[args.out.as_deref(), args.stats.as_deref(), journaled.map(Meta::path_for).as_deref()],
        )?;
        if let Some(path) = journaled {
            let meta = Meta::new(fingerprint(inputs)?, args.describe(question, form), args.sharing.shard());
            let journal = Journal::open(path, meta, form, question, args.resume)?;
            let writer = journal.file.try_clone().map_err(|error| Failure::io("write", path, error))?;
            (destination.output, destination.journal) = (Some(Output::to_file(writer, path)), Some(journal));
        } else if args.resume {
            return Err("--resume needs --out to be a plain file".into());
        }
        Ok(destination)
    }

    fn plain_file(&self) -> Option<&'a Path> {
        self.args.out.as_deref().filter(|path| is_plain_output(path))
    }

    pub fn output(&mut self) -> Result<&mut Output, Failure> {
        if let Some(output) = self.output.take() {
            return Ok(self.output.insert(output));
        }
        // What an earlier run said of this file is about to become false.
        if let Some(path) =
            self.plain_file().filter(|path| matches!(Meta::load(path), Ok(Some(_)))).map(Meta::path_for)
        {
            std::fs::remove_file(&path).map_err(|error| Failure::io("remove", &path, error))?;
        }
        let output = self.output.insert(Output::open(self.args.out.as_deref())?);
        output.write(&self.header).map(|()| output)
    }

    /// Lets `--resume` go on with a stopped run that had no journal, if that can be done in time.
    pub fn save_late_meta(
        &self,
        inputs: &mut [Input],
        options: Value,
        ahead: BTreeMap<u64, String>,
    ) -> Result<(), Failure> {
        let is_quick =
            inputs.iter().map(Input::size).sum::<Option<u64>>().is_some_and(|bytes| bytes <= QUICK_TO_READ);
        let Some(path) = self.plain_file().filter(|path| is_quick && !Meta::path_for(path).exists()) else {
            return Ok(());
        };
        let mut meta = Meta::new(fingerprint(inputs)?, options, self.args.sharing.shard());
        meta.ahead = ahead;
        meta.save(path)
    }
}
