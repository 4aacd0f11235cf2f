//! The flags with which `compare` and `stats` draw a comparison.

use std::path::{Path, PathBuf};

use super::{machine, output};
use crate::batch::{Failure, Input, guard_inputs};
use crate::report::{html, plots};
use crate::study::Comparison;

#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
pub struct ReportFlags {
    /// Write one HTML file with the plots and the tables
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write each plot into this folder as SVG
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    /// The two configurations of the scatter plot and the findings [default: the baseline, and full or
    /// the last]
    #[arg(long, value_name = "C,C", value_delimiter = ',')]
    scatter: Vec<String>,
}

impl ReportFlags {
    pub fn is_wanted(&self) -> bool {
        self.report.is_some() || self.plots.is_some()
    }

    fn plot_path(&self, name: &str) -> Option<PathBuf> {
        self.plots.as_ref().map(|folder| folder.join(name).with_extension("svg"))
    }

    /// Makes the folder of the plots, and guards these outputs together with the `others`.
    pub fn prepare(&self, inputs: &[Input], others: &[Option<&Path>]) -> Result<(), Failure> {
        if let Some(folder) = &self.plots {
            std::fs::create_dir_all(folder).map_err(|error| Failure::io("create", folder, error))?;
        }
        let plots = plots::NAMES.map(|name| self.plot_path(name));
        let own = plots.iter().chain([&self.report]).map(Option::as_deref);
        guard_inputs(inputs, &others.iter().copied().chain(own).collect::<Vec<_>>())
    }

    pub fn pair(&self, compared: &Comparison) -> Result<[usize; 2], Failure> {
        let pair = match &self.scatter[..] {
            [] => Some(compared.usual_pair()),
            [x, y] => compared.named(x).zip(compared.named(y)).map(Into::into),
            _ => None,
        };
        pair.ok_or("--scatter takes two of the configurations that are compared, as in textbook,full".into())
    }

    /// `facts` say what made the comparison, beside the command and the version.
    pub fn write(&self, compared: &Comparison, facts: &[(&str, String)]) -> Result<(), Failure> {
        if !self.is_wanted() {
            return Ok(());
        }
        let pair = self.pair(compared)?;
        let plots = plots::all(compared, pair)?;
        for plot in &plots {
            self.plot_path(plot.name).iter().try_for_each(|path| output::save(path, &plot.svg))?;
        }
        let version = format!("exactpath {}", env!("CARGO_PKG_VERSION"));
        let facts = [&[("Command", machine::command_line())], facts, &[("Version", version)]].concat();
        self.report
            .iter()
            .try_for_each(|path| output::save(path, html::report(compared, &plots, pair, &facts)))
    }
}
