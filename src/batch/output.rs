//! Every file that a command writes. The rule is that a file is replaced only when there is
//! something to put in it, and never by a slip: [`Outputs`] refuses the slips before the work
//! starts, and an [`Output`] leaves the old file alone until its first bytes come.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::files::{is_plain_output, is_stdout, lock_output, plain_file, replace_file};
use super::{Failure, Input, Meta, Remedy};
use crate::format::{End, Numbers, ReadOptions, Reader, is_map};
use crate::model::{Board, Verdict};

/// The forms that an ending promises, best first. Any other ending promises nothing.
const ENDINGS: [(&[&str], &[&str]); 9] = [
    (&["txt"], &["text"]),
    (&["jsonl", "ndjson"], &["jsonl"]),
    (&["json"], &["json", "jsonl"]),
    (&["csv"], &["csv"]),
    (&["parquet"], &["parquet"]),
    (&["tex", "latex"], &["latex"]),
    (&["svg"], &["svg"]),
    (&["html", "htm"], &["html"]),
    (
        &[
            "pdf", "eps", "png", "jpg", "jpeg", "gif", "webp", "tsv", "xls", "xlsx", "ods", "docx", "xml",
            "yaml", "yml", "feather", "gz", "bz2", "xz", "zst", "zip",
        ],
        &[],
    ),
];

/// The one of `forms` that the ending of `path` picks, or else the first.
pub fn form_by_ending(path: &Path, forms: &[&str]) -> Result<usize, Failure> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let known = ENDINGS.iter().find(|(endings, _)| endings.contains(&&*ending));
    let Some((_, promised)) = known else { return Ok(0) };
    if ending == "txt" && !["svg", "html"].contains(&forms[0]) {
        return Ok(0);
    }
    promised.iter().find_map(|promised| forms.iter().position(|form| form == promised)).ok_or_else(|| {
        let own =
            ENDINGS.iter().filter(|(_, promised)| promised.first().is_some_and(|form| forms.contains(form)));
        let own: Vec<String> = own.map(|(endings, _)| format!(".{}", endings[0])).collect();
        format!("cannot write {} as .{ending}: end its name in {}", path.display(), own.join(" or ")).into()
    })
}

/// What an output may replace without being forced, beside files of no special worth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replaces {
    NothingDear,
    /// As the suite that is generated does.
    Suite,
    /// As the results that go on with it do.
    UnfinishedRun,
}

/// The outputs of one run. Claiming one changes no file that exists.
pub struct Outputs {
    inputs: Vec<Input>,
    /// How the run reads its suites, and so would read one that is named by a slip.
    read: Option<ReadOptions>,
    is_forced: bool,
    /// The files claimed so far: where each is, and which it is if it exists.
    claimed: Vec<(PathBuf, Option<Handle>)>,
}

impl Outputs {
    /// Not even force replaces one of `inputs`.
    pub fn new(inputs: &[Input], is_forced: bool) -> Outputs {
        Outputs { inputs: inputs.to_vec(), read: None, is_forced, claimed: Vec::new() }
    }

    pub fn reading(self, read: ReadOptions) -> Outputs {
        Outputs { read: Some(read), ..self }
    }

    /// The output of a flag that writes `form`, if the flag is given.
    pub fn file(&mut self, path: Option<&Path>, form: &str) -> Result<Option<Output>, Failure> {
        path.map(|path| self.or_stdout(Some(path), form)).transpose()
    }

    /// Like `file`, but standard output if the flag is not given.
    pub fn or_stdout(&mut self, path: Option<&Path>, form: &str) -> Result<Output, Failure> {
        path.map(|path| form_by_ending(path, &[form])).transpose()?;
        self.claim(path, Replaces::NothingDear)
    }

    /// Makes a folder, whose files are then claimed one by one.
    pub fn folder(&mut self, path: &Path) -> Result<(), Failure> {
        fs::create_dir_all(path).map_err(|error| Failure::io("create", path, error))
    }

    /// An output whose form is settled, whatever its ending.
    pub fn claim(&mut self, path: Option<&Path>, replaces: Replaces) -> Result<Output, Failure> {
        let Some(path) = path.filter(|path| !is_stdout(path)) else { return Ok(Output::stdout()) };
        if is_plain_output(path) || path.is_dir() {
            self.check(path, replaces)?;
        } else {
            self.refuse_input(path)?;
        }
        let mut output = Output::stdout();
        output.path = Some(path.into());
        Ok(output)
    }

