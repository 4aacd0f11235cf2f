//! Searches, recorded for the replay.

use exactpath::{Config, Replay, Technique};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::read::case_of;
use crate::work::limits;

const MOST_EVENTS: u64 = 20_000;

fn search(config: &str) -> Result<Config, String> {
    match config.parse::<Config>().map_err(|error| error.to_string())? {
        auto if auto == Config::default() => Err("`auto` is not one search".into()),
        config => Ok(config),
    }
}

/// The `Techniques` of a configuration, under its shortest name.
#[wasm_bindgen]
pub fn techniques(config: &str) -> Result<String, String> {
    let config = search(config)?;
    let row = |one: Technique| json!({ "name": one.to_string(), "sentence": one.sentence(), "isOn": config.uses(one) });
    Ok(json!({ "name": config.to_string(), "all": Value::from_iter(Technique::all().map(row)) }).to_string())
}

/// The data of `mountReplay`.
#[wasm_bindgen]
pub fn record(question: &str, left: &str, right: &str) -> Result<String, String> {
    let (case, configs) = (case_of(question)?, [search(left)?, search(right)?]);
    let title = case.name.clone().unwrap_or_else(|| format!("{}×{}", case.board.rows(), case.board.cols()));
    Ok(json!(Replay::new(title, &case, &configs, limits(), MOST_EVENTS)?).to_string())
}
