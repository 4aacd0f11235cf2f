//! Runs the user's program once, with no shell, and ends it with all that it started.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A program that prints more than this, beside what its answers may need, is in a loop.
const MOST_OUTPUT: u64 = 1 << 20;

pub enum Ended {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
}

pub struct Finished {
    pub ended: Ended,
    pub stdout: String,
    pub stderr: String,
    pub took: Duration,
}

pub struct Program {
    pub command: Vec<OsString>,
    /// The signal that asked this process to stop, or 0.
    pub signal: Arc<AtomicUsize>,
}

/// Kills the child's whole process group on drop, however the run ends.
struct Group(Child);

impl Drop for Group {
    fn drop(&mut self) {
        // These fail only when there is nothing left to kill.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Program {
    /// Its streams are files, as on a judge: no pipe can fill up, or be held open by a grandchild.
    pub fn run(&self, input: &[u8], timeout: Duration) -> io::Result<Finished> {
        let [mut stdin, stdout, stderr] =
            [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
        stdin.write_all(input)?;
        stdin.rewind()?;
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);

        // No answer is longer than a list of lengths, which has a number for every other cell.
        let most_output = MOST_OUTPUT + 5 * input.len() as u64;
        let started = Instant::now();
        let mut group = Group(command.spawn()?);
        let ended = loop {
            if let Some(status) = group.0.try_wait()? {
                break Ended::Exited(status);
            } else if self.signal.load(Relaxed) != 0 {
                return Err(io::ErrorKind::Interrupted.into());
            } else if stdout.metadata()?.len() > most_output || stderr.metadata()?.len() > 64 * MOST_OUTPUT {
                break Ended::Flooded;
            } else if started.elapsed() > timeout {
                break Ended::TimedOut;
            }
            std::thread::sleep(
                (started.elapsed() / 16).clamp(Duration::from_micros(50), Duration::from_millis(5)),
            );
        };
        let took = started.elapsed();
        drop(group);
        Ok(Finished { ended, stdout: head(stdout, most_output)?, stderr: head(stderr, MOST_OUTPUT)?, took })
    }
}

fn head(mut file: File, most: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
