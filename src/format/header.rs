//! The lines between boards: headers, case counts, terminators and titles.

use super::alphabet::Legend;
use super::draft::cell_count;
use super::{InputError, Line};
use crate::model::{Board, Role};

/// The whole numbers at the front of a line.
pub(super) struct Numbers {
    /// Each number with its offset. One past `u64` is kept as `u64::MAX`, which no board reaches.
    pub values: Vec<(usize, u64)>,
    /// Where the rest of the line begins.
    pub rest: usize,
}

impl Numbers {
    /// More than any header has.
    const TOO_MANY: usize = 5;

    pub fn at(line: &Line, offset: usize) -> Numbers {
        let mut numbers = Numbers { values: Vec::new(), rest: line.text().len() };
        for (at, word) in line.words(offset) {
            if numbers.values.len() == Numbers::TOO_MANY || !word.bytes().all(|byte| byte.is_ascii_digit()) {
                numbers.rest = at;
                break;
            }
            numbers.values.push((at, word.parse().unwrap_or(u64::MAX)));
        }
        numbers
    }

    pub fn are_zeros(&self) -> bool {
        (1..=3).contains(&self.values.len()) && self.values.iter().all(|&(_, value)| value == 0)
    }
}

/// A number of rows or columns, checked before anything is allocated for it.
pub(super) fn side(line: &Line, (offset, value): (usize, u64), what: &str) -> Result<usize, InputError> {
    if (1..=Board::MAX_SIDE as u64).contains(&value) {
        return Ok(value as usize);
    }
    let written = line.words(offset).next().map_or("", |(_, word)| word);
    Err(line.error(offset, format!("expected 1 to 4,096 {what}, found {written:.24}")))
}

fn is_plain(role: Option<Role>) -> bool {
    matches!(role, Some(Role::Wall | Role::Open))
}

/// Whether `text` is a row, or a row of `width` cells with a slip in it. Neither is ever a title.
pub(super) fn looks_like_row(text: &str, legend: &Legend, width: Option<usize>) -> bool {
    let roles = || text.chars().filter(|&symbol| symbol != ' ').map(|symbol| legend.role(symbol));
    let is_mostly_cells = 2 * roles().filter(|&role| is_plain(role)).count() >= cell_count(text);
    roles().all(|role| role.is_some()) || (width == Some(cell_count(text)) && is_mostly_cells)
}

/// Whether `text` has two different letters for the target, as `Test` has and no row can.
pub(super) fn spells_a_word(text: &str, legend: &Legend) -> bool {
    let mut targets = text.chars().filter(|&symbol| legend.role(symbol) == Some(Role::Target));
    targets.next().is_some_and(|first| targets.any(|other| !other.eq_ignore_ascii_case(&first)))
}

/// Whether, among other text, there is a row of `width` cells or the endpoints of a board: a case
/// with a slip in its header, or a row with a remark. To take that for a title would drop it.
pub(super) fn holds_cells(text: &str, legend: &Legend, width: Option<usize>) -> bool {
    let words =
        text.split([' ', '"', ',']).filter(|word| word.chars().all(|symbol| legend.role(symbol).is_some()));
    let rows = words.filter(|word| word.len() > 1 && !spells_a_word(word, legend));
    let has = |role| rows.clone().any(|row| row.chars().any(|symbol| legend.role(symbol) == Some(role)));
    let is_full_row =
        |row: &str| width == Some(cell_count(row)) && row.chars().any(|symbol| is_plain(legend.role(symbol)));
    (has(Role::Start) && has(Role::Target)) || rows.clone().any(is_full_row)
}

/// Whether `text` has words in it: several different letters that are not board symbols.
pub(super) fn is_wordy(text: &str, legend: &Legend) -> bool {
    let mut letters = text.chars().filter(|&symbol| symbol.is_alphabetic() && legend.role(symbol).is_none());
    letters.next().is_some_and(|first| letters.any(|letter| letter != first))
}

/// Whether `text` opens or closes a Markdown code block.
pub(super) fn is_fence(text: &str) -> bool {
    text.trim_start().starts_with("```")
}

/// The offset after a label such as `Case 1:`, if a header follows it on the same line.
pub(super) fn after_label(line: &Line) -> Option<usize> {
    let (label, _) = line.text().split_once(':')?;
    let offset = label.len() + 1;
    let is_case = label.trim_start().get(..4)?.eq_ignore_ascii_case("case");
    (is_case && Numbers::at(line, offset).values.len() >= 2).then_some(offset)
}
