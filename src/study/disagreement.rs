//! Cases on which the entrants' verdicts differ.

use std::fmt;

use super::{Entrant, Heat};
use crate::batch::Numbered;
use crate::format::Case;
use crate::model::{Path, Verdict};
use crate::solver::Answer;

/// A case to which some entrants said no, though another found a path.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Disagreement {
    /// The case's place in the stream, from 1.
    pub number: u64,
    /// The case.
    pub case: Case,
    /// A path that it has.
    pub path: Path,
    /// The entrant that found it.
    pub found_by: String,
    /// The entrants that said no.
    pub denied_by: Vec<String>,
}

impl Disagreement {
    pub(super) fn among<'a>(
        item: &Numbered,
        answers: impl Iterator<Item = (&'a str, &'a Answer)> + Clone,
    ) -> Option<Disagreement> {
        let (finder, path) = answers.clone().find_map(|(name, answer)| Some((name, answer.path()?)))?;
        let deniers = answers.filter(|(_, answer)| answer.verdict() == Verdict::No);
        let denied_by: Vec<String> = deniers.map(|(name, _)| name.into()).collect();
        (!denied_by.is_empty()).then(|| Disagreement {
            number: item.number,
            case: item.case.clone(),
            path: path.clone(),
            found_by: finder.into(),
            denied_by,
        })
    }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&sentence(self.number, &self.case.name, &self.found_by, &self.denied_by))
    }
}

/// Who says what, if the verdicts of `heat` differ.
pub(super) fn in_words(heat: &Heat, entrants: &[Entrant]) -> Option<String> {
    let saying = |verdict| {
        let trials = entrants.iter().zip(&heat.trials);
        trials.filter(move |(_, trial)| trial.as_ref().is_some_and(|trial| trial.verdict == verdict))
    };
    let (finder, _) = saying(Verdict::Yes).next()?;
    let denied_by: Vec<String> = saying(Verdict::No).map(|(entrant, _)| entrant.name.clone()).collect();
    (!denied_by.is_empty()).then(|| sentence(heat.number, &heat.name, &finder.name, &denied_by))
}

fn sentence(number: u64, name: &Option<String>, found_by: &str, denied_by: &[String]) -> String {
    let name = name.as_ref().map(|name| format!(" ({name:?})")).unwrap_or_default();
    let (deniers, say) = (denied_by.join(", "), if denied_by.len() == 1 { "says" } else { "say" });
    format!(
        "The configurations disagree on case {number}{name}: {found_by} says yes, and {deniers} {say} no."
    )
}
