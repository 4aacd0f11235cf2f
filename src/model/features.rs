//! What sets a case apart from single steps between two fixed cells, and what follows from that.
//!
//! Each engine, and each shortcut, names the features that it honors, and is kept from all others.
//! So a new feature starts out with none of them.

use super::{Board, Clues, Extent, Rule, RuleParts};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features(u16);

impl Features {
    pub const NONE: Features = Features(0);
    pub const PATTERN: Features = Features(1);
    pub const REVISIT: Features = Features(1 << 1);
    pub const FREE_END: Features = Features(1 << 2);
    pub const LOOP: Features = Features(1 << 3);
    /// All cells, where no length says so.
    pub const ALL_CELLS: Features = Features(1 << 4);
    pub const FENCES: Features = Features(1 << 5);
    pub const ONE_WAY: Features = Features(1 << 6);
    pub const VIA: Features = Features(1 << 7);
    pub const ORDER: Features = Features(1 << 8);
    pub const AT: Features = Features(1 << 9);

    /// The clues on where a path may step, which hold for each stretch of it alone.
    pub const SIDES: Features = Features::FENCES.and(Features::ONE_WAY);
    pub const CLUES: Features = Features::SIDES.and(Features::VIA).and(Features::ORDER).and(Features::AT);

    #[inline(always)]
    pub fn of(board: &Board, rule: &Rule) -> Features {
        let RuleParts { strides: _, extent, revisit_start, is_loop, clues } = rule.parts();
        Features::PATTERN
            .when(!rule.is_unit())
            .and(Features::REVISIT.when(revisit_start))
            .and(Features::FREE_END.when(!board.has_fixed_ends()))
            .and(Features::LOOP.when(is_loop))
            .and(Features::ALL_CELLS.when(extent == Extent::AllCells))
            .and(if rule.has_clues() { Features::of_clues(clues) } else { Features::NONE })
    }

    #[cold]
    fn of_clues(Clues { fences, one_way, via, in_order, at }: &Clues) -> Features {
        Features::FENCES
            .when(!fences.is_empty())
            .and(Features::ONE_WAY.when(!one_way.is_empty()))
            .and(Features::VIA.when(!via.is_empty()))
            .and(Features::ORDER.when(*in_order && via.len() > 1))
            .and(Features::AT.when(!at.is_empty()))
    }

    pub const fn and(self, other: Features) -> Features {
        Features(self.0 | other.0)
    }

    const fn when(self, holds: bool) -> Features {
        if holds { self } else { Features::NONE }
    }

    pub fn are_within(self, honored: Features) -> bool {
        self.0 & !honored.0 == 0
    }

    pub fn meet(self, other: Features) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether a path, cut short at a free end after any round of its pattern, is a path but for its
    /// length. It may not stop on a start that it revisits, though.
    pub fn can_be_cut_short(self) -> bool {
        use Features as F;
        self.meet(F::FREE_END) && self.are_within(F::FREE_END.and(F::PATTERN).and(F::REVISIT).and(F::SIDES))
    }

    /// Whether a path with a step in place of out, along and back is a path but for its length.
    pub fn can_lose_detours(self) -> bool {
        self.are_within(Features::FREE_END.and(Features::LOOP).and(Features::REVISIT))
    }

    /// Whether a path of strides with a common factor is no more than a path on a smaller board. A
    /// waypoint could lie between two cells of that.
    pub fn can_be_scaled(self) -> bool {
        self.are_within(Features::PATTERN.and(Features::REVISIT).and(Features::SIDES))
    }

    /// Whether a path can be told by its edges alone, as the sweeps tell it.
    pub fn can_be_swept(self) -> bool {
        self.are_within(Features::FENCES.and(Features::VIA))
    }

    /// The same for the sweep that counts over all ends at once.
    pub fn can_be_swept_freely(self) -> bool {
        self.are_within(Features::FENCES.and(Features::VIA).and(Features::FREE_END).and(Features::LOOP))
    }

    /// Whether every walk over the links of a field that reuses no cell is a path but for its length.
    pub fn take_any_route(self) -> bool {
        self.are_within(Features::FENCES)
    }
}
