//! The generator's options by name: the one list from which every front end takes its own.

use serde_json::Value;

use super::{amount, lengths, percents, share, size, strides};
use crate::format::Format;
use crate::generate::{BoardKind, Judge, MOST_POINTS, SuiteRequest, Swept};

type Notify<'a> = &'a mut dyn FnMut(&str);
type Setter = fn(&mut SuiteRequest, &str, Notify) -> Result<(), Box<dyn std::error::Error>>;

/// An option of a [`SuiteRequest`], as people write it.
#[non_exhaustive]
pub struct RequestOption {
    /// Its name, as in `yes-share`, and any others.
    pub names: &'static [&'static str],
    /// What stands for its value in a usage line. A switch has none.
    pub value_name: Option<&'static str>,
    /// Its value when it is given bare.
    pub bare: Option<&'static str>,
    /// The heading that it stands under.
    pub heading: &'static str,
    /// What it does.
    pub help: &'static str,
    set: Setter,
}

impl RequestOption {
    /// Gives `request` the value that `text` spells.
    pub fn set(&self, request: &mut SuiteRequest, text: &str, notify: Notify) -> Result<(), String> {
        (self.set)(request, text, notify).map_err(|error| error.to_string())
    }
}

macro_rules! options {
    (@some) => { None };
    (@some $text:literal) => { Some($text) };
    (|$request:ident, $text:ident, $notify:ident| $($heading:literal {
        $($(#[doc = $help:literal])+ $($name:literal)|+ $(<$value:literal>)? $([$bare:literal])? => $set:expr;)+
    })+) => {
        /// Every option, in the order in which to set them: a judge's limits give way to the others.
        #[allow(unused_variables)]
        pub const REQUEST_OPTIONS: &[RequestOption] = &[$($(RequestOption {
            names: &[$($name),+],
            value_name: options!(@some $($value)?),
            bare: options!(@some $($bare)?),
            heading: $heading,
            help: concat!($($help),+).trim_ascii(),
            set: |$request, $text, $notify| {
                $set;
                Ok(())
            },
        }),+),+];
    };
}

// Its help; its names, <its value> and [its value when bare]; and what it sets.
options! { |request, text, notify|
    "Suite" {
        /// Keep to the format and limits of hdu1010 or scau17973; other options may tighten them
        "judge" <"JUDGE"> => *request = named(text, Judge::ALL, Judge::id)?.request();
        /// How many cases [default: 100, or a judge's most]
        "count" <"N"> => request.count = whole(text)?;
        /// The same seed and options give the same bytes [default: 0]
        "seed" <"S"> => request.seed = whole(text)?;
        /// length, stride, grid or jsonl [default: the first that holds the rule]
        "format" <"FORMAT"> => request.format = Some(named(text, FORMATS, Format::name)?);
        /// Put this in the `tags` of every case, which makes the suite JSON Lines; repeat it for more
        "tag" <"NAME=VALUE"> => tag(text).and_then(|(name, value)| Ok(request.add_tag(name, value)?))?;
        /// Nodes for each question about a board; past them the request fails [default: 200M]
        "node-limit" <"N"> => request.node_limit = whole(text)?;
    }
    "Boards" {
        /// Rows x columns, each a number or a range, as in 2-6x2-6 [default: 8x8]
        "size" <"SIZE"> => [request.rows, request.cols] = size(text)?;
        /// scatter (each cell is a wall by chance), rooms (joined by doors) or maze [default: scatter]
        "kind" <"KIND"> => request.kind = kind(text)?;
        /// Scattered walls in percent, as in 20, or a range drawn from for each board, as in 10-30
        /// [default: 0-30, or 0 in rooms, mazes and puzzles]
        "walls" <"PERCENT"> => request.walls = Some(percents(text, notify)?);
        /// The percentage of a maze's inner walls that are opened [default: 10]
        "loops" <"PERCENT"> => request.loops = loops(text)?;
    }
    "Rule" {
        /// The stride pattern [default: 1, or 1,2 in the stride format]
        "strides" <"PATTERN"> => request.strides = Some(strides(text)?.strides().into());
        /// Let a path step on the start once more
        "revisit-start" ["true"] => request.revisit_start = switch(text)?;
        /// The start of every board, from 0,0 at the top left or -1,-1 at the bottom right; or `any` open
        /// cell. A wall there is opened, and sizes with no such cell are left out [default: a random cell]
        "start" <"ROW,COL"> => request.start = Some(text.parse()?);
        /// The target of every board, or `any`
        "target" <"ROW,COL"> => request.target = Some(text.parse()?);
        /// Ask for a path that returns to its first cell, through the start unless that is `any`
        "loop" ["true"] => request.looping = switch(text)?;
        /// random (1 to the open cells); hard (the longest, or one step either side); a length or a range
        /// such as 10-20; a share of the open cells such as 70-100%, or the nearest length of the right
        /// parity; all, for levels whose path uses every open cell; or none [default: random, or none
        /// under a pattern]
        "lengths" | "length" <"HOW"> => request.lengths = Some(lengths(text, notify)?);
        /// What the lengths count: steps, or cells with the start [default: steps]
        "unit" <"UNIT"> => request.unit = text.parse()?;
    }
    "Puzzles" {
        /// Make puzzles with one solution, which need each of their numbers: order (met in rising order, as
        /// in Zip) or steps (each counts the cells so far, as in Numbrix). The grid format gives the numbers
        "puzzle" <"KIND"> => request.puzzle = Some(text.parse()?);
        /// Put up to this many thin walls in each puzzle [default: 0]
        "fences" <"N"> => request.fences = whole(text)?;
        /// Make 200 more puzzles, or fill levels with one path, and keep those that spread most evenly over
        /// `tags.difficulty`, easiest first
        "rising" ["true"] => request.rising = switch(text)?;
    }
    "Choosing" {
        /// Make exactly this share of the answers yes, as in 0.5 or 50%. Where it can, a no is one that
        /// neither parity, counting cells nor the distance settles
        "yes-share" <"SHARE"> => request.yes_share = Some(share(text)?);
        /// No two boards equal under rotation or mirroring; it keeps a fingerprint of each in memory
        "distinct" ["true"] => request.distinct = switch(text)?;
        /// Only cases with exactly one path; where both ends are free, its reverse is no other
        "one-path" ["true"] => request.one_path = switch(text)?;
        /// Draw 1000 more boards for each case, or this many, and keep the one whose only path is longest
        "favor-long" <"DRAWS"> ["1000"] => request.favor_long = whole(text)?;
        /// Hill-climb each case toward many nodes under this configuration. One with no parity prune,
        /// such as textbook-parity, gets lengths of the wrong parity
        "hard-for" | "config" <"C"> => request.hard_for = Some(text.parse()?);
        /// Changes tried on each case in a climb [default: 300]
        "climb-steps" <"N"> => request.climb_steps = whole(text)?;
        /// A climb ends when the case takes this many nodes [default: 1M]
        "climb-nodes" <"N"> => request.climb_nodes = whole(text)?;
    }
}

const FORMATS: [Format; 4] = [Format::Length, Format::Stride, Format::Grid, Format::Jsonl];

fn named<T: Copy, const N: usize>(text: &str, all: [T; N], name: fn(T) -> &'static str) -> Result<T, String> {
    let found = all.into_iter().find(|&one| name(one).eq_ignore_ascii_case(text));
    found.ok_or_else(|| format!("expected one of {}", all.map(name).join(", ")))
}

fn kind(text: &str) -> Result<BoardKind, String> {
    named(text, [BoardKind::Scatter, BoardKind::Rooms, BoardKind::Maze], BoardKind::name)
}

/// Data frames, and `1e6` in Python, give whole numbers as floats.
fn whole(text: &str) -> Result<u64, &'static str> {
    amount(text.strip_suffix(".0").unwrap_or(text))
}

fn loops(text: &str) -> Result<u64, &'static str> {
    let percent = whole(text.trim_end_matches('%')).ok().filter(|&percent| percent <= 100);
    percent.ok_or("expected a percentage from 0 to 100")
}

