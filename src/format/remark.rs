//! What a reader has to say, with its remedy as data, so that each front end can word it in its
//! own terms.

use std::fmt;

use super::Format;

/// Something that a reader can be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// This format.
    Format(Format),
    /// This stride pattern.
    Pattern(&'static [u32]),
    /// A length for every case.
    Length,
    /// A start for every board.
    Start,
    /// A target for every board.
    Target,
    /// An [`Alphabet`](super::Alphabet) such as this one.
    Symbols(&'static str),
    /// What the [`Numbers`](super::Numbers) on a board mean.
    Numbers,
    /// The folder that holds the files which the input names.
    Folder,
}

/// Names the field of [`ReadOptions`](super::ReadOptions).
impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Setting::Format(format) => write!(f, "`ReadOptions::format` = Format::{format:?}"),
            Setting::Pattern(strides) => write!(f, "`ReadOptions::pattern` = Rule::pattern(&{strides:?})"),
            Setting::Length => f.write_str("`ReadOptions::length`"),
            Setting::Start => f.write_str("`ReadOptions::start_at`"),
            Setting::Target => f.write_str("`ReadOptions::target_at`"),
            Setting::Symbols(example) => write!(f, "`ReadOptions::symbols` = {example:?}"),
            Setting::Numbers => f.write_str("`ReadOptions::numbers`"),
            Setting::Folder => f.write_str("`ReadOptions::folder`"),
        }
    }
}

/// The text of an error or a notice, and the settings that may help. It prints them as fields of
/// [`ReadOptions`](super::ReadOptions).
///
/// ```
/// use exactpath::{ReadOptions, Reader, Setting};
///
/// let error = Reader::new(&b"..D"[..], ReadOptions::default()).next().unwrap().unwrap_err();
/// assert!(error.remark().settings().eq([Setting::Start]));
/// assert!(error.message().ends_with("use `ReadOptions::start_at`"));
/// assert!(error.remark().worded(|_| "start=".into()).ends_with("use start="));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    cause: String,
    /// Each setting, after the words that say what it is for.
    remedies: Vec<(&'static str, Setting)>,
}

impl Remark {
    /// The settings that may help.
    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        self.remedies.iter().map(|&(_, setting)| setting)
    }

    /// The whole text, with each setting as `name` writes it.
    pub fn worded(&self, name: impl Fn(Setting) -> String) -> String {
        let remedy = |&(purpose, setting): &(&str, Setting)| format!("; {purpose}, use {}", name(setting));
        self.cause.clone() + &self.remedies.iter().map(remedy).collect::<String>()
    }

    pub(super) fn with_remedy(mut self, purpose: &'static str, setting: Setting) -> Remark {
        self.remedies.push((purpose, setting));
        self
    }

    pub(super) fn after(mut self, place: &str) -> Remark {
        self.cause.insert_str(0, place);
        self
    }

    pub(super) fn with_hint(mut self, hint: &str) -> Remark {
        self.cause = format!("{}; {hint}", self.cause);
        self
    }
}

impl From<String> for Remark {
    fn from(cause: String) -> Remark {
        Remark { cause, remedies: Vec::new() }
    }
}

impl From<&str> for Remark {
    fn from(cause: &str) -> Remark {
        cause.to_owned().into()
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(|setting| setting.to_string()))
    }
}
