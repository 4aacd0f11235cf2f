//! `completions`: prints a shell's completion script.

use clap::CommandFactory;

use super::output::Output;
use super::{Cli, Status};
use crate::batch::Failure;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "exactpath", &mut script);
    Output::stdout().write(script).map(|()| Status::Done)
}
