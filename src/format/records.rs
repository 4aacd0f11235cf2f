//! JSON records as other tools save them: in an array, spread over lines, or from a data frame.

use std::io::Read;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Deserializer, Value};

use super::{InputError, Line, Source};

#[derive(Default)]
pub(crate) struct JsonValues {
    /// Text that has been read, from the line with this number, and how much of it has been used.
    pending: (String, usize),
    used: usize,
}

impl JsonValues {
    /// Those from `line` on.
    pub fn from_line(line: &Line) -> JsonValues {
        JsonValues { pending: (line.raw().into(), line.number), used: 0 }
    }

    /// The next value as one line, though it be one of several in an array, or be spread over lines.
    pub fn next(&mut self, source: &mut Source<impl Read>) -> Result<Option<Line>, InputError> {
        loop {
            let (text, number) = &mut self.pending;
            let rest = text[self.used..]
                .trim_start_matches(|symbol: char| "[],".contains(symbol) || symbol.is_whitespace());
            self.used = text.len() - rest.len();
            let mut values = Deserializer::from_str(rest).into_iter::<IgnoredAny>();
            let (value, is_spent) = (values.next(), rest.is_empty());
            let end = match value {
                Some(Ok(_)) => Some(values.byte_offset()),
                Some(Err(error)) if !error.is_eof() || rest.len() > source.longest_line => Some(rest.len()),
                _ => None,
            };
            if let Some(end) = end {
                self.used += end;
                return Ok(Some(Line::new(*number, &rest[..end])));
            }
            // A value cannot end before a line with a brace in it.
            loop {
                let Some(line) = source.next_filled_line()? else {
                    let torn = text.split_off(self.used);
                    return Ok((!torn.is_empty()).then(|| Line::new(*number, &torn)));
                };
                if is_spent {
                    (*text, *number, self.used) = (line.raw().into(), line.number, 0);
                    break;
                }
                *text += " ";
                *text += line.raw();
                if line.raw().contains('}') || text.len() > source.longest_line {
                    break;
                }
            }
        }
    }
}

pub(crate) fn parsed_record<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_str(text).or_else(|error| {
        let mended = serde_json::from_str(text).map(|value| with_whole_numbers(value).to_string());
        mended.and_then(|text| serde_json::from_str(&text)).map_err(|_| error)
    })
}

/// A data frame saves a column of whole numbers that has a gap as `1.0`. Tags stay as they are.
fn with_whole_numbers(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(with_whole_numbers).collect(),
        Value::Object(fields) => {
            let mended =
                |(key, value)| if key == "tags" { (key, value) } else { (key, with_whole_numbers(value)) };
            fields.into_iter().map(mended).collect()
        }
        _ => match value.as_f64() {
            Some(float) if value.is_f64() && float == (float as u64) as f64 => (float as u64).into(),
            _ => value,
        },
    }
}
