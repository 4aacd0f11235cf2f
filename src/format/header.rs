//! The lines between boards: headers, case counts, terminators and titles.

use super::alphabet::Legend;
use super::row::Row;
use super::{InputError, Line};
use crate::model::{Board, Role};

/// The whole numbers at the front of a line.
pub(super) struct Figures {
    /// Each number with its offset. One past `u64` is kept as `u64::MAX`, which no board reaches.
    pub values: Vec<(usize, u64)>,
    /// Where the rest of the line begins.
    pub rest: usize,
}

impl Figures {
    /// More than any header has.
    const TOO_MANY: usize = 5;

    pub fn at(line: &Line, offset: usize) -> Figures {
        let mut numbers = Figures { values: Vec::new(), rest: line.text().len() };
        for (at, word) in line.words(offset) {
            if numbers.values.len() == Figures::TOO_MANY || !word.bytes().all(|byte| byte.is_ascii_digit()) {
                numbers.rest = at;
                break;
            }
            numbers.values.push((at, word.parse().unwrap_or(u64::MAX)));
        }
        numbers
    }

    /// The numbers of a line that has nothing else.
    pub fn alone(line: &Line) -> Vec<u64> {
        let Figures { values, rest } = Figures::at(line, 0);
        values.into_iter().map(|(_, value)| value).filter(|_| rest == line.text().len()).collect()
    }

    /// The header of a line that goes on with all the cells of its board, where digits are cells.
    pub fn before_digits(line: &Line, offset: usize, legend: &Legend) -> Option<Figures> {
        let Figures { values, .. } = Figures::at(line, offset);
        let cells = values.first()?.1.checked_mul(values.get(1)?.1).filter(|&cells| cells > 1)?;
        line.words(offset).enumerate().skip(2).take(2).find_map(|(count, (rest, _))| {
            let found = line.text()[rest..].chars().filter(|&symbol| ends_cell(symbol, legend)).count();
            Some(Figures { values: values.get(..count).filter(|_| found as u64 == cells)?.into(), rest })
        })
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

/// The cells of a row that has one character for each.
pub(super) fn cell_count(text: &str) -> usize {
    text.chars().filter(|&symbol| symbol != ' ').count()
}

/// Whether `symbol` is neither a space nor the sign of a cell such as `-1`.
pub(super) fn ends_cell(symbol: char, legend: &Legend) -> bool {
    symbol != ' ' && (symbol != '-' || !legend.has_digits() || legend.role('-').is_some())
}

/// Whether `text` has a wall or an open cell.
pub(super) fn has_plain_cell(text: &str, legend: &Legend) -> bool {
    text.chars().any(|symbol| is_plain(legend.role(symbol)))
}

/// The cells with spaces between them at the front of `text`, as a row with a remark has them.
pub(super) fn leading_cells(text: &str, legend: &Legend) -> usize {
    let is_cell = |word: &&str| Row::default().push_field(word, 0, legend).is_ok();
    text.split_whitespace().take_while(is_cell).count()
}

fn is_plain(role: Option<Role>) -> bool {
    matches!(role, Some(Role::Wall | Role::Open))
}

/// Whether `text` is a row, or a row of `width` cells with a slip in it. Neither is ever a title.
pub(super) fn looks_like_row(text: &str, legend: &Legend, width: Option<usize>) -> bool {
    let roles = || text.chars().filter(|&symbol| symbol != ' ').map(|symbol| legend.role(symbol));
    let is_mostly_cells = 2 * roles().filter(|&role| is_plain(role)).count() >= cell_count(text);
    text.chars()
        .all(|symbol| symbol == ' ' || legend.role(symbol).is_some() || legend.arrow(symbol).is_some())
        || (legend.has_digits() && Row::of_symbols(text, 0, legend).is_ok())
        || (width == Some(cell_count(text)) && is_mostly_cells)
}

/// Whether `text` has two different letters for the target, as `Test` has and no row with one target can.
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
    let is_full_row = |row: &str| width == Some(cell_count(row)) && has_plain_cell(row, legend);
    (has(Role::Start) && has(Role::Target)) || rows.clone().any(is_full_row)
}

/// Whether `text` has words in it: several different letters that are not board symbols, or
/// headings of columns such as `V1 V2`.
pub(super) fn is_wordy(text: &str, legend: &Legend) -> bool {
    let mut letters = text.chars().filter(|&symbol| symbol.is_alphabetic() && legend.role(symbol).is_none());
    let is_heading = |word: &str| word.starts_with(char::is_alphabetic) && word.ends_with(char::is_numeric);
    letters.next().is_some_and(|first| {
        letters.any(|letter| letter != first)
            || text.trim().contains(' ') && text.split_whitespace().all(is_heading)
    })
}

/// Whether `text` opens or closes a Markdown code block.
pub(super) fn is_fence(text: &str) -> bool {
    text.trim_start().starts_with("```")
}

/// Whether `line` only lays a table out: the rule under a Markdown heading, or Excel's `sep=;`.
pub(super) fn is_table_markup(line: &Line, legend: &Legend) -> bool {
    let text = line.punctuated().trim();
    let is_rule =
        text.bytes().all(|byte| b"|-: ".contains(&byte)) && text.contains('|') && text.contains("--");
    let may_be_cells = match legend.has_numbers() {
        true => text.contains(' ') && !text.contains("---"),
        false => legend.role('-').is_some(),
    };
    is_rule && !may_be_cells || text.len() == 5 && text.starts_with("sep=")
}

/// Whether `text` is as wide as a board and has no words, and is not a line ruled between boards.
pub(super) fn is_foreign_row(text: &str, legend: &Legend, width: Option<usize>) -> bool {
    let is_drawing = |symbol: char| !"-=_~─━═ ".contains(symbol);
    let is_label = text.contains(|symbol: char| symbol.is_ascii_digit() || symbol == ':');
    width == Some(cell_count(text)) && text.contains(is_drawing) && !is_label && !is_wordy(text, legend)
}

/// The offset after a label such as `Case 1:`, if a header follows it on the same line.
pub(super) fn after_label(line: &Line) -> Option<usize> {
    let (label, _) = line.text().split_once(':')?;
    let offset = label.len() + 1;
    let is_case = label.trim_start().get(..4)?.eq_ignore_ascii_case("case");
    (is_case && Figures::at(line, offset).values.len() >= 2).then_some(offset)
}
