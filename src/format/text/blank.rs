//! Blank lines, which end a board but may be meant for one of its rows.

use super::{State, TextParser};
use crate::format::line::Place;
use crate::format::row::{Row, SEPARATORS};
use crate::format::terrain::MISPLACED;
use crate::format::{InputError, Line, Remark, Setting};

impl TextParser {
    /// Where a space or an empty field is a cell, a blank line that is wide enough is a row.
    pub(super) fn is_row_of_blanks(&self, line: &Line) -> bool {
        let least = match &self.state {
            _ if !line.is_blank() => return false,
            _ if self.legend.space().is_none() && !(self.legend.has_numbers() && has_separator(line)) => {
                return false;
            }
            State::Headed(draft, _) | State::Bare(draft) => draft.least_width(),
            State::First(first) => {
                Row::of_line(&first.line, 0, &self.legend).map_or(0, |row| row.marks.len())
            }
            State::Between if !self.has_headers => 0,
            State::Between | State::Terminated => return false,
        };
        Row::of_line(line, 0, &self.legend).is_ok_and(|row| row.marks.len() >= least.max(2))
    }

    /// The blank line in, above or below the board at `origin`, if it may be meant for one of its rows.
    pub(super) fn gap_beside(&self, origin: &Place) -> Option<&Line> {
        let is_table = has_separator(&origin.line);
        self.gap
            .as_ref()
            .filter(|gap| gap.number + 1 >= origin.line.number && (is_table || may_be_floor(gap)))
    }

    /// A table that lacks an end or a row may have been cut in two by a blank row.
    pub(super) fn blame_blank_line(&self, error: InputError, origin: &Place) -> InputError {
        let lacks_part = ["this board has no", MISPLACED, "missing row"]
            .iter()
            .any(|cause| error.message().starts_with(cause));
        let Some(gap) = self.gap_beside(origin).filter(|_| lacks_part) else { return error };
        let cause = format!("the blank line {} is not read as a row; remove it if it is a slip", gap.number);
        error.reworded(|remark| with_floor_remedy(remark.after(&format!("{cause}; ")), gap))
    }
}

pub(super) fn has_separator(line: &Line) -> bool {
    line.punctuated().contains(SEPARATORS)
}

fn may_be_floor(line: &Line) -> bool {
    line.is_blank() && line.punctuated().len() >= 2
}

pub(super) fn with_floor_remedy(remark: Remark, gap: &Line) -> Remark {
    if may_be_floor(gap) {
        remark.with_remedy("if that line is a row of floor", Setting::Symbols("open=space"))
    } else {
        remark
    }
}
