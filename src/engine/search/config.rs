//! The search's techniques, and the configurations that name sets of them.

use std::fmt;
use std::str::FromStr;

use crate::model::{Error, Reason};

/// One way in which the depth-first search saves work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Technique {
    /// The length left must match the Manhattan distance in parity.
    Parity,
    /// There must be as many free cells as the length left.
    Cells,
    /// The Manhattan distance must fit in the length left.
    Manhattan,
    /// The distance round the walls must fit in the length left.
    Distance,
    /// Failed states are remembered.
    Memo,
    /// A flood over the free cells must join position and target.
    Reach,
    /// Enough usable cells of both checkerboard colors must be left.
    Color,
    /// Dead ends are not usable.
    Deadend,
    /// Only the blocks between position and target are usable.
    Blocks,
    /// The memo is keyed by the usable cells.
    Region,
    /// The most promising move is tried first.
    Order,
}

impl Technique {
    pub(crate) const ALL: [Technique; 11] = {
        use Technique::*;
        [Parity, Cells, Manhattan, Distance, Memo, Reach, Color, Deadend, Blocks, Region, Order]
    };

    /// Those that cut nodes themselves. `region` and `order` only help the others to.
    pub(crate) const CUTTING: &[Technique] = Technique::ALL.split_at(9).0;

    pub(crate) fn name(self) -> &'static str {
        [
            "parity",
            "cells",
            "manhattan",
            "distance",
            "memo",
            "reach",
            "color",
            "deadend",
            "blocks",
            "region",
            "order",
        ][self as usize]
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
        match technique {
            Technique::Parity => Reason::Parity,
            Technique::Cells => Reason::Cells,
            Technique::Manhattan => Reason::Manhattan,
            Technique::Distance => Reason::Distance,
            Technique::Reach => Reason::Reach,
            Technique::Color => Reason::Color,
            Technique::Deadend => Reason::Deadend,
            Technique::Blocks => Reason::Blocks,
            Technique::Memo | Technique::Region | Technique::Order => Reason::Exhausted,
        }
    }
}

/// A set of techniques.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Techniques(u16);

impl Techniques {
    pub const NONE: Techniques = Techniques(0);
    pub const TEXTBOOK: Techniques =
        Techniques::NONE.with(Technique::Parity).with(Technique::Cells).with(Technique::Manhattan);
    pub const CLASSIC: Techniques = Techniques::TEXTBOOK.with(Technique::Distance).with(Technique::Memo);
    pub const FULL: Techniques = Techniques((1 << Technique::ALL.len()) - 1);
    /// The set that `auto` searches with: `blocks` costs more than it saves in a short search, and
    /// `distance` covers `manhattan`.
    pub const LIGHT: Techniques = Techniques::FULL.without(Technique::Blocks).without(Technique::Manhattan);
    /// For a search of a few dozen nodes, which would not repay a table or a move order.
    pub const BARE: Techniques = Techniques::TEXTBOOK
        .with(Technique::Reach)
        .with(Technique::Color)
        .with(Technique::Deadend)
        .without(Technique::Cells);
    pub const PRESETS: [(&'static str, Techniques); 4] = [
        ("none", Techniques::NONE),
        ("textbook", Techniques::TEXTBOOK),
        ("classic", Techniques::CLASSIC),
        ("full", Techniques::FULL),
    ];

    #[inline]
    pub const fn has(self, technique: Technique) -> bool {
        self.0 >> technique as u16 & 1 == 1
    }

    pub const fn with(self, technique: Technique) -> Techniques {
        Techniques(self.0 | 1 << technique as u16)
    }

    pub const fn without(self, technique: Technique) -> Techniques {
        Techniques(self.0 & !(1 << technique as u16))
    }

    pub const fn minus(self, other: Techniques) -> Techniques {
        Techniques(self.0 & !other.0)
    }

    pub const fn union(self, other: Techniques) -> Techniques {
        Techniques(self.0 | other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Technique> {
        Technique::ALL.into_iter().filter(move |&technique| self.has(technique))
    }
}

/// Which algorithms a solver uses.
///
/// The default, `auto`, uses whatever is fastest. Any other runs the depth-first search alone: a
/// preset (`none`, `textbook`, `classic` or `full`), then any `+technique` or `-technique`.
///
/// ```
/// let config: exactpath::Config = "full-blocks".parse()?;
/// assert_eq!(config.to_string(), "full-blocks");
/// # Ok::<(), exactpath::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Config(Option<Techniques>);

impl Config {
    /// The search alone.
    pub(crate) const fn search(techniques: Techniques) -> Config {
        Config(Some(techniques))
    }

    /// The search's techniques, or `None` for `auto`.
    #[inline]
    pub(crate) fn techniques(self) -> Option<Techniques> {
        self.0
    }
}

impl FromStr for Config {
    type Err = Error;

    fn from_str(text: &str) -> Result<Config, Error> {
        let text = text.to_ascii_lowercase();
        let mut names = text.split(['+', '-']).map(str::trim);
        let preset = names.next().unwrap_or_default();
        if preset == "auto" {
            return match names.next() {
                None => Ok(Config(None)),
                Some(_) => Err(Error::Config(
                    "`auto` picks its own techniques: start from a preset, as in `full-blocks`".into(),
                )),
            };
        }
        let (_, mut techniques) =
            *Techniques::PRESETS.iter().find(|(name, _)| *name == preset).ok_or_else(|| {
                Error::Config(format!(
                    "unknown preset `{preset}`: expected auto, none, textbook, classic or full"
                ))
            })?;
        for (sign, name) in text.matches(['+', '-']).zip(names) {
            let technique =
                Technique::ALL.into_iter().find(|known| known.name() == name).ok_or_else(|| {
                    let known = Technique::ALL.map(Technique::name).join(", ");
                    Error::Config(format!("unknown technique `{name}`: expected one of {known}"))
                })?;
            techniques = if sign == "+" { techniques.with(technique) } else { techniques.without(technique) };
        }
        Ok(Config(Some(techniques)))
    }
}

impl fmt::Display for Config {
    /// Writes the nearest preset and the differences from it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(techniques) = self.0 else { return f.write_str("auto") };
        let differences = |(_, preset): &(&str, Techniques)| (preset.0 ^ techniques.0).count_ones();
        // Of two as near, the one that needs only additions reads better, and it comes first.
        let (name, preset) = Techniques::PRESETS.into_iter().min_by_key(differences).ok_or(fmt::Error)?;
        f.write_str(name)?;
        techniques.minus(preset).iter().try_for_each(|technique| write!(f, "+{technique}"))?;
        preset.minus(techniques).iter().try_for_each(|technique| write!(f, "-{technique}"))
    }
}
