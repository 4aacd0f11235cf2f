//! Going on with a result file after an interruption: which of its results can be trusted.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3Default;

use super::{Failure, Meta, Remedy, Seal};
use crate::model::Verdict;
use crate::record::{Form, Schema};

/// The first results of a file.
#[derive(Clone, Default)]
pub struct Held {
    pub results: u64,
    /// Of those that an earlier run wrote.
    pub undecided: u64,
    /// Up to their end.
    pub bytes: u64,
    hasher: Xxh3Default,
}

impl Held {
    pub fn add(&mut self, results: u64, bytes: &[u8]) {
        self.results += results;
        self.bytes += bytes.len() as u64;
        self.hasher.update(bytes);
    }

    pub fn seal(&self) -> Seal {
        Seal::new(self.results, &self.hasher)
    }
}

pub fn refusal(path: &Path, why: &str) -> Failure {
    Failure::Mendable(format!("cannot resume {}: {why}", path.display()), Remedy::AnotherOutput)
}

/// Checks that `file` is that of the run `meta`, and returns the results to keep. `meta` gets what
/// the earlier run saved in its own, and `schema` becomes that of the file.
pub fn take_over(
    path: &Path,
    file: &File,
    meta: &mut Meta,
    schema: &mut Schema,
    on_notice: fn(&str),
) -> Result<Held, Failure> {
    let is_empty = file.metadata().map_err(|error| Failure::io("read", path, error))?.len() == 0;
    let earlier = match Meta::load(path)? {
        Some(earlier) => earlier,
        None if is_empty => return Ok(Held::default()),
        None => return Err(refusal(path, "it has no .meta file to say what it was made from")),
    };
    if let Some(difference) = earlier.difference(meta) {
        return Err(refusal(path, &format!("it was made from {difference}")));
    }
    if earlier.shard != meta.shard {
        return Err(refusal(path, &format!("it is shard {}, not {}", earlier.shard, meta.shard)));
    }
    let (sealed, mut held) = read_results(path, file, &earlier, schema)?;
    // A record names its case. A line of text does not, so past the last seal one may have been lost.
    if matches!(schema.form, Form::Text { .. }) && held.results > sealed.results {
        let is_cut_short = earlier.seals().any(|seal| seal.results > held.results);
        // A run that kept no checkpoints sealed nothing on its way, and all its work would be lost.
        let is_kept = earlier.checkpoints.is_none() && !earlier.finished && !is_cut_short;
        on_notice(&format!(
            "{}: the results from case {} on cannot be checked against its .meta file, and are {}",
            path.display(),
            meta.shard.case_at(sealed.results),
            if is_kept { "kept as they are" } else { "worked out again" }
        ));
        if !is_kept {
            held = sealed;
        }
    }
    meta.checkpoints = Some(earlier.seals().filter(|seal| seal.results < held.results).cloned().collect());
    meta.ahead = earlier.ahead;
    Ok(held)
}

/// The results up to the last seal that the file reaches, and all its whole results.
fn read_results(path: &Path, file: &File, meta: &Meta, schema: &mut Schema) -> Result<(Held, Held), Failure> {
    let failed = |error| Failure::io("read", path, error);
    let (mut input, mut result) = (BufReader::with_capacity(1 << 16, file), Vec::new());
    let (form, mut held) = (schema.form, Held::default());
    if form == Form::Csv && form.read_result(&mut input, &mut result).map_err(failed)? {
        *schema = Schema::of_header(&result)
            .ok_or_else(|| refusal(path, "its header is damaged, or is that of a newer exactpath"))?;
        held.bytes = result.len() as u64;
    }
    let (mut seals, mut sealed) = (meta.seals().peekable(), held.clone());
    while form.read_result(&mut input, &mut result).map_err(failed)? {
        let number = meta.shard.case_at(held.results);
        match schema.verdict_of(&result, number) {
            Some(verdict) => held.undecided += u64::from(verdict == Verdict::Unknown),
            None if held.bytes > 0 && input.fill_buf().map_err(failed)?.is_empty() => break,
            None => {
                return Err(refusal(
                    path,
                    &format!("the result of case {number} is damaged or out of place"),
                ));
            }
        }
        held.add(1, &result);
        if let Some(seal) = seals.next_if(|seal| seal.results == held.results) {
            if *seal != held.seal() {
                return Err(refusal(path, "its results are not those that its .meta file was saved with"));
            }
            sealed = held.clone();
        }
    }
    Ok((sealed, held))
}
