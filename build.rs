//! Links the binary statically against glibc where that works. Loading shared libraries is a sixth
//! of a run on some thousands of small boards.
//!
//! The result is that of `-C target-feature=+crt-static`, which a package cannot set for itself. To
//! link dynamically, build with `RUSTFLAGS="-C target-feature=-crt-static"`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The shared libraries that rustc names, and the archives that stand in for each.
const ARCHIVES: [(&str, &str); 7] = [
    ("gcc_s", "-l:libgcc_eh.a"),
    ("util", "-l:libutil.a"),
    ("rt", "-l:librt.a"),
    ("pthread", "-l:libpthread.a"),
    ("m", "-l:libm.a"),
    ("dl", "-l:libdl.a"),
    ("c", "-l:libc.a -l:libgcc_eh.a -l:libgcc.a"),
];

/// Threads and floating point are what a faulty static C library breaks.
const PROBE: &str = "fn main() {
    let root = std::thread::spawn(|| std::hint::black_box(9f64).powf(std::hint::black_box(0.5)));
    assert_eq!(root.join().unwrap(), 3.0);
}";

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let is_native_glibc = setting("TARGET").ends_with("-linux-gnu") && setting("TARGET") == setting("HOST");
    let user_has_chosen = setting("CARGO_ENCODED_RUSTFLAGS").contains("crt-static");
    if setting("CARGO_FEATURE_CLI").is_empty() || !is_native_glibc || user_has_chosen {
        return Ok(());
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    // A linker script in a folder that is searched first takes the place of a shared library.
    for (library, archives) in ARCHIVES {
        fs::write(folder.join(format!("lib{library}.so")), format!("GROUP({archives})"))?;
    }
    let link_args = ["-static-pie".to_owned(), format!("-L{}", folder.display())];
    if links_and_runs(&folder, &link_args)? {
        link_args.iter().for_each(|arg| println!("cargo::rustc-link-arg-bins={arg}"));
    }
    Ok(())
}

/// False where the archives are not installed, as on Fedora, or the linker cannot use them.
fn links_and_runs(folder: &Path, link_args: &[String]) -> io::Result<bool> {
    let (source, program) = (folder.join("probe.rs"), folder.join("probe"));
    fs::write(&source, PROBE)?;
    let mut rustc = Command::new(setting("RUSTC"));
    rustc.arg(&source).arg("-o").arg(&program);
    rustc.args(setting("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(link_args.iter().map(|arg| format!("-Clink-arg={arg}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    Ok(succeeds(&mut rustc) && succeeds(Command::new(program).current_dir(folder)))
}
