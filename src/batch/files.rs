//! Opening inputs and outputs, so that a bad path is found before the work starts.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use same_file::Handle;
use xxhash_rust::xxh3::Xxh3Default;

use super::Failure;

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

    fn handle(&self) -> Option<Handle> {
        match self {
            Input::Stdin => Handle::stdin().ok(),
            Input::File(path) => plain_file(path),
            Input::Spooled(..) => None,
        }
    }
}

/// Only plain files can be overwritten, and opening a pipe to look at it would disturb it.
fn plain_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

/// Refuses outputs that are an input or each other under any name, and those that cannot be
/// written. It changes no file that exists.
pub fn guard_inputs(inputs: &[Input], outputs: &[Option<&Path>]) -> Result<(), Failure> {
    let mut taken = Vec::new();
    let mut created = Vec::new();
    let result = outputs.iter().flatten().filter(|&&path| !is_stdout(path)).try_for_each(|&path| {
        let is_new = fs::symlink_metadata(path).is_err();
        if is_new || path.is_file() || path.is_dir() {
            let opened = File::options().append(true).create(true).open(path);
            opened.map_err(|error| Failure::io("write", path, error))?;
            created.extend(is_new.then_some(path));
        }
        let Some(handle) = plain_file(path) else { return Ok(()) };
        if inputs.iter().any(|input| input.handle().as_ref() == Some(&handle)) {
            return Err(format!("{} is also an input: write to another file", path.display()).into());
        }
        if taken.contains(&handle) {
            return Err(format!("{} is named for two outputs: give each its own file", path.display()).into());
        }
        taken.push(handle);
        Ok(())
    });
    drop(taken);
    // An empty file left behind would pass for a result. If it cannot be removed it does no harm.
    created.into_iter().for_each(|path| drop(fs::remove_file(path)));
    result
}

pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// Whether `path` is, or would be, a file of its own, which can be replaced and have a `.meta`.
pub fn is_plain_output(path: &Path) -> bool {
    !is_stdout(path) && !path.starts_with("/dev/fd") && (path.is_file() || !path.exists())
}

pub fn create_output(path: &Path) -> Result<File, Failure> {
    File::create(path).map_err(|error| Failure::io("write", path, error))
}

/// Writes a file under another name and then renames it, so that no crash leaves half of one.
pub fn replace_file<T>(
    path: &Path,
    write: impl FnOnce(&mut File) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let failed = |error| Failure::io("write", path, error);
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut draft =
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path)).map_err(failed)?;
    let written = write(draft.as_file_mut())?;
    draft.as_file().sync_data().map_err(failed)?;
    draft.persist(path).map(|_| written).map_err(|error| failed(error.error))
}

/// `path` with `ending` added to its whole name.
pub fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// What identifies a suite: a hash of its bytes. An input that can be read only once is spooled.
pub fn fingerprint(inputs: &mut [Input]) -> Result<String, Failure> {
    let mut hasher = Xxh3Default::new();
    let mut chunk = vec![0; 1 << 16];
    for input in inputs {
        let name = input.name();
        let failed = |error| Failure::io("read", name.as_ref(), error);
        if input.size().is_none() {
            let mut spool = tempfile::tempfile().map_err(failed)?;
            io::copy(&mut input.open()?, &mut spool).map_err(failed)?;
            *input = Input::Spooled(name.clone(), Arc::new(spool));
        }
        let mut bytes = input.open()?;
        while let read @ 1.. = bytes.read(&mut chunk).map_err(failed)? {
            hasher.update(&chunk[..read]);
        }
        // Where one file ends and the next begins matters too.
        hasher.update(&[0xFF]);
    }
    Ok(format!("{:032x}", hasher.digest128()))
}
