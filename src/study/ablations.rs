//! The configurations that show what each technique is worth.

use crate::engine::{Config, Technique, Techniques};

/// The technique through which `technique` does its work, if not by itself.
fn fed_by(technique: Technique) -> Option<Technique> {
    match technique {
        Technique::Deadend | Technique::Blocks => Some(Technique::Color),
        Technique::Region => Some(Technique::Memo),
        _ => None,
    }
}

pub fn feeders(fed: Technique) -> impl Iterator<Item = Technique> {
    Technique::ALL.into_iter().filter(move |&technique| fed_by(technique) == Some(fed))
}

/// `textbook` with `technique` and the one that it feeds. `None` if `textbook` has it already.
pub fn added(technique: Technique) -> Option<Config> {
    let fed = fed_by(technique).unwrap_or(technique);
    (!Techniques::TEXTBOOK.has(technique))
        .then(|| Config::search(Techniques::TEXTBOOK.with(fed).with(technique)))
}

pub fn left_out(technique: Technique) -> Config {
    Config::search(Techniques::FULL.without(technique))
}

pub const TEXTBOOK: Config = Config::search(Techniques::TEXTBOOK);
pub const FULL: Config = Config::search(Techniques::FULL);

pub fn presets() -> impl Iterator<Item = Config> {
    Techniques::PRESETS.into_iter().map(|(_, techniques)| Config::search(techniques))
}

pub fn presets_with_memo() -> Vec<Config> {
    presets().filter(|preset| preset.techniques().is_some_and(|all| all.has(Technique::Memo))).collect()
}

/// The presets, each technique added alone to `textbook`, and each left out of `full`.
pub fn default_configs() -> Vec<Config> {
    presets()
        .chain(Technique::ALL.into_iter().filter_map(added))
        .chain(Technique::ALL.map(left_out))
        .collect()
}