    fn refuse_input(&self, path: &Path) -> Result<(), Failure> {
        let Some(handle) = plain_file(path) else { return Ok(()) };
        let why = if self.inputs.iter().any(|input| input.handle().as_ref() == Some(&handle)) {
            "is also an input"
        } else if !self.inputs.is_empty() && is_map(handle.as_file()) {
            // A scenario in a pipe does not tell its maps beforehand, so every map is kept.
            "is a map, and a scenario's map is also an input"
        } else {
            return Ok(());
        };
        Err(format!("{} {why}: write to another file", path.display()).into())
    }

    fn check(&mut self, path: &Path, replaces: Replaces) -> Result<(), Failure> {
        let (name, handle, is_new) = (path.display(), plain_file(path), !path.exists());
        drop(lock_output(path)?);
        let place = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        if is_new {
            // An empty file left behind would pass for a result. If it cannot be removed it does no harm.
            _ = fs::remove_file(&place);
        }
        self.refuse_input(path)?;
        if self.inputs.iter().any(|input| matches!(input, Input::File(input) if input == path)) {
            return Err(format!("{name} is also an input: write to another file").into());
        }
        if self.claimed.iter().any(|(other, held)| *other == place || (held.is_some() && *held == handle)) {
            return Err(format!("{name} is named for two outputs: give each its own file").into());
        }
        self.claimed.push((place, handle));
        if is_new || self.is_forced {
            Ok(())
        } else if replaces != Replaces::UnfinishedRun && Meta::is_unfinished(path) {
            Err(Failure::Mendable(format!("{name} holds an unfinished run"), Remedy::ResumeOrForce))
        } else if replaces != Replaces::Suite && self.is_suite(path) {
            Err(Failure::Mendable(format!("{name} holds a suite, which would be lost"), Remedy::Force))
        } else {
            Ok(())
        }
    }

    fn is_suite(&self, path: &Path) -> bool {
        let Ok(file) = File::open(path) else { return false };
        // Enough for the largest board. A reader would go through any number of lines in search of one.
        let mut lines = BufReader::new(file.take(64 << 20))
            .split(b'\n')
            .take(2 * Board::MAX_SIDE + 100)
            .map_while(Result::ok);
        let Some(first) = lines.next() else { return false };
        // Pages and pictures may well hold a line that passes for a row.
        let is_markup = matches!(first[..], [b'<', b'!' | b'?' | b's', ..]);
        if is_markup || str::from_utf8(&first).ok().and_then(Verdict::named).is_some() {
            return false;
        }
        let head = [first].into_iter().chain(lines).collect::<Vec<_>>().join(&b'\n');
        let first_board = |options: ReadOptions| {
            let options =
                ReadOptions { folder: path.parent().map(Into::into), needs_question: false, ..options };
            Some(Reader::new(&head[..], options).next()?.ok()?.board)
        };
        let free = ReadOptions { start_at: Some(End::Any), target_at: Some(End::Any), ..Default::default() };
        let symbols = "open=0,wall=123-1".parse().ok();
        let in_digits = [
            ReadOptions { numbers: Some(Numbers::Order), ..free.clone() },
            ReadOptions { symbols, ..free.clone() },
        ];
        // In an alphabet of digits, one count or a column of them is a board as well, and so may a few short ones be.
        let is_wider = |side: usize| move |board: Board| board.rows().min(board.cols()) > side;
        let is_figures = head.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace());
        // A name keeps a suite that has a fault in its first case, too.
        path.extension().is_some_and(|ending| ending == "in" || ending == "scen")
            || first_board(free).is_some()
            || self.read.clone().and_then(first_board).is_some_and(is_wider(1))
            || in_digits.into_iter().filter_map(first_board).any(is_wider(1 + usize::from(is_figures)))
    }
}

/// A file, a device or standard output. It writes at once, with no buffer: callers bring whole pieces.
pub struct Output {
    /// `None` for standard output.
    path: Option<PathBuf>,
    /// A plain file is locked against other runs for as long as it is open.
    file: Option<File>,
    /// What comes before the first bytes. Alone, it is not worth an old file.
    pub header: Vec<u8>,
    /// The bytes of the old file that stay.
    pub(super) kept: u64,
    is_new: bool,
    is_begun: bool,
}

