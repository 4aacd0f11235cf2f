//! What is asked of a board: by the input, and then with the options laid over that.

use super::terrain::MISPLACED;
use super::{Case, End, ReadOptions, Remark, Setting};
use crate::model::{Clues, Rule};

#[derive(Clone, Default)]
pub(super) struct Asked {
    pub pattern: Option<Rule>,
    /// In the unit of the options, and in steps once they have been laid over it.
    pub length: Option<u64>,
    /// In place of `length`.
    pub all_cells: bool,
    pub looping: bool,
    /// A start and a target in place of those that are marked.
    pub ends: [Option<End>; 2],
    pub clues: Clues,
}

impl Clues {
    /// These clues, and then those of `more`.
    pub(super) fn joined(mut self, more: &Clues) -> Clues {
        let Clues { fences, one_way, via, in_order, at } = more;
        self.fences.extend(fences);
        self.one_way.extend(one_way);
        self.via.extend(via);
        self.in_order |= in_order;
        self.at.extend(at);
        self
    }
}

impl Asked {
    /// With the options in place of what they override.
    pub fn under(self, options: &ReadOptions) -> Asked {
        let (looping, [start, target]) = (self.looping || options.looping, options.ends());
        let (length, all_cells) = match options.gives_length() {
            true => (options.length, options.all_cells),
            false => (self.length, self.all_cells),
        };
        Asked {
            pattern: options.pattern.clone().or(self.pattern),
            length: length.map(|length| options.unit.steps(length, looping)),
            all_cells,
            looping,
            ends: [start.or(self.ends[0]), if looping { Some(End::Any) } else { target.or(self.ends[1]) }],
            clues: self.clues.joined(&options.clues),
        }
    }

    /// The rule, before "all cells" becomes a number. The options must have been laid over it.
    pub fn rule(&self, options: &ReadOptions) -> Result<Rule, Remark> {
        let has_clues = Clues { in_order: self.clues.in_order, ..Clues::default() } != self.clues;
        let rule = match &self.pattern {
            _ if self.looping && options.revisit_start => {
                return Err("a loop cannot revisit its start: it steps on each of its cells once".into());
            }
            Some(pattern) if self.looping && !pattern.is_unit() => {
                let cause = format!(
                    "a loop takes single steps, but this case has the strides {:?}",
                    pattern.strides()
                );
                return Err(Remark::from(cause).with_remedy("to drop them", Setting::Pattern(&[1])));
            }
            _ if self.looping => Rule::looping(),
            None if options.needs_question && self.length.is_none() && !self.all_cells && !has_clues => {
                return Err(Remark::from("this case asks nothing")
                    .with_remedy("for a length", Setting::Length)
                    .with_remedy("for a pattern", Setting::Pattern(&[1, 2]))
                    .with_remedy("to ask whether the target can be reached", Setting::Pattern(&[1])));
            }
            pattern => pattern.clone().unwrap_or_default().with_revisit_start(options.revisit_start),
        };
        let rule = rule.with_clues(self.clues.clone()).map_err(|error| error.to_string())?;
        Ok(if self.all_cells { rule.with_all_cells() } else { rule.with_length(self.length) })
    }
}

impl ReadOptions {
    /// `case` as a reader with these options would give it.
    ///
    /// ```
    /// use exactpath::{Case, End, ReadOptions, Rule};
    ///
    /// let mut options = ReadOptions::default();
    /// (options.target_at, options.all_cells) = (Some(End::Any), true);
    /// let case = options.apply(Case::from(("S.. ..D".parse()?, Rule::exact(3)))).unwrap();
    /// assert_eq!((case.board.fixed_target(), case.rule.length()), (None, Some(5)));
    /// # Ok::<(), exactpath::Error>(())
    /// ```
    pub fn apply(&self, Case { mut board, rule, name, tags, format, .. }: Case) -> Result<Case, Remark> {
        let (all_cells, looping) = (rule.uses_all_cells(), rule.is_loop());
        let length =
            rule.length().map(|steps| steps.saturating_add(self.unit.surplus(looping || self.looping)));
        let revisit_start = self.revisit_start || rule.revisit_start();
        let (clues, pattern) = (rule.clues().clone(), Some(rule));
        let asked = Asked { pattern, length, all_cells, looping, ends: [None; 2], clues }.under(self);
        let (rows, cols) = (board.rows(), board.cols());
        let misplaced = |error| format!("{MISPLACED} {rows}×{cols} board, {error}");
        asked.clues.check_on(&board).map_err(misplaced)?;
        if asked.ends != [None; 2] {
            let end = |given: Option<End>, own| given.map_or(Ok(own), |end| end.on(rows, cols));
            let (start, target) =
                (end(asked.ends[0], board.fixed_start()), end(asked.ends[1], board.fixed_target()));
            board = start.and_then(|start| board.with_ends(start, target?)).map_err(misplaced)?;
        }
        let rule = asked.rule(&ReadOptions { revisit_start, ..ReadOptions::default() })?.on(&board);
        Ok(Case { board, rule, name, tags, format, unit: self.unit })
    }
}
