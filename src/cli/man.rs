//! `man`: prints one manual page that covers every subcommand.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::output::Output;
use super::{Status, help};
use crate::batch::Failure;

const WIDTH: usize = 72;

pub fn run() -> Result<Status, Failure> {
    let mut page = Vec::new();
    render(&mut page).map_err(|error| format!("cannot render the manual page: {error}"))?;
    Output::stdout().write(page).map(|()| Status::Done)
}

fn render(page: &mut Vec<u8>) -> io::Result<()> {
    let mut command = help::command(Some(WIDTH)).disable_help_subcommand(true);
    command.build();
    let man = Man::new(command.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    render_help(&mut command, "DESCRIPTION", page)
}

/// A command's help as a section, followed by those of its subcommands.
fn render_help(command: &mut Command, title: &str, page: &mut Vec<u8>) -> io::Result<()> {
    let mut section = Roff::new();
    section.control("SH", [title]).control("nf", []);
    // The page is for every user, and must not show this one's environment.
    let without_values = command.clone().mut_args(|flag| {
        let is_from_environment = flag.get_env().is_some();
        flag.hide_env_values(is_from_environment)
    });
    for line in without_values.term_width(WIDTH).render_help().to_string().lines() {
        section.text([roman(line)]);
    }
    page.write_all(section.control("fi", []).render().as_bytes())?;
    command.get_subcommands_mut().try_for_each(|subcommand| {
        let title = subcommand.get_bin_name().unwrap_or_default().to_uppercase();
        render_help(subcommand, &title, page)
    })
}
