//! The first page of the help, with the commands grouped by job. Clap itself lists them in one run.

use std::fmt::Write;

use clap::builder::StyledStr;
use clap::{Command, CommandFactory};

use super::Cli;

/// Any command that is not named here goes under [`OTHERS`].
const GROUPS: [(&str, &[&str]); 5] = [
    ("Commands that answer", &["solve", "longest", "lengths", "count", "paths"]),
    ("Commands that draw and explain", &["show", "explain", "trace"]),
    ("Commands that make tests and judge answers", &["generate", "validate", "verify", "checker", "stress"]),
    ("Commands for studies", &["compare", "stats"]),
    ("Commands for long runs", &["precompute", "cache", "merge"]),
];
const OTHERS: &str = "Commands for setting up";

pub const WIDEST: usize = 100;

/// The whole command line, for showing its help at this width, or at that of the terminal.
pub fn command(width: Option<usize>) -> Command {
    let root = Cli::command();
    let (header, mut template) = (*root.get_styles().get_header(), StyledStr::new());
    let longest_name = root.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
    let heading_of = |command: &Command| {
        GROUPS
            .iter()
            .find(|(_, names)| names.contains(&command.get_name()))
            .map_or(OTHERS, |&(heading, _)| heading)
    };
    template.push_str("{about}\n\n{usage-heading} {usage}\n\n");
    for heading in GROUPS.iter().map(|&(heading, _)| heading).chain([OTHERS]) {
        let members =
            root.get_subcommands().filter(|&command| heading_of(command) == heading).map(|command| {
                // Padded, so that the descriptions of all groups begin in one column.
                let name: &str = format!("{:longest_name$}", command.get_name()).leak();
                Command::new(name).about(command.get_about().cloned().unwrap_or_default())
            });
        let list = Command::new("")
            .subcommands(members)
            .disable_help_subcommand(true)
            .help_template("{subcommands}");
        let mut list = width.into_iter().fold(list.max_term_width(WIDEST), Command::term_width);
        _ = writeln!(template, "{header}{heading}:{header:#}\n{}", list.render_help().ansi());
    }
    _ = write!(template, "{header}Options:{header:#}\n{{options}}{{after-help}}");
    root.help_template(template)
}
