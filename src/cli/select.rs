//! The flags that pick some of a suite's cases.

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
