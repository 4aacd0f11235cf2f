//! Sets of techniques, and the configurations that name them.

use std::fmt;
use std::str::FromStr;

use super::technique::{Needs, Role, Set, Technique};
use crate::model::Error;

/// A set of techniques.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Techniques(u32);

/// The techniques whose row in the table passes a test.
macro_rules! those_whose {
    ($row:ident => $test:expr) => {{
        let (mut techniques, mut index) = (Techniques::NONE, 0);
        while index < Technique::ALL.len() {
            let $row = Technique::ALL[index].row();
            techniques.0 |= ($test as u32) << index;
            index += 1;
        }
        techniques
    }};
}

const fn members(set: Set) -> Techniques {
    const fn lists(sets: &[Set], set: Set) -> bool {
        matches!(sets, [first, rest @ ..] if *first as u8 == set as u8 || lists(rest, set))
    }
    those_whose!(row => lists(row.sets, set))
}

impl Techniques {
    pub const NONE: Techniques = Techniques(0);
    pub const TEXTBOOK: Techniques = members(Set::Textbook);
    pub const CLASSIC: Techniques = members(Set::Classic);
    pub const FULL: Techniques = members(Set::Full);
    pub const LIGHT: Techniques = members(Set::Light);
    pub const BARE: Techniques = members(Set::Bare);
    pub(super) const NARROWING: Techniques = those_whose!(row => matches!(row.role, Role::Narrows));
    pub const PRESETS: [(&'static str, Techniques); 4] = [
        ("none", Techniques::NONE),
        ("textbook", Techniques::TEXTBOOK),
        ("classic", Techniques::CLASSIC),
        ("full", Techniques::FULL),
    ];

    /// The set as a number, which can be a const parameter.
    pub(super) const fn bits(self) -> u32 {
        self.0
    }

    pub(super) const fn from_bits(bits: u32) -> Techniques {
        Techniques(bits)
    }

    pub(super) const fn needing(needs: Needs) -> Techniques {
        those_whose!(row => row.needs as u8 == needs as u8)
    }

    #[inline]
    pub const fn meets(self, other: Techniques) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub const fn has(self, technique: Technique) -> bool {
        self.0 >> technique as u32 & 1 == 1
    }

    pub const fn with(self, technique: Technique) -> Techniques {
        Techniques(self.0 | 1 << technique as u32)
    }

    pub const fn without(self, technique: Technique) -> Techniques {
        Techniques(self.0 & !(1 << technique as u32))
    }

    pub const fn minus(self, other: Techniques) -> Techniques {
        Techniques(self.0 & !other.0)
    }

    pub const fn within(self, other: Techniques) -> Techniques {
        Techniques(self.0 & other.0)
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
    /// Whether it runs the search alone, and with `technique`.
    pub fn uses(self, technique: Technique) -> bool {
        self.0.is_some_and(|techniques| techniques.has(technique))
    }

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
