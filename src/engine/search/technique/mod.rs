//! One technique a file, and one row of the table below. Each file opens with what it cuts, and why
//! that loses no path.
//!
//! Under every pattern a path is a simple path of single steps, so what is true of those holds. The
//! one exception is the root of a path that may step on its start again.

pub mod blocks;
mod cells;
mod color;
pub mod deadend;
mod distance;
mod manhattan;
mod memo;
pub mod order;
mod parity;
pub mod reach;
mod region;

use std::fmt;

use super::sets::SearchSet;
use super::state::{State, Tip};
use crate::budget::Stop;
use crate::model::Reason;

/// What a technique does with a node. They are tried in the order of the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Tests it for what no move changes, so only until one node passes at the length sought.
    Screens,
    /// Tests it before the usable cells are worked out.
    Glances,
    /// Takes cells out of the usable ones.
    Narrows,
    /// Tests the usable cells.
    Counts,
    /// Looks up the usable cells for `memo`, which gets the credit.
    Recalls,
    Orders,
}

/// What a technique needs. Without it, it is off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    /// A length that the path must at least have.
    Length,
    ExactLength,
    Memo,
}

/// The named sets of techniques. The last two are those that `auto` searches with.
#[derive(Clone, Copy)]
pub enum Set {
    Textbook,
    Classic,
    Full,
    /// `blocks` costs more than it saves in a short search, and `distance` covers `manhattan`.
    Light,
    /// For a search of a few dozen nodes, which would not repay a table or a move order.
    Bare,
}

pub struct Row {
    name: &'static str,
    /// Its doc comment: one sentence, which a replay shows as the reason for a cut.
    pub sentence: &'static str,
    pub role: Role,
    pub needs: Needs,
    pub sets: &'static [Set],
    /// The reason for a no, when it cuts the root.
    reason: Reason,
}

macro_rules! techniques {
    ($($(#[doc = $doc:literal])* $variant:ident $name:ident, $role:ident, $needs:ident, $reason:ident, [$($set:ident)*] $(, $test:path)?;)*) => {
        /// One way in which the depth-first search saves work.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Technique {
            $($(#[doc = $doc])* $variant,)*
        }

        impl Technique {
            pub(crate) const ALL: [Technique; [$(Technique::$variant),*].len()] = [$(Technique::$variant),*];

            pub(crate) const fn row(self) -> Row {
                match self {
                    $(Technique::$variant => Row {
                        name: stringify!($name),
                        sentence: concat!($($doc),*).trim_ascii(),
                        role: Role::$role,
                        needs: Needs::$needs,
                        sets: &[$(Set::$set),*],
                        reason: Reason::$reason,
                    },)*
                }
            }
        }

        /// The first technique that is on, has one of `roles`, and cuts the node.
        #[inline(always)]
        pub fn first_cut<C: SearchSet>(state: &mut State<C>, tip: Tip, roles: [Role; 2]) -> Result<Option<Technique>, Stop> {
            $($(if (roles[0] == Role::$role || roles[1] == Role::$role) && state.on.has(Technique::$variant) && $test(state, tip)? {
                return Ok(Some(Technique::$variant));
            })?)*
            Ok(None)
        }
    };
}

// The variant and its name, its role, what it needs, its reason, the sets that it is in, and its test.
techniques! {
    /// The length left must match the Manhattan distance in parity.
    Parity    parity,    Screens, ExactLength, Parity,    [Textbook Classic Full Light Bare], parity::cuts;
    /// There must be as many free cells as the length left.
    Cells     cells,     Screens, Length,      Cells,     [Textbook Classic Full Light],      cells::cuts;
    /// The Manhattan distance must fit in the length left.
    Manhattan manhattan, Glances, ExactLength, Manhattan, [Textbook Classic Full Bare],       manhattan::cuts;
    /// The distance round the walls must fit in the length left.
    Distance  distance,  Glances, Nothing,     Distance,  [Classic Full Light],               distance::cuts;
    /// A position that has failed before, with the same cells left, would fail again.
    Memo      memo,      Glances, Nothing,     Exhausted, [Classic Full Light],               memo::cuts;
    /// A flood over the free cells must join position and target.
    Reach     reach,     Narrows, Nothing,     Reach,     [Full Light Bare],                  reach::cuts;
    /// Enough usable cells of both checkerboard colors must be left.
    Color     color,     Counts,  Length,      Color,     [Full Light Bare],                  color::cuts;
    /// Dead ends are not usable, and enough other cells must be left.
    Deadend   deadend,   Narrows, Nothing,     Deadend,   [Full Light Bare],                  deadend::cuts;
    /// Cells behind a cut cell are not usable, and enough others must be left.
    Blocks    blocks,    Narrows, Nothing,     Blocks,    [Full],                             blocks::cuts;
    /// The memo is keyed by the usable cells.
    Region    region,    Recalls, Memo,        Exhausted, [Full Light],                       region::cuts;
    /// The most promising move is tried first.
    Order     order,     Orders,  Nothing,     Exhausted, [Full Light];
}

impl Technique {
    /// Every one, in the order in which they are tried.
    pub fn all() -> impl Iterator<Item = Technique> {
        Technique::ALL.into_iter()
    }

    /// What it does, in one sentence.
    pub fn sentence(self) -> &'static str {
        self.row().sentence
    }

    /// Those that get the credit for cuts. The others only help, and come last in the table.
    pub(crate) const CUTTING: &[Technique] = {
        let mut count = 0;
        while !matches!(Technique::ALL[count].row().role, Role::Recalls | Role::Orders) {
            count += 1;
        }
        Technique::ALL.split_at(count).0
    };

    /// The technique that gives `reason` when it cuts the root.
    #[inline]
    pub(crate) fn behind(reason: Reason) -> Option<Technique> {
        Technique::ALL
            .into_iter()
            .find(|technique| technique.row().reason == reason && reason != Reason::Exhausted)
    }

    pub(crate) fn name(self) -> &'static str {
        self.row().name
    }
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl From<Technique> for Reason {
    /// The reason when `technique` cuts the root.
    fn from(technique: Technique) -> Reason {
        technique.row().reason
    }
}
