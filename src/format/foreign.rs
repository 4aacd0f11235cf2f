//! Input that is not a board of symbols: this says what it seems to be.

use super::{InputError, Remark, Setting};

/// What to say of an input that begins with `head`, if it is not text.
pub(super) fn not_text(head: &[u8]) -> Option<&'static str> {
    let is = |signatures: &[&[u8]]| signatures.iter().any(|signature| head.starts_with(signature));
    if is(&[b"\0\0\xFE\xFF"]) {
        Some("this is UTF-32: save it as UTF-8")
    } else if is(&[b"\x1F\x8B", b"PK\x03\x04", b"\x28\xB5\x2F\xFD", b"\xFD7zX"]) {
        Some("this is a compressed file, not text: unpack it first, or save a workbook as CSV")
    } else if is(&[b"\x89PNG", b"\xFF\xD8\xFF", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*", b"<svg"])
        || matches!(
            head,
            [b'B', b'M', _, _, _, _, 0, 0, ..] | [b'P', b'4'..=b'6', b'\n', b'0'..=b'9' | b'#', ..]
        )
        || head.get(8..) == Some(b"WEBP")
    {
        Some(
            "this is an image, not text: write the board as rows of symbols, one for each cell, \
             such as `#` for a dark pixel and `.` for a light one",
        )
    } else {
        None
    }
}

/// `error` as it should be told in an input that has had no case.
pub(super) fn explain(error: InputError) -> InputError {
    if !error.remark().settings().any(|setting| matches!(setting, Setting::Symbols(_))) {
        return error;
    }
    let text = error.excerpt().0.trim();
    if has_thin_walls(text) {
        let remark = Remark::from(
            "this seems to have walls drawn between cells, but not in a form that is read: \
             draw a line such as `+--+  +` above and below each row, and `|` for a wall within a row",
        );
        let symbols = Setting::Symbols("wall=+-|,open=space");
        error.reworded(|_| {
            remark.with_remedy("to take each character for a cell, and count lengths in those", symbols)
        })
    } else if is_column_numbers(text) {
        error.with_hint(
            "if these are the numbers of the columns, save the table without them and without row numbers",
        )
    } else if is_coordinates(text, error.line()) {
        error.with_hint(
            "if this is a list of coordinates, draw the board instead, with a symbol for each cell",
        )
    } else {
        error
    }
}

fn has_thin_walls(text: &str) -> bool {
    let is_only = |marks: &str| text.chars().all(|symbol| marks.contains(symbol));
    text.contains("+-")
        || text.contains("-+")
        || text.contains(|symbol| ('─'..='╿').contains(&symbol))
        || (text.contains("_ _") || text.contains("__") || text.contains('|')) && is_only("_|. ")
}

fn numbers(text: &str) -> Option<Vec<i64>> {
    text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
}

fn is_column_numbers(text: &str) -> bool {
    numbers(text).is_some_and(|numbers| {
        numbers.len() > 3 && numbers[0] <= 1 && numbers.windows(2).all(|pair| pair[0] + 1 == pair[1])
    })
}

/// Two numbers with a space between them are a header, where a header can stand.
fn is_coordinates(text: &str, line: usize) -> bool {
    let list = text.rsplit('=').next().unwrap_or(text);
    let groups = list.split(['(', ')', '[', ']', '{', '}']).map(numbers);
    let mut groups =
        groups.filter(|group| group.as_ref().is_none_or(|numbers| !numbers.is_empty())).take(8).peekable();
    (text.contains([',', ';', '(', '[']) || line > 1 || text.starts_with('0'))
        && groups.peek().is_some()
        && groups.all(|group| group.is_some_and(|numbers| numbers.len() == 2))
}
