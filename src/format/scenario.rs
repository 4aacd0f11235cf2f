//! The `.scen` files of the Moving AI benchmarks: one case a line, on a map in another file.

use std::fs::File;
use std::path::Path;

use super::alphabet::Legend;
use super::map::MapParser;
use super::parsed::Parsed;
use super::terrain::{Asked, Terrain};
use super::{Format, InputError, Line, ReadOptions, Remark, Setting, Source};
use crate::model::Cell;

const LAYOUT: &str =
    "expected a bucket, a map, its width and height, x and y of the start and of the target, and a distance";

pub(super) struct ScenarioParser {
    legend: Legend,
    /// The map of the line before, under its name.
    map: Option<(String, Terrain)>,
}

impl ScenarioParser {
    pub fn new(options: &ReadOptions) -> ScenarioParser {
        ScenarioParser { legend: Legend::new(Format::Map.symbols(), options.symbols.as_ref()), map: None }
    }

    pub fn is_version(line: &Line) -> bool {
        let words: Vec<&str> = line.text().split_whitespace().take(3).collect();
        matches!(words[..], [word, number] if word.eq_ignore_ascii_case("version") && number.parse::<f64>().is_ok())
    }

    pub fn begins_at(line: &Line, follows_version: bool) -> bool {
        let mut words = line.text().split_whitespace();
        let has_layout = words.next().is_some_and(|bucket| bucket.parse::<u64>().is_ok())
            && words.next().is_some_and(|map| map.contains(char::is_alphabetic))
            && words.take(7).count() == 7;
        [follows_version, has_layout, line.text().contains(".map")].into_iter().filter(|&sign| sign).count()
            >= 2
    }

    /// Reads a line that is not blank.
    pub fn feed(&mut self, line: &Line, options: &ReadOptions, out: &mut Parsed) -> Result<(), InputError> {
        if ScenarioParser::is_version(line) {
            return Ok(());
        }
        // A map's name may have spaces, and any other character, in it.
        let line = &line.as_written();
        let words: Vec<(usize, &str)> = line.words(0).take(64).collect();
        let [_, (name_at, _), .., width, height, x, y, target_x, target_y, _] = words[..] else {
            return Err(line.error(line.indent(), LAYOUT));
        };
        let number = |(at, word): (usize, &str)| word.parse::<usize>().map_err(|_| line.error(at, LAYOUT));
        let (rows, cols) = (number(height)?, number(width)?);
        let endpoints = [Cell::new(number(y)?, number(x)?), Cell::new(number(target_y)?, number(target_x)?)];
        let name = line.text()[name_at..width.0].trim_end();
        let (_, map) = match self.map.take().filter(|(known, _)| known == name) {
            Some(known) => self.map.insert(known),
            None => self
                .map
                .insert((name.into(), load(name, options).map_err(|remark| line.error(name_at, remark))?)),
        };
        if (map.rows, map.cols) != (rows, cols) {
            let message =
                format!("the map is {} wide and {} high, not {cols} and {rows}", map.cols, map.rows);
            return Err(line.error(width.0, message));
        }
        let mut terrain = map.clone();
        terrain.endpoints = endpoints.map(Some);
        out.push(terrain.into_case(
            &line.place(x.0),
            Format::Map,
            Asked::default(),
            &self.legend,
            options,
        )?);
        Ok(())
    }
}

/// Looks for a map at its path from the scenario's folder, and then beside the scenario.
fn load(name: &str, options: &ReadOptions) -> Result<Terrain, Remark> {
    let Some(folder) = &options.folder else {
        return Err(Remark::from("this case is on a map in another file")
            .with_remedy("to say where that is", Setting::Folder));
    };
    let name = name.replace('\\', "/");
    let mut paths = vec![folder.join(&name), folder.join(Path::new(&name).file_name().unwrap_or_default())];
    paths.dedup();
    let Some(path) = paths.iter().find(|path| path.is_file()) else {
        let tried: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
        return Err(
            format!("cannot find the map at {}: put it beside the scenario", tried.join(" or ")).into()
        );
    };
    let file = File::open(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let (mut source, mut parser, mut notes) = (Source::new(file), MapParser::new(options), Parsed::default());
    let mut first_map = || {
        let mut has_begun = false;
        while let Some(line) = source.next_filled_line()? {
            has_begun |= MapParser::begins_at(&line);
            if has_begun && let Some((_, terrain)) = parser.terrain(&line, options, &mut notes)? {
                return Ok(Some(terrain));
            }
        }
        parser.finish(&mut notes).map(|()| None)
    };
    match first_map() {
        Ok(terrain) => terrain.ok_or_else(|| format!("{} holds no map", path.display()).into()),
        Err(error) => Err(error.remark().clone().after(&format!(
            "{}:{}:{}: ",
            path.display(),
            error.line(),
            error.column()
        ))),
    }
}
