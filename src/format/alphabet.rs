//! Which character stands for which kind of cell.

use std::fmt;
use std::str::FromStr;

use super::line::tidy;
use crate::model::{Error, Role, Symbols};

/// Symbols of the user's choice, parsed from text such as `start=1,target=2,wall=#,open=0`.
///
/// A role may take several characters. A role that is not named keeps the format's symbols.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Alphabet([String; 4]);

impl Alphabet {
    fn of(&self, role: Role) -> &str {
        &self.0[role as usize]
    }

    fn role(&self, symbol: char) -> Option<Role> {
        Role::ALL.into_iter().find(|&role| self.of(role).contains(symbol))
    }

    pub(super) fn has_digits(&self) -> bool {
        self.0.iter().any(|symbols| symbols.contains(|symbol: char| symbol.is_ascii_digit()))
    }
}

impl FromStr for Alphabet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Alphabet, Error> {
        let fail = |message: String| Err(Error::Symbols(message));
        let mut alphabet = Alphabet::default();
        for part in tidy(text).split(',') {
            let (name, symbols) = part.split_once('=').unwrap_or((part, ""));
            let Some(role) = Role::ALL.into_iter().find(|role| role.name().eq_ignore_ascii_case(name.trim()))
            else {
                return fail(format!("unknown role `{name}`: write it as start=1,target=2,wall=#,open=0"));
            };
            if symbols.trim().is_empty() {
                return fail(format!(
                    "`{}` needs a symbol; spaces and commas cannot be symbols",
                    role.name()
                ));
            }
            for symbol in symbols.chars().filter(|&symbol| symbol != ' ') {
                if let Some(other) = alphabet.role(symbol).filter(|&other| other != role) {
                    return fail(format!("`{symbol}` cannot be both {} and {}", other.name(), role.name()));
                }
                alphabet.0[role as usize].push(symbol);
            }
        }
        Ok(alphabet)
    }
}

impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = Role::ALL.into_iter().filter(|&role| !self.of(role).is_empty());
        f.write_str(
            &named.map(|role| format!("{}={}", role.name(), self.of(role))).collect::<Vec<_>>().join(","),
        )
    }
}

/// A format's symbols with the user's on top, ready for look-up.
#[derive(Clone, Debug)]
pub(super) struct Legend {
    ascii: [Option<Role>; 128],
    alphabet: Alphabet,
}

impl Legend {
    pub fn new(symbols: Symbols, custom: Option<&Alphabet>) -> Legend {
        let mut alphabet = custom.cloned().unwrap_or_default();
        for role in Role::ALL {
            if alphabet.of(role).is_empty() {
                let is_free = |symbol: &char| alphabet.role(*symbol).is_none();
                alphabet.0[role as usize] = symbols.of(role).chars().filter(is_free).collect();
            }
        }
        let ascii = std::array::from_fn(|byte| {
            let symbol = char::from(byte as u8);
            [symbol, symbol.to_ascii_uppercase(), symbol.to_ascii_lowercase()]
                .into_iter()
                .find_map(|form| alphabet.role(form))
        });
        Legend { ascii, alphabet }
    }

    #[inline]
    pub fn role(&self, symbol: char) -> Option<Role> {
        match self.ascii.get(symbol as usize) {
            Some(&role) => role,
            None => self.alphabet.role(symbol),
        }
    }

    pub fn has_digits(&self) -> bool {
        self.alphabet.has_digits()
    }

    /// The symbols of `role`, as in "`X` or `#`".
    pub fn name(&self, role: Role) -> String {
        self.alphabet.of(role).chars().map(|symbol| format!("`{symbol}`")).collect::<Vec<_>>().join(" or ")
    }

    /// Every role with its symbols, for a message.
    pub fn describe(&self) -> String {
        let named = Role::ALL.into_iter().filter(|&role| !self.alphabet.of(role).is_empty());
        named.map(|role| format!("{} ({})", self.name(role), role.name())).collect::<Vec<_>>().join(", ")
    }
}
