//! `cache`: looks after a cache.

use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use super::output::Output;
use super::{Status, flags, messages};
use crate::batch::Failure;
use crate::cache::admin::{self, Fault, Info, Trimmed};
use crate::report::table::counted;

#[derive(clap::Args)]
pub struct Args {
    /// The cache's folder
    #[arg(long, value_name = "DIR", env = "EXACTPATH_CACHE", global = true, value_parser = flags::any_path())]
    cache: Option<PathBuf>,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print what the cache holds
    #[command(after_help = "Example:\n  exactpath cache info --cache work")]
    Info,
    /// Check the file, and every entry's checksum and paths
    #[command(after_help = "Example:\n  exactpath cache check --cache work")]
    Check,
    /// Add other caches to this one
    #[command(after_help = "Example:\n  exactpath cache merge --cache work shard-1 shard-2")]
    Merge {
        /// The folders of the other caches
        #[arg(required = true, value_name = "OTHER")]
        others: Vec<PathBuf>,
    },
    /// Drop the entries that took the least work for their size, until the cache fits
    #[command(after_help = "Example:\n  exactpath cache trim --cache work 100MiB")]
    Trim {
        /// The size to fit in, as in 100MiB
        #[arg(value_parser = flags::bytes)]
        size: usize,
    },
    /// Remove the cache's own files, and nothing else in its folder
    #[command(after_help = "Example:\n  exactpath cache clear --cache work")]
    Clear,
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let folder = flags::cache_folder(&args.cache).ok_or(flags::NO_CACHE)?;
    let failed = |fault: Fault| Failure::from(fault.at(folder).to_string());
    let mut output = Output::stdout();
    let report = match &args.action {
        Action::Info => {
            let Info { version, bytes, boards, precomputed, paths, counts, damaged } =
                admin::info(folder).map_err(failed)?;
            format!(
                "format version: {version}\nsize: {}\nboards: {boards}\nprecomputed: {precomputed}\npaths: {paths}\ncounts: {counts}\ndamaged: {damaged}",
                ByteSize(bytes)
            )
        }
        Action::Check => match admin::check(folder).map_err(failed)? {
            Ok(boards) => format!("sound: {}", counted(boards, "board")),
            Err(damage) => {
                return Status::Differs.unless_failed(output.write(format!("damaged: {damage}\n")));
            }
        },
        Action::Merge { others } => return merge(folder, others, &mut output),
        Action::Trim { size } => {
            let Trimmed { dropped, bytes, bytes_when_closed } =
                admin::trim(folder, *size as u64).map_err(failed)?;
            if bytes > bytes_when_closed {
                let then = ByteSize(bytes_when_closed);
                messages::notice(&format!(
                    "another process has the cache open; once that ends, it takes {then}"
                ));
            }
            format!("dropped {}; the size is now {}", counted(dropped, "board"), ByteSize(bytes))
        }
        Action::Clear => {
            if admin::clear(folder).map_err(failed)? { "cleared" } else { "there was no cache to clear" }
                .into()
        }
    };
    output.write(report + "\n").map(|()| Status::Done)
}

/// Takes all that is sound from every cache, and only then fails for those that were not whole.
fn merge(folder: &Path, others: &[PathBuf], output: &mut Output) -> Result<Status, Failure> {
    let (mut report, mut faults) = (String::new(), Vec::new());
    for other in others {
        let name = other.display();
        match admin::merge(folder, other) {
            Ok((sound, damaged)) => {
                report += &format!("{name}: merged {}\n", counted(sound, "board"));
                faults.extend(
                    (damaged > 0)
                        .then(|| format!("{name} has {damaged} damaged boards, which were left out")),
                );
            }
            Err(fault) => faults.push(format!("cannot merge {name} into {}: {fault}", folder.display())),
        }
    }
    let written = output.write(report);
    if faults.is_empty() { written.map(|()| Status::Done) } else { Err(faults.join("; ").into()) }
}
