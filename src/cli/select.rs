//! The flags that pick some of a suite's cases, and that share its work with other runs.

use std::path::PathBuf;

use super::flags::any_path;
use crate::batch::{CaseList, Selection, Shard};

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct SelectFlags {
    /// Take only these cases, counted from 1, as in 3,10-20 or 100-
    #[arg(long, value_name = "CASES")]
    case: Option<CaseList>,
    /// Take only every Nth case, from case K
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
}

impl SelectFlags {
    pub fn selection(&self) -> Selection {
        Selection { shard: self.shard.unwrap_or(Shard::WHOLE), cases: self.case.clone() }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Long runs")]
pub struct SharingFlags {
    /// Use the cache in this folder, and create it if need be
    #[arg(long, value_name = "DIR", env = "EXACTPATH_CACHE", value_parser = any_path())]
    pub cache: Option<PathBuf>,
    #[command(flatten)]
    pub select: SelectFlags,
}
