//! Values as people write them, for any front end.
//!
//! An error says what was expected. `notify` is told of a value that may be meant another way.
//!
//! ```
//! use exactpath::parse;
//!
//! assert_eq!(parse::amount("2M"), Ok(2_000_000));
//! assert_eq!(parse::size("2-6x8"), Ok([2..=6, 8..=8]));
//! assert_eq!(parse::bytes("4KiB"), Ok(4096));
//! ```

mod request;

use std::time::Duration;

use bytesize::ByteSize;

pub use self::request::{REQUEST_OPTIONS, RequestOption, sweep};
use crate::generate::{LengthChoice, Span};
use crate::model::{Board, Rule};

/// A stride pattern, as in `1,2`.
pub fn strides(text: &str) -> Result<Rule, String> {
    let strides: Result<Vec<u32>, _> = text.split(',').map(|stride| stride.trim().parse()).collect();
    let strides = strides.map_err(|_| "expected whole numbers with commas between, as in 1,2")?;
    Rule::pattern(&strides).map_err(|error| error.to_string())
}

/// A length. One too large to hold is past every board, like the largest that can be held.
pub fn length(text: &str) -> Result<u64, &'static str> {
    let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| text.parse().unwrap_or(u64::MAX)).ok_or("expected a whole number of 0 or more")
}

/// A whole number, as in `5000`, `50k` or `2M`.
pub fn amount(text: &str) -> Result<u64, &'static str> {
    let suffixes = [(['k', 'K'], 1_000), (['m', 'M'], 1_000_000), (['g', 'G'], 1_000_000_000)];
    let scaled = suffixes.into_iter().find_map(|(suffix, scale)| Some((text.strip_suffix(suffix)?, scale)));
    let (digits, scale) = scaled.unwrap_or((text, 1));
    let number = digits.replace('_', "").parse::<u64>().ok().and_then(|number| number.checked_mul(scale));
    number.ok_or("expected a whole number, as in 5000, 50k or 2M")
}

/// A time, as in `100ms`. A number with no unit is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    match text.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string()),
        Err(_) => humantime::parse_duration(text).map_err(|_| "expected a time such as 2.5s or 100ms".into()),
    }
}

/// A size in memory, as in `4MiB`. Only 0 needs no unit.
pub fn bytes(text: &str) -> Result<usize, String> {
    let text = text.trim();
    let size = text.parse::<ByteSize>().map_err(|_| "expected a size such as 4MiB or 2GiB")?;
    if text.parse::<f64>().is_ok_and(|number| number > 0.0) {
        return Err(format!("a size needs its unit: write {text}MiB, {text}GiB or {text}B"));
    }
    Ok(usize::try_from(size.as_u64()).unwrap_or(usize::MAX))
}

/// A number or a range, each end read by `number`.
fn span(text: &str, mut number: impl FnMut(&str) -> Option<u64>) -> Option<Span> {
    let Some((low, high)) = text.split_once('-') else { return number(text.trim()).map(|only| only..=only) };
    Some(number(low.trim())?..=number(high.trim())?).filter(|span| !span.is_empty())
}

/// The rows and the columns of boards, as in `8x8` or `2-6x2-6`.
pub fn size(text: &str) -> Result<[Span; 2], &'static str> {
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| text.parse().ok().filter(|side| (1..=Board::MAX_SIDE as u64).contains(side));
    span(rows, side)
        .zip(span(cols, side))
        .map(Into::into)
        .ok_or("expected a size such as 8x8 or 2-6x2-6, with sides from 1 to 4,096")
}

/// A percentage, or a range such as `10-30`. `20` and `20%` are percentages, and `0.2` is a share.
/// `1.0` could be either, and is refused.
pub fn percents(text: &str, notify: &mut dyn FnMut(&str)) -> Result<Span, &'static str> {
    let ends = || text.split('-').filter_map(|end| end.trim().parse::<f64>().ok());
    let are_shares = !text.contains('%') && ends().any(|end| 0.0 < end && end < 1.0);
    if !are_shares && !text.contains('%') && text.contains('.') && ends().any(|end| end == 1.0) {
        return Err("1.0 may be a percentage or a share: write 1% or 100%");
    }
    let percent = |end: &str| {
        let value: f64 = end.trim_end_matches('%').parse().ok()?;
        let value = if are_shares { 100.0 * value } else { value };
        let whole = (0.0..=100.0).contains(&value).then(|| value.round())?;
        if (whole - value).abs() > 1e-9 {
            notify(&format!("percentages are whole, so {end} is taken as {whole}%"));
        }
        Some(whole as u64)
    };
    span(text, percent).ok_or("expected a percentage from 0 to 100, or a range such as 10-30")
}

/// A share, as in `0.5` or `50%`.
pub fn share(text: &str) -> Result<f64, &'static str> {
    let share = text
        .strip_suffix('%')
        .map_or(text.parse(), |percent| percent.parse().map(|percent: f64| percent / 100.0));
    share
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a share from 0 to 1, or from 0% to 100%")
}

/// How lengths are chosen, as in `hard`, `10-20` or `70-100%`.
pub fn lengths(text: &str, notify: &mut dyn FnMut(&str)) -> Result<LengthChoice, &'static str> {
    match text {
        "none" => Ok(LengthChoice::None),
        "random" => Ok(LengthChoice::Random),
        "all" => Ok(LengthChoice::All),
        "hard" => Ok(LengthChoice::Hard),
        _ if text.ends_with('%') => percents(text, notify).map(LengthChoice::Share),
        _ => span(text, |length| length.parse().ok())
            .map(LengthChoice::Between)
            .ok_or("expected random, hard, all, none, 12, 10-20 or 70-100%"),
    }
}
