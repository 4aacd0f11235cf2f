//! What made a report: the command and the machine.

use std::env::consts::{ARCH, OS};

/// The command, quoted so that a shell can run it again.
pub fn command_line() -> String {
    let arguments = std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    let quoted =
        arguments.map(|argument| shlex::try_quote(&argument).map_or_else(|_| argument.clone(), Into::into));
    ["exactpath".to_owned()].into_iter().chain(quoted).collect::<Vec<_>>().join(" ")
}

pub fn describe(jobs: usize) -> String {
    let cpu_info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpu_info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    format!(
        "{}{ARCH}, {cores} cores, {OS}; threads used: {jobs}",
        model.map(|(_, name)| format!("{}, ", name.trim())).unwrap_or_default()
    )
}
