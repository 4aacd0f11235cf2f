//! Text, rows and files, handed to the library's reader.

use std::io::{self, Cursor, Read};
use std::path::PathBuf;

use exactpath::{Board, Case, Format, InputError, ReadOptions, Reader, Remark, Rule, Setting};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyList, PyString, PyTuple};
use serde_json::json;

use crate::gil::{attached, detached, should_stop};
use crate::keywords::whole;
use crate::values::{Object, value_error, warn};

const CHUNK_BYTES: usize = 1 << 20;

/// A remark, with its remedies as keywords.
pub fn worded(remark: &Remark) -> String {
    remark.worded(|setting| match setting {
        Setting::Format(format) => format!("format=\"{format}\""),
        Setting::Pattern(strides) => format!("strides={strides:?}"),
        Setting::Length => "length=".into(),
        Setting::Start => "start=(row, col) or start=\"any\"".into(),
        Setting::Target => "target=(row, col) or target=\"any\"".into(),
        Setting::Symbols(example) => format!("symbols=\"{example}\""),
        Setting::Numbers => r#"numbers="order" or numbers="steps""#.into(),
        Setting::Folder => "read() on a scenario file in or above the map's folder".into(),
        other => other.to_string(),
    })
}

pub fn applied(options: &ReadOptions, case: Case) -> PyResult<Case> {
    options.apply(case).map_err(|remark| value_error(worded(&remark)))
}

/// The place, the cause and the marked line. `margin` lines and columns before it are not the user's.
fn located(error: &InputError, margin: usize) -> String {
    let [line, column] = [error.line(), error.column()].map(|place| place.saturating_sub(margin).max(1));
    let (text, fault) = error.excerpt();
    let place = format!("line {line}, column {column}: {}", worded(error.remark()));
    if error.line() <= margin { place } else { format!("{place}\n    {text}\n    {:fault$}^", "") }
}

/// The cases of `input`, with a warning for each notice. `name` goes before each message.
fn read_all(
    py: Python,
    input: impl Read + Send,
    options: ReadOptions,
    name: &str,
    margin: usize,
) -> PyResult<Vec<Case>> {
    let (cases, remarks) = detached(py, || {
        let mut reader = Reader::new(input, options);
        let cases: Result<Vec<Case>, _> = reader.by_ref().take_while(|_| !should_stop()).collect();
        (cases, reader.take_remarks())
    })?;
    let cases = cases.map_err(|error| value_error(format!("{name}{}", located(&error, margin))))?;
    remarks.iter().try_for_each(|remark| warn(py, &format!("{name}{}", worded(remark))))?;
    Ok(cases)
}

/// The one case that `value` spells: as text, as rows, or as the dict of a line of JSON Lines.
pub fn one_case(value: &Object, options: &ReadOptions) -> PyResult<Case> {
    let (py, mut options) = (value.py(), options.clone());
    let (text, margin) = if let Ok(text) = value.cast::<PyString>() {
        let text = text.to_str()?;
        if let Some(case) = plain(&Vec::from_iter(text.trim().lines().map(str::trim)), &options) {
            return Ok(case);
        }
        // As `str` writes a board with a free end.
        if text.ends_with("=any") {
            let case = (text.parse::<Board>().map_err(value_error)?, Rule::default()).into();
            return applied(&options, case);
        }
        if text.trim().is_empty() {
            return Err(value_error("expected a board, but the text is empty"));
        }
        (text.to_owned(), 0)
    } else if value.is_instance_of::<PyDict>() {
        options.format = Some(Format::Jsonl);
        (json_text(value)?, 0)
    } else {
        let strings =
            value.is_instance_of::<PyList>().then(|| value.extract::<Vec<PyBackedStr>>().ok()).flatten();
        if let Some(case) = strings.and_then(|rows| plain(&rows, &options)) {
            return Ok(case);
        }
        let rows = rows_of(value)?;
        if let Some(case) = plain(&Vec::from_iter(rows.iter().map(Row::text)), &options) {
            return Ok(case);
        }
        // In JSON a row cannot be taken for a title or a header. Each has a line of its own.
        options.format = Some(Format::Jsonl);
        (format!("{{\"board\":[\n{}\n]}}", rows.iter().map(Row::json).collect::<Vec<_>>().join(",\n")), 1)
    };
    match <[Case; 1]>::try_from(read_all(py, text.as_bytes(), options, "", margin)?) {
        Ok([case]) => Ok(case),
        Err(cases) => {
            Err(value_error(format!("expected one board, found {}: read() takes a suite", cases.len())))
        }
    }
}

/// Rows in the judges' symbols can be read only one way. They skip the reader, which costs more to set
/// up than most solves.
fn plain(rows: &[impl AsRef<[u8]>], options: &ReadOptions) -> Option<Case> {
    (options.symbols.is_none() && options.format.is_none() && options.numbers.is_none()).then_some(())?;
    let (cols, mut start, mut target, mut floor) = (rows.first()?.as_ref().len(), None, None, None);
    let mut is_plain = rows.iter().all(|row| row.as_ref().len() == cols);
    let walls = Board::without_ends(rows.len(), cols, |cell| {
        let symbol = rows[cell.row].as_ref().get(cell.col).map_or(0, u8::to_ascii_uppercase);
        is_plain &= match symbol {
            b'X' | b'#' => return false,
            b'S' => start.replace(cell).is_none(),
            b'D' | b'T' => target.replace(cell).is_none(),
            b'.' | b'*' => *floor.get_or_insert(symbol) == symbol,
            _ => false,
        };
        true
    });
    let board = walls.ok().filter(|_| is_plain)?.with_ends(Some(start?), Some(target?)).ok()?;
    options.apply((board, Rule::default()).into()).ok()
}