fn switch(text: &str) -> Result<bool, &'static str> {
    match text {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err("expected True or False"),
    }
}

/// A value is a number or a boolean only if that loses nothing, so `007` and `1.10` stay text.
fn tag(text: &str) -> Result<(&str, Value), Box<dyn std::error::Error>> {
    let pair = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
    let (name, value) = pair.ok_or("expected a name and a value, as in set=training")?;
    let typed = value.parse::<Value>().ok().filter(|typed| typed.is_number() || typed.is_boolean());
    Ok((name.trim(), typed.filter(|typed| *typed.to_string() == *value).unwrap_or_else(|| value.into())))
}

/// The values of one parameter, as in `size=6x6,8x8`, `walls=0:40:5` or `strides=1/1,2`.
pub fn sweep(text: &str, notify: Notify) -> Result<Vec<Swept>, String> {
    const EXPECTED: &str = "expected size, rows, cols, kind, walls, loops, strides or lengths with its values, as in walls=0:40:5";
    let (name, list) = text.split_once('=').ok_or(EXPECTED)?;
    let side = |text: &str| {
        let sides = size(text).ok().filter(|_| !text.contains(['x', 'X', '×']));
        sides.map(|[side, _]| side).ok_or("expected a side from 1 to 4,096, or a range such as 2-6")
    };
    let mut value = |text: &str| -> Result<Swept, String> {
        Ok(match name.trim() {
            "size" => Swept::Size(size(text)?),
            "rows" => Swept::Rows(side(text)?),
            "cols" => Swept::Cols(side(text)?),
            "kind" => Swept::Kind(kind(text)?),
            "walls" => Swept::Walls(percents(text, notify)?),
            "loops" => Swept::Loops(loops(text)?),
            "strides" => Swept::Strides(strides(text)?.strides().into()),
            "lengths" | "length" => Swept::Lengths(lengths(text, notify)?),
            _ => return Err(EXPECTED.into()),
        })
    };
    let items = list.split(if name.trim() == "strides" { '/' } else { ',' });
    let items = items.map(|item| stepped(item.trim())).collect::<Result<Vec<_>, _>>()?;
    items.iter().flatten().map(|item| value(item).map_err(|why| format!("`{item}`: {why}"))).collect()
}

/// The values of `FROM:TO:STEP`, or else `text` itself.
fn stepped(text: &str) -> Result<Vec<String>, String> {
    let number = |part: &str| {
        let (rows, cols) = part.split_once(['x', 'X', '×']).unwrap_or((part, part));
        rows.trim().trim_end_matches('%').parse::<usize>().ok().filter(|_| rows == cols)
    };
    let unit = if text.contains('%') { "%" } else { "" };
    match text.split(':').map(number).collect::<Vec<_>>()[..] {
        [_] => Ok(vec![text.into()]),
        [Some(from), Some(to), Some(step @ 1..)] if from <= to => Ok((from..=to)
            .step_by(step)
            .take(MOST_POINTS + 1)
            .map(|value| format!("{value}{unit}"))
            .collect()),
        _ => Err(format!("`{text}`: expected FROM:TO:STEP in whole numbers that rise, as in 0:40:5")),
    }
}
