//! Which character stands for which kind of cell.

use std::fmt;
use std::str::FromStr;

use super::line::tidy;
use super::{Format, ReadOptions};
use crate::model::{Direction, Error, Role, Symbols};

/// How a space is written in an alphabet.
const SPACE: &str = "space";

/// Symbols of the user's choice, parsed from text such as `start=1,target=2,wall=#,open=0`.
///
/// A role may take several symbols. Each is a character, a negative number, or the word `space`. A
/// role that is not named keeps the format's symbols.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Alphabet([Vec<String>; 4]);

impl Alphabet {
    fn of(&self, role: Role) -> &[String] {
        &self.0[role as usize]
    }

    fn role(&self, symbol: &str) -> Option<Role> {
        Role::ALL.into_iter().find(|&role| self.of(role).iter().any(|known| known == symbol))
    }

    fn named(&self) -> impl Iterator<Item = Role> {
        Role::ALL.into_iter().filter(|&role| !self.of(role).is_empty())
    }
}

/// The negative number at the front of `text`.
fn negative_number(text: &str) -> Option<&str> {
    let digits = text.strip_prefix('-')?.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| &text[..=digits])
}

impl FromStr for Alphabet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Alphabet, Error> {
        let fail = |message: String| Err(Error::Symbols(message));
        let mut alphabet = Alphabet::default();
        for part in tidy(text).split(',') {
            let (name, mut rest) = part.split_once('=').unwrap_or((part, ""));
            let Some(role) = Role::ALL.into_iter().find(|role| role.name().eq_ignore_ascii_case(name.trim()))
            else {
                return fail(format!("unknown role `{name}`: write it as start=1,target=2,wall=#,open=0"));
            };
            if rest.trim().is_empty() {
                return fail(format!(
                    "`{}` needs a symbol; a space is written `space`, and a comma cannot be one",
                    role.name()
                ));
            }
            while let Some(first) = rest.trim_start().chars().next() {
                rest = rest.trim_start();
                let is_space = rest.get(..SPACE.len()).is_some_and(|word| word.eq_ignore_ascii_case(SPACE));
                let symbol =
                    if is_space { SPACE } else { negative_number(rest).unwrap_or(&rest[..first.len_utf8()]) };
                if let Some(other) = alphabet.role(symbol).filter(|&other| other != role) {
                    return fail(format!("`{symbol}` cannot be both {} and {}", other.name(), role.name()));
                }
                alphabet.0[role as usize].push(symbol.into());
                rest = &rest[symbol.len()..];
            }
        }
        match alphabet.role(SPACE) {
            Some(Role::Start | Role::Target) => fail("only `open` or `wall` can be a space".into()),
            _ => Ok(alphabet),
        }
    }
}

impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let roles: Vec<_> =
            self.named().map(|role| format!("{}={}", role.name(), self.of(role).concat())).collect();
        f.write_str(&roles.join(","))
    }
}

/// What an open cell says beside that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Note {
    Arrow(Direction),
    Fence(Direction),
    Number(u64),
    /// Among numbers, a field with nothing in it.
    Empty,
}

/// A format's symbols with the user's on top, ready for look-up.
#[derive(Clone, Debug)]
pub(super) struct Legend {
    bytes: [Option<Role>; 256],
    alphabet: Alphabet,
    space: Option<Role>,
    has_digits: bool,
    has_two_floors: bool,
    has_arrows: bool,
    has_numbers: bool,
}

impl Legend {
    pub fn new(format: Format, options: &ReadOptions) -> Legend {
        let (has_arrows, has_numbers) = (format != Format::Map, options.numbers.is_some());
        let symbols = if has_numbers { Symbols::NUMBERS } else { format.symbols() };
        let mut alphabet = options.symbols.clone().unwrap_or_default();
        let has_two_floors = symbols.of(Role::Open) == ".*"
            && !alphabet.named().any(|role| matches!(role, Role::Wall | Role::Open));
        for role in Role::ALL {
            // A space joins the format's first symbol. Boards with spaces have `*` for their walls.
            let kept = match alphabet.of(role) {
                [] => usize::MAX,
                [only] if only == SPACE && role == Role::Open => 1,
                _ => 0,
            };
            let free = symbols
                .of(role)
                .chars()
                .take(kept)
                .map(String::from)
                .filter(|symbol| alphabet.role(symbol).is_none());
            let free: Vec<String> = free.collect();
            alphabet.0[role as usize].extend(free);
        }
        let mut bytes = [None; 256];
        // A symbol as it was named goes before the other letter case of another.
        for form in [u8::to_ascii_uppercase, u8::to_ascii_lowercase, u8::clone] {
            for role in Role::ALL {
                for symbol in alphabet.of(role).iter().filter(|symbol| symbol.len() == 1) {
                    bytes[usize::from(form(&symbol.as_bytes()[0]))] = Some(role);
                }
            }
        }
        for &byte in b"._-0123456789".iter().filter(|_| has_numbers) {
            bytes[usize::from(byte)].get_or_insert(Role::Open);
        }
        let has_digits = has_numbers
            || alphabet.0.iter().flatten().any(|symbol| symbol.ends_with(|last: char| last.is_ascii_digit()));
        Legend {
            bytes,
            space: alphabet.role(SPACE),
            alphabet,
            has_digits,
            has_two_floors,
            has_arrows,
            has_numbers,
        }
    }

