//! The configurations that show what each technique is worth.

use crate::engine::{Config, Technique, Techniques};

/// `textbook` with `technique` and the one that it feeds. `None` if `textbook` has it already.
pub fn added(technique: Technique) -> Option<Config> {
    let fed = match technique {
        Technique::Deadend | Technique::Blocks => Technique::Color,
        Technique::Region => Technique::Memo,
        _ => technique,
    };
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

/// The presets, each technique added alone to `textbook`, and each left out of `full`.
pub fn default_configs() -> Vec<Config> {
    presets()
        .chain(Technique::ALL.into_iter().filter_map(added))
        .chain(Technique::ALL.map(left_out))
        .collect()
}
