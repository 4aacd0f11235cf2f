//! A suite made at each point of a grid of parameters.
//!
//! Every point uses the same seed. So its cases are those of the plain request with its values, and
//! do not change when other points are added.

use serde_json::Value;

use super::{BoardKind, GenerateError, LengthChoice, Span, SuiteRequest};
use crate::format::Format;

pub const MOST_POINTS: usize = 10_000;

/// One value of a parameter that can be swept.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Swept {
    /// The rows and the columns.
    Size([Span; 2]),
    /// Scattered walls, in percent.
    Walls(Span),
    /// The percentage of a maze's inner walls that are opened.
    Loops(u64),
    /// How lengths are chosen.
    Lengths(LengthChoice),
}

impl Swept {
    /// Puts the value into `request`, and into its tags.
    fn apply(&self, request: &mut SuiteRequest) -> Result<(), String> {
        let (name, tag) = match self.clone() {
            Swept::Size([rows, cols]) => {
                let tag = format!("{}x{}", span_text(&rows), span_text(&cols));
                (request.rows, request.cols) = (rows, cols);
                ("size", tag.into())
            }
            Swept::Walls(walls) => ("walls", span_tag(request.walls.insert(walls))),
            Swept::Loops(_) if request.kind != BoardKind::Maze => {
                return Err("only mazes have loops to sweep".into());
            }
            Swept::Loops(loops) => {
                request.loops = loops;
                ("loops", loops.into())
            }
            Swept::Lengths(lengths) => ("lengths", lengths_tag(request.lengths.insert(lengths))),
        };
        if request.tags.get(name).is_some() {
            return Err(format!("`{name}` is swept twice: give all its values in one list"));
        }
        let earlier = request.tags.iter().map(|(name, value)| (name, value.clone()));
        request.tags = earlier.chain([(name, tag)]).collect();
        Ok(())
    }
}

fn span_text(span: &Span) -> String {
    let (low, high) = (span.start(), span.end());
    if low == high { low.to_string() } else { format!("{low}-{high}") }
}

fn span_tag(span: &Span) -> Value {
    if span.start() == span.end() { (*span.start()).into() } else { span_text(span).into() }
}

fn lengths_tag(lengths: &LengthChoice) -> Value {
    match lengths {
        LengthChoice::Between(span) => span_tag(span),
        LengthChoice::Share(span) => (span_text(span) + "%").into(),
        named => format!("{named:?}").to_lowercase().into(),
    }
}

impl SuiteRequest {
    /// This request at each combination of one value from each axis, with the last axis changing
    /// fastest. With no axes that is the request itself. Each has its point in its tags.
    pub fn swept(mut self, axes: &[Vec<Swept>]) -> Result<Vec<SuiteRequest>, GenerateError> {
        if !axes.is_empty() && *self.format.get_or_insert(Format::Jsonl) != Format::Jsonl {
            return Err(GenerateError("only the jsonl format can hold the tags of a sweep".into()));
        }
        if axes.iter().map(Vec::len).fold(1, usize::saturating_mul) > MOST_POINTS {
            return Err(GenerateError(format!("a sweep has at most {MOST_POINTS} points")));
        }
        axes.iter().try_fold(vec![self], |points, axis| {
            let pairs = points.iter().flat_map(|point| axis.iter().map(move |value| (point.clone(), value)));
            pairs
                .map(|(mut point, value)| value.apply(&mut point).map(|()| point).map_err(GenerateError))
                .collect()
        })
    }
}
