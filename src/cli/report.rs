//! The flags with which `compare` and `stats` draw a comparison.

use std::path::PathBuf;

use super::machine;
use crate::batch::{Failure, Output, Outputs};
use crate::report::{comparison, html, plots};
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
    /// Write the memo's probes and hits as CSV, with a row for each pattern, configuration and depth
    #[arg(long, value_name = "FILE")]
    depths: Option<PathBuf>,
    /// The two configurations of the scatter plot and the findings [default: the baseline, and full or
    /// the last]
    #[arg(long, value_name = "C,C", value_delimiter = ',')]
    scatter: Vec<String>,
}

/// The files that those flags name.
pub struct ReportFiles {
    report: Option<Output>,
    depths: Option<Output>,
    plots: Vec<(&'static str, Output)>,
}

impl ReportFlags {
    pub fn is_wanted(&self) -> bool {
        self.report.is_some() || self.plots.is_some() || self.depths.is_some()
    }

    pub fn claim(&self, outputs: &mut Outputs) -> Result<ReportFiles, Failure> {
        let mut plots = Vec::new();
        if let Some(folder) = &self.plots {
            outputs.folder(folder)?;
            for name in plots::NAMES {
                plots.push((name, outputs.or_stdout(Some(&folder.join(name).with_extension("svg")), "svg")?));
            }
        }
        let depths = outputs.file(self.depths.as_deref(), "csv")?;
        Ok(ReportFiles { report: outputs.file(self.report.as_deref(), "html")?, depths, plots })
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
    pub fn write(
        &self,
        files: ReportFiles,
        compared: &Comparison,
        facts: &[(&str, String)],
    ) -> Result<(), Failure> {
        if !self.is_wanted() {
            return Ok(());
        }
        let pair = self.pair(compared)?;
        let plots = plots::all(compared, pair);
        files.depths.map_or(Ok(()), |output| output.save(comparison::depths_csv(compared)))?;
        for (name, output) in files.plots {
            plots.iter().find(|plot| plot.name == name).map_or(Ok(()), |plot| output.save(plot.svg()))?;
        }
        let version = format!("exactpath {}", env!("CARGO_PKG_VERSION"));
        let facts = [&[("Command", machine::command_line())], facts, &[("Version", version)]].concat();
        files.report.map_or(Ok(()), |output| output.save(html::report(compared, &plots, pair, &facts)))
    }
}
