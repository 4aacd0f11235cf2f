//! Boards and explanations, for programs.

use std::fmt;

use serde::Serialize;

use super::explain::{Explanation, explain};
use super::figure::Figure;
use super::sheet::Sheet;
use super::{svg, terminal};
use crate::format::Case;
use crate::model::{Board, Path, Rule, Verdict};
use crate::solver::Solver;

/// A board under a caption, perhaps with a path or an argument. It displays as text.
///
/// ```
/// use exactpath::{Case, Picture, Rule, Solver, Verdict};
///
/// let case = Case::from(("S.. ..D".parse()?, Rule::exact(4)));
/// let (verdict, why) = Picture::explain(&mut Solver::default(), case);
/// assert_eq!(verdict, Verdict::No);
/// assert!(why.sentences().count() > 0 && why.svg().starts_with("<svg"));
/// # Ok::<(), exactpath::Error>(())
/// ```
pub struct Picture(Vec<Figure>);

/// A part of a [`Picture`], for a page that sets the words itself.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Panel {
    /// Its heading, as plain text.
    pub caption: String,
    /// Its argument, as plain text.
    pub sentences: Vec<String>,
    /// What the colors and signs on its board mean.
    pub key: Vec<String>,
    /// Its board alone, as an SVG group, unless an earlier part has the same.
    pub board: Option<String>,
}

impl Picture {
    /// `board`, with `path` drawn on it.
    pub fn new(caption: &str, board: Board, path: Option<Path>) -> Picture {
        Picture::with_clues(caption, board, &Rule::default(), path)
    }

    /// The same, with the clues of `rule`.
    pub fn with_clues(caption: &str, board: Board, rule: &Rule, path: Option<Path>) -> Picture {
        Picture(vec![Figure { path, ..Figure::new(caption.into(), board, rule) }])
    }

    /// Solves `case`, and shows why it has its verdict.
    pub fn explain(solver: &mut Solver, case: Case) -> (Verdict, Picture) {
        Picture::of(explain(solver, 1, &case, false))
    }

    /// Finds the longest path of `case`, and shows why none is longer.
    pub fn explain_longest(solver: &mut Solver, case: Case) -> (Verdict, Picture) {
        Picture::of(explain(solver, 1, &case, true))
    }

    fn of(explanation: Explanation) -> (Verdict, Picture) {
        (explanation.verdict, Picture(explanation.figures))
    }

    /// The words of the argument, if it has one.
    pub fn sentences(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|figure| &figure.sentences).map(String::as_str)
    }

    /// The case, and then each part of it that has an argument of its own.
    pub fn panels(&self) -> Vec<Panel> {
        let panel = |figure: &Figure| Panel {
            caption: figure.caption.clone(),
            sentences: figure.sentences.clone(),
            key: svg::key(figure).collect(),
            board: (!figure.is_words_only).then(|| svg::board(figure, svg::scale(figure))),
        };
        self.0.iter().map(panel).collect()
    }

    /// The whole picture, as an SVG document. Each board is a group of class `board`, in which a cell is
    /// one unit square. Shapes have classes such as `paper`, `wall` and `path`, by which CSS can recolor them.
    pub fn svg(&self) -> String {
        let mut sheet = Sheet::default();
        self.0.iter().for_each(|figure| sheet.add(figure));
        sheet.finish()
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures: Vec<String> = self.0.iter().map(|figure| terminal::draw(figure, false)).collect();
        f.write_str(&figures.join("\n"))
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|figure| &figure.caption)).finish()
    }
}
