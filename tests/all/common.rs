//! Runs the binary as a user would.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_exactpath");

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    pub fn fails_saying(self, words: &str) -> Ran {
        assert_eq!(self.code, 2, "{self:?}");
        assert!(self.err.contains(words), "expected {words:?} in: {}", self.err);
        self
    }
}

/// The binary with these arguments, split at spaces.
pub fn command(args: &str) -> Command {
    piped(BINARY, args.split_whitespace(), root())
}

fn piped<'a>(program: &str, args: impl IntoIterator<Item = &'a str>, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(args).env_remove("EXACTPATH_CACHE").current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // A run that refuses its input may close the pipe first.
    let feeder = std::thread::spawn(move || drop(stdin.write_all(&input)));
    let output = child.wait_with_output().unwrap();
    feeder.join().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { code: output.status.code().unwrap_or(-1), out: text(&output.stdout), err: text(&output.stderr) }
}

pub fn run(args: &str, input: impl AsRef<[u8]>) -> Ran {
    finish(&mut command(args), input)
}

pub fn records(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn timeless(text: &str) -> Vec<Value> {
    let mut records = records(text);
    records.iter_mut().for_each(|record| record["stats"]["micros"] = Value::Null);
    records
}

pub fn wait_until(is_ready: impl Fn() -> bool) {
    let pause = |_| std::thread::sleep(std::time::Duration::from_millis(10));
    assert!((0..6000).take_while(|_| !is_ready()).map(pause).count() < 6000, "it never happened");
}

/// A case that the search does not finish without `color`.
pub fn endless_case() -> String {
    format!("8 8 62\nS.......\n.X......\n{}.......D\n", "........\n".repeat(5))
}

/// A scratch folder to run in, with a link to the suites.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        let scratch = Scratch(tempfile::tempdir().unwrap());
        std::os::unix::fs::symlink(root().join("suites"), scratch.path("suites")).unwrap();
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, args: &str) -> Command {
        piped(BINARY, args.split_whitespace(), self.0.path())
    }

    /// Runs a shell script with the binary on its path.
    pub fn shell(&self, script: &str) -> Ran {
        let path =
            format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
        finish(piped("bash", ["-e", "-c", script], self.0.path()).env("PATH", path), "")
    }

    pub fn run(&self, args: &str) -> Ran {
        finish(&mut self.command(args), "")
    }
}

/// Hands over one byte at a time, which also keeps the reader off its fast path.
pub struct Trickle<'a>(pub &'a [u8]);

impl std::io::Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        std::io::Read::read(&mut self.0, &mut buffer[..1])
    }
}
