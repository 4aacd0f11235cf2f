//! `merge`: joins the results of shards.

use std::fs::File;
use std::path::PathBuf;

use super::Status;
use super::output::{ForceFlag, Replaces};
use crate::batch::merge::Shards;
use crate::batch::{Failure, Input, Meta, form_by_ending, proof_file};
use crate::record::Form;

#[derive(clap::Args)]
pub struct Args {
    /// The --out files of all the shards, in any order, each with its .meta beside it; or their --proof files
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Write the records here, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let inputs: Vec<Input> =
        args.results.iter().flat_map(|path| [path.clone(), Meta::path_for(path)]).map(Input::File).collect();
    allow_open_files(args.results.len() as u64);
    if proof_file::are_proofs(&args.results) {
        let open = |path| {
            File::open(path).map_err(|error| Failure::io("read", path, error)).map(|file| (path, file))
        };
        let files: Vec<_> = args.results.iter().map(PathBuf::as_path).map(open).collect::<Result<_, _>>()?;
        let mut output = args.force.outputs(&inputs).or_stdout(args.out.as_deref(), "text")?;
        return output.replace(|output| proof_file::join(files, output)).map(|()| Status::Done);
    }
    let shards = Shards::open(&args.results)?;
    let forms = [shards.form(), Form::Jsonl, Form::Csv];
    let form = forms[form_by_ending(args.out.as_deref().unwrap_or("".as_ref()), &forms.map(Form::name))?];
    let mut output = args.force.outputs(&inputs).claim(args.out.as_deref(), Replaces::NothingDear)?;
    // A fault found halfway must not leave a file that looks whole.
    let undecided = output.replace(|output| shards.join(form, |bytes| output.write(bytes)))?;
    Ok(Status::of(0, undecided))
}

/// Every shard is open at once. If the limit cannot be raised, opening one will say so.
#[cfg(unix)]
fn allow_open_files(shards: u64) {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    /// Room for the standard streams, the output and whatever was inherited.
    const OTHER_FILES: u64 = 64;
    // Not the hard limit itself: macOS calls that unlimited, and then refuses it.
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = (shards + OTHER_FILES).min(maximum.unwrap_or(u64::MAX));
    if current.is_some_and(|current| current < wanted) {
        _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
}

#[cfg(not(unix))]
fn allow_open_files(_: u64) {}
