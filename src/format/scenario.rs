//! The `.scen` files of the Moving AI benchmarks: one case a line, on a map in another file.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::alphabet::Legend;
use super::asked::Asked;
use super::detect::{Detector, Family};
use super::map::MapParser;
use super::parsed::Parsed;
use super::terrain::Terrain;
use super::{End, Format, InputError, Line, ReadOptions, Remark, Setting, Source};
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
        ScenarioParser { legend: Legend::new(Format::Map, options), map: None }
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
    pub fn feed(&mut self, line: &Line, out: &mut Parsed) -> Result<(), InputError> {
        if ScenarioParser::is_version(line) {
            return Ok(());
        }
        // A map's name may have spaces, and any other character, in it.
        let line = &line.as_written();
        let ((name_at, name), [width, height, x, y, target_x, target_y]) = fields(line)?;
        let number = |(at, word): (usize, &str)| word.parse::<usize>().map_err(|_| line.error(at, LAYOUT));
        let (rows, cols) = (number(height)?, number(width)?);
        let [start, target] =
            [Cell::new(number(y)?, number(x)?), Cell::new(number(target_y)?, number(target_x)?)];
        let (_, map) = match self.map.take().filter(|(known, _)| known == name) {
            Some(known) => self.map.insert(known),
            None => self.map.insert((
                name.into(),
                load(name, &out.options).map_err(|remark| line.error(name_at, remark))?,
            )),
        };
        if (map.rows, map.cols) != (rows, cols) {
            let message =
                format!("the map is {} wide and {} high, not {cols} and {rows}", map.cols, map.rows);
            return Err(line.error(width.0, message));
        }
        let mut terrain = map.clone();
        let mut asked = Asked::default();
        if out.options.ends() != [None; 2] || out.options.looping {
            terrain.endpoints = [Some(start), Some(target)];
        } else if terrain.set_any_ends(start, target) {
            asked.ends[1] = terrain.endpoints[1].is_none().then_some(End::Any);
            let fault = if start == target { "starts at its goal" } else { "has an end on a wall" };
            let notice =
                format!("line {} {fault}: every such case is a no, and its start is walled in", line.number);
            out.notice(fault, notice);
        }
        out.push(terrain.into_case(&line.place(x.0), Format::Map, asked, &self.legend, &out.options)?);
        Ok(())
    }
}

/// A field, and its offset.
type Field<'a> = (usize, &'a str);

/// The map's name, and the six numbers after it.
fn fields(line: &Line) -> Result<(Field<'_>, [Field<'_>; 6]), InputError> {
    let words: Vec<Field> = line.words(0).take(64).collect();
    let [_, (name_at, _), .., width, height, x, y, target_x, target_y, _] = words[..] else {
        return Err(line.error(line.indent(), LAYOUT));
    };
    Ok(((name_at, line.text()[name_at..width.0].trim_end()), [width, height, x, y, target_x, target_y]))
}

/// A map is looked for at its path from the scenario's folder, and then beside the scenario.
fn places(name: &str, folder: &Path) -> Vec<PathBuf> {
    let name = name.replace('\\', "/");
    let mut paths = vec![folder.join(&name), folder.join(Path::new(&name).file_name().unwrap_or_default())];
    paths.dedup();
    paths
}

/// Reads as far as the line that tells the family.
fn family(source: &mut Source<impl Read>) -> Option<(Family, Line)> {
    let mut detector = Detector::new(&ReadOptions::default());
    std::iter::from_fn(|| source.next_filled_line().ok()?)
        .find_map(|line| Some((detector.feed(&line)?, line)))
}

pub(crate) fn is_map(input: impl Read) -> bool {
    matches!(family(&mut Source::new(input)), Some((Family::Map, _)))
}

/// The map files that `input` draws on, if it is a scenario. Its faults are for a reader to report.
pub(crate) fn maps_of(input: impl Read, folder: &Path) -> Vec<PathBuf> {
    let mut source = Source::new(input);
    let Some((Family::Scenario, first)) = family(&mut source) else { return Vec::new() };
    let lines = [first].into_iter().chain(std::iter::from_fn(|| source.next_filled_line().ok()?));
    let names =
        lines.filter_map(|line| fields(&line.as_written()).ok().map(|((_, name), _)| name.to_owned()));
    let mut seen = HashSet::new();
    names
        .filter(|name| seen.insert(name.clone()))
        .filter_map(|name| places(&name, folder).into_iter().find(|path| path.is_file()))
        .collect()
}

fn load(name: &str, options: &ReadOptions) -> Result<Terrain, Remark> {
    let Some(folder) = &options.folder else {
        return Err(Remark::from("this case is on a map in another file")
            .with_remedy("to say where that is", Setting::Folder));
    };
    let paths = places(name, folder);
    let Some(path) = paths.iter().find(|path| path.is_file()) else {
        let tried: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
        return Err(
            format!("cannot find the map at {}: put it beside the scenario", tried.join(" or ")).into()
        );
    };
    let file = File::open(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let (mut source, mut parser, mut notes) =
        (Source::new(file), MapParser::new(options), Parsed::new(options.clone()));
    let mut first_map = || {
        let mut has_begun = false;
        while let Some(line) = source.next_filled_line()? {
            has_begun |= MapParser::begins_at(&line);
            if has_begun && let Some((_, terrain)) = parser.terrain(&line, &mut notes)? {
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