enum Row {
    Text(String),
    /// Only where some cell is not one character.
    Cells(Vec<String>),
}

impl Row {
    fn text(&self) -> &str {
        if let Row::Text(text) = self { text } else { "" }
    }

    fn json(&self) -> String {
        match self {
            Row::Text(text) => json!(text).to_string(),
            Row::Cells(cells) => json!(cells).to_string(),
        }
    }
}

/// An array or a data frame as nested lists, and anything else as it is.
pub fn listed<'py>(value: &Object<'py>) -> PyResult<Object<'py>> {
    if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        return Ok(value.clone());
    }
    let called = |value: Object<'py>, method| {
        if value.hasattr(method)? { value.call_method0(method) } else { Ok(value) }
    };
    called(called(value.clone(), "to_numpy")?, "tolist")
}

fn rows_of(value: &Object) -> PyResult<Vec<Row>> {
    let rows =
        listed(value)?.try_iter().ok().filter(|_| !value.is_instance_of::<PyBytes>()).ok_or_else(|| {
            PyTypeError::new_err(format!(
                "expected a Board, a Case, a string or a list of rows, not {}",
                value.get_type()
            ))
        })?;
    let row = |(line, row): (usize, PyResult<Object>)| -> PyResult<Row> {
        let row = row?;
        if let Some(text) = text_of(&row)? {
            return Ok(Row::Text(text));
        }
        let cells = listed(&row)?
            .try_iter()
            .map_err(|_| value_error(format!("line {line}: expected a row: a string, or a list of cells")))?;
        let cells =
            cells.take(Board::MAX_SIDE + 1).map(|cell| cell_text(&cell?)).collect::<PyResult<Vec<_>>>()?;
        let is_text = cells.iter().all(|cell| cell.len() == 1 && !" ,;|".contains(cell));
        Ok(if is_text { Row::Text(cells.concat()) } else { Row::Cells(cells) })
    };
    (1..).zip(rows).take(Board::MAX_SIDE + 1).map(row).collect()
}

fn text_of(value: &Object) -> PyResult<Option<String>> {
    match value.cast::<PyString>() {
        Ok(text) => Ok(Some(text.to_str()?.to_owned())),
        Err(_) => {
            Ok(value.cast::<PyBytes>().ok().map(|bytes| String::from_utf8_lossy(bytes.as_bytes()).into()))
        }
    }
}

fn cell_text(cell: &Object) -> PyResult<String> {
    if cell.is_instance_of::<PyBool>() {
        return Err(value_error("True may be a wall or floor: if it is a wall, use Board.from_walls"));
    }
    let text = text_of(cell)?.unwrap_or_else(|| cell.to_string());
    Ok(if cell.is_instance_of::<PyFloat>() { whole(&text).to_owned() } else { text })
}

/// `value` as JSON, with numpy's numbers and arrays as Python's.
pub fn json_text(value: &Object) -> PyResult<String> {
    let (py, keywords) = (value.py(), PyDict::new(value.py()));
    keywords.set_item("default", wrap_pyfunction!(as_builtin, py)?)?;
    py.import("json")?.call_method("dumps", (value,), Some(&keywords))?.extract()
}

#[pyfunction]
fn as_builtin<'py>(value: &Object<'py>) -> PyResult<Object<'py>> {
    let builtin = listed(value)?;
    if builtin.is(value) { Err(value_error(format!("JSON cannot hold {value:?}"))) } else { Ok(builtin) }
}

/// The cases of a path, an open file, or a string of several lines.
pub fn suite(source: &Object, mut options: ReadOptions) -> PyResult<Vec<Case>> {
    let py = source.py();
    if let Some(text) = source
        .cast::<PyString>()
        .ok()
        .map(|text| text.to_str())
        .transpose()?
        .filter(|text| text.contains('\n'))
    {
        return read_all(py, text.as_bytes(), options, "", 0);
    }
    if source.hasattr("read")? {
        return read_all(py, File::new(source), options, "", 0);
    }
    let path: PathBuf = source.extract()?;
    options.folder = path.parent().map(PathBuf::from);
    // Python's own `open` raises the errors that its users expect, and heeds Ctrl-C in a pipe.
    let file = py.import("io")?.call_method1("open", (source, "rb"))?;
    let cases = read_all(py, File::new(&file), options, &format!("{}: ", path.display()), 0);
    file.call_method0("close").and(cases)
}

/// A Python file, of bytes or of text, that is read without the GIL.
struct File {
    file: Py<PyAny>,
    chunk: Cursor<Vec<u8>>,
}

impl File {
    fn new(file: &Object) -> File {
        File { file: file.clone().unbind(), chunk: Cursor::default() }
    }

    fn next_chunk(&self, py: Python) -> PyResult<Vec<u8>> {
        let chunk = self.file.bind(py).call_method1("read", (CHUNK_BYTES,))?;
        match chunk.cast::<PyString>() {
            Ok(text) => Ok(text.to_str()?.into()),
            Err(_) => Ok(chunk.cast::<PyBytes>()?.as_bytes().into()),
        }
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if should_stop() {
            return Err(io::ErrorKind::Other.into());
        }
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            self.chunk = Cursor::new(attached(|py| self.next_chunk(py)).ok_or(io::ErrorKind::Other)?);
        }
        self.chunk.read(buffer)
    }
}
