//! A suite made at each point of a grid of parameters.
//!
//! Every point uses the same seed. So its cases are those of the plain request with its values, and
//! do not change when other points are added.

use serde_json::Value;

use super::{BoardKind, GenerateError, LengthChoice, Span, Suite, SuiteRequest};
use crate::format::{Format, Tags};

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
    /// The rows alone.
    Rows(Span),
    /// The columns alone.
    Cols(Span),
    /// How walls are laid out.
    Kind(BoardKind),
    /// The stride pattern.
    Strides(Vec<u32>),
}

impl Swept {
    /// Puts the value into `request`, and into its tags.
    fn apply(&self, request: &mut SuiteRequest) -> Result<(), GenerateError> {
        match self {
            Swept::Size([rows, cols]) => (request.rows, request.cols) = (rows.clone(), cols.clone()),
            Swept::Rows(rows) => request.rows = rows.clone(),
            Swept::Cols(cols) => request.cols = cols.clone(),
            Swept::Kind(kind) => request.kind = *kind,
            Swept::Walls(walls) => request.walls = Some(walls.clone()),
            Swept::Loops(loops) => request.loops = *loops,
            Swept::Strides(strides) => request.strides = Some(strides.clone()),
            Swept::Lengths(lengths) => request.lengths = Some(lengths.clone()),
        }
        let (name, value) = self.tag();
        request.add_tag(name, value)
    }

    fn tag(&self) -> (&'static str, Value) {
        match self {
            Swept::Size([rows, cols]) => ("size", format!("{}x{}", span_text(rows), span_text(cols)).into()),
            Swept::Rows(rows) => ("rows", span_tag(rows)),
            Swept::Cols(cols) => ("cols", span_tag(cols)),
            Swept::Kind(kind) => ("kind", kind.name().into()),
            Swept::Walls(walls) => ("walls", span_tag(walls)),
            Swept::Loops(loops) => ("loops", (*loops).into()),
            Swept::Strides(strides) => {
                ("strides", strides.iter().map(u32::to_string).collect::<Vec<_>>().join(",").into())
            }
            Swept::Lengths(LengthChoice::Between(span)) => ("lengths", span_tag(span)),
            Swept::Lengths(LengthChoice::Share(span)) => ("lengths", (span_text(span) + "%").into()),
            Swept::Lengths(named) => ("lengths", format!("{named:?}").to_lowercase().into()),
        }
    }
}

fn span_text(span: &Span) -> String {
    let (low, high) = (span.start(), span.end());
    if low == high { low.to_string() } else { format!("{low}-{high}") }
}

fn span_tag(span: &Span) -> Value {
    if span.start() == span.end() { (*span.start()).into() } else { span_text(span).into() }
}

impl SuiteRequest {
    /// This request at each combination of one value from each axis, with the last axis changing
    /// fastest. With no axes that is the request itself. Each has its point in its tags. It fails
    /// if one of them makes no sense.
    pub fn swept(self, axes: &[Vec<Swept>]) -> Result<Vec<SuiteRequest>, GenerateError> {
        if axes.iter().map(Vec::len).fold(1, usize::saturating_mul) > MOST_POINTS {
            return Err(GenerateError(format!("a sweep has at most {MOST_POINTS} points")));
        }
        let points = axes.iter().try_fold(vec![self], |points, axis| {
            let pairs = points.iter().flat_map(|point| axis.iter().map(move |value| (point.clone(), value)));
            pairs
                .map(|(mut point, value)| value.apply(&mut point).map(|()| point))
                .collect::<Result<Vec<_>, _>>()
        })?;
        let sweeps = |name| axes.iter().flatten().any(|value| value.tag().0 == name);
        if sweeps("loops") && points.iter().all(|point| point.kind != BoardKind::Maze) {
            return Err(GenerateError("only mazes have loops to sweep".into()));
        }
        if sweeps("size") && (sweeps("rows") || sweeps("cols")) {
            return Err(GenerateError("sweep the size, or its rows and cols, but not both".into()));
        }
        points.iter().try_for_each(|point| Suite::new(point).map(drop)).map(|()| points)
    }

    /// Gives every case one more tag, and the format that can hold it.
    pub(crate) fn add_tag(&mut self, name: &str, value: Value) -> Result<(), GenerateError> {
        if *self.format.get_or_insert(Format::Jsonl) != Format::Jsonl {
            return Err(GenerateError("only the jsonl format can hold tags, or those of a sweep".into()));
        }
        if self.tags.get(name).is_some() {
            return Err(GenerateError(format!("`{name}` is tagged or swept twice: give it once")));
        }
        self.tags = self.tags.with(name, value).map_err(|why| GenerateError(why.into()))?;
        Ok(())
    }
}

impl Tags {
    pub(super) fn with(&self, name: &str, value: Value) -> Result<Tags, &'static str> {
        let earlier = self.iter().map(|(name, value)| (name, value.clone()));
        earlier.chain([(name, value)]).collect::<Tags>().within_limits()
    }
}