impl Output {
    pub fn stdout() -> Output {
        Output { path: None, file: None, header: Vec::new(), kept: 0, is_new: false, is_begun: false }
    }

    pub fn is_terminal(&self) -> bool {
        self.path.is_none() && io::stdout().is_terminal()
    }

    /// `None` for standard output.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The path, if it is that of a file of its own, which can be read back and have a `.meta`.
    pub fn plain_path(&self) -> Option<&Path> {
        self.path().filter(|path| is_plain_output(path))
    }

    pub(super) fn is_begun(&self) -> bool {
        self.is_begun
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        if bytes.as_ref().is_empty() { Ok(()) } else { self.begin().and_then(|()| self.put(bytes.as_ref())) }
    }

    /// Ends a run that went well. If it had nothing to write, that is its result.
    pub fn finish(mut self) -> Result<(), Failure> {
        self.begin()
    }

    /// Writes a whole file.
    pub fn save(mut self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        self.write(bytes).and_then(|()| self.finish())
    }

    /// Lets `write` fill it. A plain file stays as it was unless that succeeds.
    pub fn replace<T>(
        &mut self,
        write: impl FnOnce(&mut Output) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let Some(path) = self.plain_path().map(Path::to_owned) else { return write(self) };
        let written = self.swap(|file| {
            let mut draft = Output::stdout();
            draft.file = Some(file.try_clone().map_err(|error| Failure::io("write", &path, error))?);
            (draft.path, draft.is_begun) = (Some(path.clone()), true);
            write(&mut draft)
        })?;
        if !std::mem::replace(&mut self.is_begun, true) {
            Meta::remove(&path)?;
        }
        Ok(written)
    }

    /// Puts a new file in the place of a plain one, and keeps other runs out all the while.
    pub(super) fn swap<T>(
        &mut self,
        write: impl FnOnce(&mut File) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let path = self.path.clone().unwrap_or_default();
        if path.exists() {
            self.file()?;
        }
        let (written, file) = replace_file(&path, write)?;
        self.file = Some(file);
        Ok(written)
    }

    /// The emptied file itself, for a writer that must own it.
    #[cfg(feature = "parquet")]
    pub fn into_file(mut self) -> Result<File, Failure> {
        self.begin()?;
        self.file.take().ok_or("this form needs a file, and not standard output".into())
    }

    /// Opens or creates the file, whose bytes stay as they are.
    pub(super) fn file(&mut self) -> Result<&File, Failure> {
        let path = self.path.as_deref().ok_or("standard output is no file")?;
        let file = match self.file.take() {
            Some(file) => file,
            None if is_plain_output(path) => {
                let is_new = fs::symlink_metadata(path).is_err();
                lock_output(path).inspect(|_| self.is_new = is_new)?
            }
            None => File::create(path).map_err(|error| self.failed(error))?,
        };
        Ok(self.file.insert(file))
    }

    /// Gives up the old file, but for what is `kept`.
    pub(super) fn begin(&mut self) -> Result<(), Failure> {
        if self.is_begun {
            return Ok(());
        }
        if let Some(path) = self.plain_path().map(Path::to_owned) {
            let (kept, mut file) = (self.kept, self.file()?);
            if kept == 0 {
                Meta::remove(&path)?;
            }
            let cut = file.set_len(kept).and_then(|()| file.seek(SeekFrom::End(0)));
            cut.map_err(|error| self.failed(error))?;
        }
        self.is_begun = true;
        let header = std::mem::take(&mut self.header);
        self.put(if self.kept == 0 { &header } else { &[] })
    }

    /// Makes what was written safe on disk.
    pub(super) fn sync(&mut self) -> Result<(), Failure> {
        self.file()?.sync_data().map_err(|error| self.failed(error))
    }

    fn put(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        let written = match self.path {
            Some(_) => self.file()?.write_all(bytes),
            None => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        };
        written.map_err(|error| self.failed(error))
    }

    fn failed(&self, error: io::Error) -> Failure {
        Failure::io("write", self.path().unwrap_or("the output".as_ref()), error)
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if let Some(path) = self.path().filter(|_| self.is_new && !self.is_begun) {
            _ = fs::remove_file(path);
        }
    }
}
