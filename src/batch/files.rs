//! Opening inputs and outputs, so that a bad path is found before the work starts.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::Failure;

/// A file, or standard input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Stdin,
    File(PathBuf),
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
            Input::File(path) => path.display().to_string(),
        }
    }

    pub fn open(&self) -> Result<Box<dyn Read + Send>, Failure> {
        Ok(match self {
            Input::Stdin => Box::new(io::stdin()),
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
    let result = outputs.iter().flatten().try_for_each(|&path| {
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

pub fn create_output(path: &Path) -> Result<File, Failure> {
    File::create(path).map_err(|error| Failure::io("write", path, error))
}
