//! Inputs, and what files have in common: names, locks and safe replacement.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use same_file::Handle;
use xxhash_rust::xxh3::Xxh3Default;

use super::Failure;
use crate::format::maps_of;

/// A file, or standard input.
#[derive(Clone, Debug)]
pub enum Input {
    Stdin,
    File(PathBuf),
    /// A stream under this name, kept in a nameless file so that it can be read again.
    Spooled(String, Arc<File>),
}

impl Input {
    /// The inputs that `paths` name. None, or `-`, is standard input.
    pub fn all(paths: &[PathBuf]) -> Result<Vec<Input>, Failure> {
        if paths.is_empty() {
            Ok(vec![Input::Stdin])
        } else {
            paths.iter().map(|path| Input::one(path)).collect()
        }
    }

    pub fn one(path: &Path) -> Result<Input, Failure> {
        if path == Path::new("-") {
            return Ok(Input::Stdin);
        }
        if fs::metadata(path).map_err(|error| Failure::io("read", path, error))?.is_dir() {
            return Err(Failure::io("read", path, io::ErrorKind::IsADirectory.into()));
        }
        Ok(Input::File(path.into()))
    }

    pub fn name(&self) -> String {
        match self {
            Input::Stdin => "<stdin>".into(),
            Input::Spooled(name, _) => name.clone(),
            Input::File(path) => path.display().to_string(),
        }
    }

    /// Where the maps of a scenario are looked for.
    pub fn folder(&self) -> PathBuf {
        Path::new(&self.name()).parent().map(Into::into).unwrap_or_default()
    }

    pub fn open(&self) -> Result<Box<dyn Read + Send>, Failure> {
        Ok(match self {
            Input::Stdin => Box::new(io::stdin()),
            Input::Spooled(name, file) => {
                file.as_ref().rewind().map_err(|error| Failure::io("read", name.as_ref(), error))?;
                Box::new(file.clone())
            }
            Input::File(path) => {
                Box::new(File::open(path).map_err(|error| Failure::io("read", path, error))?)
            }
        })
    }

    /// The size in bytes, if it is a plain file.
    pub fn size(&self) -> Option<u64> {
        let Input::File(path) = self else { return None };
        fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len())
    }

    pub(super) fn handle(&self) -> Option<Handle> {
        match self {
            Input::Stdin => Handle::stdin().ok(),
            Input::File(path) => plain_file(path),
            Input::Spooled(..) => None,
        }
    }
}

/// Only plain files can be overwritten, and opening a pipe to look at it would disturb it.
pub(super) fn plain_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// Whether `path` is, or would be, a file of its own, which can be replaced and have a `.meta`.
pub fn is_plain_output(path: &Path) -> bool {
    let is_descriptor = ["/dev/fd", "/dev/stderr", "/proc"].iter().any(|place| path.starts_with(place));
    !is_stdout(path) && !is_descriptor && (path.is_file() || !path.exists())
}

/// Keeps other runs from writing `file` for as long as it is open.
fn lock(file: &File, path: &Path) -> Result<(), Failure> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(format!("{} is being written by another run", path.display()).into())
        }
        // Some network file systems have no locks. That is no reason to refuse them.
        _ => Ok(()),
    }
}

/// Opens or creates a plain file, and locks it. Its bytes stay as they are.
pub(super) fn lock_output(path: &Path) -> Result<File, Failure> {
    let open = |read| File::options().read(read).write(true).create(true).truncate(false).open(path);
    let file = open(true).or_else(|_| open(false)).map_err(|error| Failure::io("write", path, error))?;
    lock(&file, path).map(|()| file)
}

/// Writes a file under another name and then renames it, so that no crash leaves half of one. A
/// symbolic link is followed, and an old file's mode and owner are kept. The new file comes back locked.
pub fn replace_file<T>(
    path: &Path,
    write: impl FnOnce(&mut File) -> Result<T, Failure>,
) -> Result<(T, File), Failure> {
    let failed = |error| Failure::io("write", path, error);
    let target = behind_links(path).map_err(failed)?;
    // With a fixed name, the next try clears away what a kill left.
    let name = beside(&target, ".exactpath-draft");
    _ = fs::remove_file(&name);
    let mut draft = File::create_new(&name).map_err(failed)?;
    if let Ok(old) = fs::metadata(&target) {
        // Only root may give a file away, and some file systems have neither owners nor modes.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            _ = fchown(&draft, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&draft, None, Some(old.gid())));
        }
        _ = draft.set_permissions(old.permissions());
    }
    let written = lock(&draft, path).and_then(|()| write(&mut draft)).and_then(|written| {
        draft.sync_data().and_then(|()| fs::rename(&name, target)).map(|()| written).map_err(failed)
    });
    written.map(|written| (written, draft)).inspect_err(|_| _ = fs::remove_file(&name))
}

/// The file that `path` leads to, which need not exist.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), fs::read_link(path)) {
        (Err(error), Ok(link)) if error.kind() == io::ErrorKind::NotFound => {
            behind_links(&path.parent().unwrap_or(path).join(link))
        }
        (found, Ok(_)) => found,
        (_, Err(_)) => Ok(path.into()),
    }
}

/// `path` with `ending` added to its whole name.
pub fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// What identifies a suite: a hash of its bytes, and those of a scenario's maps. An input that can be
/// read only once is spooled.
pub fn fingerprint(inputs: &mut [Input]) -> Result<String, Failure> {
    let mut hasher = Xxh3Default::new();
    let mut chunk = vec![0; 1 << 16];
    for input in inputs {
        let name = input.name();
        let failed = |error| Failure::io("read", name.as_ref(), error);
        let folder = std::env::temp_dir();
        let not_kept = |error| Failure::io(&format!("keep a copy of {name} in"), &folder, error);
        let mut spool = input.size().is_none().then(tempfile::tempfile).transpose().map_err(not_kept)?;
        let mut bytes = input.open()?;
        while let read @ 1.. = bytes.read(&mut chunk).map_err(failed)? {
            hasher.update(&chunk[..read]);
            spool.iter_mut().try_for_each(|spool| spool.write_all(&chunk[..read])).map_err(not_kept)?;
        }
        if let Some(spool) = spool {
            *input = Input::Spooled(name, Arc::new(spool));
        }
        for map in maps_of(input.open()?, &input.folder()) {
            hasher.update(&fs::read(&map).map_err(|error| Failure::io("read", &map, error))?);
        }
        // Where one file ends and the next begins matters too.
        hasher.update(&[0xFF]);
    }
    Ok(format!("{:032x}", hasher.digest128()))
}