    /// The role of a byte that is a symbol on its own.
    #[inline]
    pub fn ascii_role(&self, byte: u8) -> Option<Role> {
        self.bytes[usize::from(byte)]
    }

    #[inline]
    pub fn role(&self, symbol: char) -> Option<Role> {
        match symbol.is_ascii() {
            true => self.ascii_role(symbol as u8),
            false => self.alphabet.role(symbol.encode_utf8(&mut [0; 4])),
        }
    }

    /// The direction of an arrow that has not been named as another symbol.
    pub fn arrow(&self, symbol: char) -> Option<Direction> {
        let index = "^v<>".find(symbol).filter(|_| self.has_arrows && self.role(symbol).is_none())?;
        Some([Direction::Up, Direction::Down, Direction::Left, Direction::Right][index])
    }

    /// What `text` says as one cell: a symbol, or a word that programs write for one, such as `-1`,
    /// `255`, `1.0` or `True`.
    pub fn cell(&self, text: &str) -> Option<(Role, Option<Note>)> {
        let first = text.chars().next()?;
        if text.len() == first.len_utf8() && !(self.has_numbers && first.is_ascii_digit()) {
            let arrow = || Some((Role::Open, Some(Note::Arrow(self.arrow(first)?))));
            return self.role(first).map(|role| (role, None)).or_else(arrow);
        } else if !self.has_digits {
            return None;
        }
        let number = match text {
            _ if text.eq_ignore_ascii_case("true") => "1".into(),
            _ if text.eq_ignore_ascii_case("false") => "0".into(),
            _ if text.contains(['.', '+']) && !text.starts_with(['.', '+']) => {
                (text.parse::<f64>().ok().filter(|float| float.fract() == 0.0)? as i64).to_string()
            }
            _ => text.into(),
        };
        let is_spelled =
            |role: &Role| self.alphabet.of(*role).iter().flat_map(|symbol| symbol.bytes()).eq(number.bytes());
        let is_number = number.ends_with(|last: char| last.is_ascii_digit());
        let named = self.alphabet.role(&number).or_else(|| self.alphabet.named().find(is_spelled));
        match (named.filter(|_| is_number), number.parse::<u64>()) {
            (Some(role), _) => Some((role, None)),
            _ if !self.has_numbers => None,
            (_, Ok(number)) => Some((Role::Open, (number > 0).then_some(Note::Number(number)))),
            _ if ["null", "none", "nan"].iter().any(|word| word.eq_ignore_ascii_case(text)) => {
                Some((Role::Open, None))
            }
            // As wide as the numbers beside it: `__` or `XX`.
            _ => Some((
                self.role(first).filter(|_| !is_number && text.chars().all(|next| next == first))?,
                None,
            )),
        }
    }

    /// The bytes of a negative number at the front of `text`. Digits after it are the next cells.
    pub fn negative_at(&self, text: &str) -> Option<usize> {
        let longest = negative_number(text)?.len().min(20);
        (2..=longest).rev().find(|&bytes| self.alphabet.role(&text[..bytes]).is_some())
    }

    /// The role of a space or an empty cell, if it was named.
    pub fn space(&self) -> Option<Role> {
        self.space
    }

    pub fn has_digits(&self) -> bool {
        self.has_digits
    }

    /// Whether numbers are clues.
    pub fn has_numbers(&self) -> bool {
        self.has_numbers
    }

    /// Whether `.` and `*` are both floor only because nobody has said otherwise.
    pub fn has_two_floors(&self) -> bool {
        self.has_two_floors
    }

    /// The symbols of `role`, as in "`X` or `#`".
    pub fn name(&self, role: Role) -> String {
        self.alphabet.of(role).iter().map(|symbol| format!("`{symbol}`")).collect::<Vec<_>>().join(" or ")
    }

    /// Every role with its symbols, for a message.
    pub fn describe(&self) -> String {
        self.alphabet
            .named()
            .map(|role| format!("{} ({})", self.name(role), role.name()))
            .chain(self.has_numbers.then(|| "a number".into()))
            .collect::<Vec<_>>()
            .join(", ")
    }
}
