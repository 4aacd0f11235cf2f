//! The `exactpath` command.

const _: () =
    assert!(cfg!(panic = "unwind"), "a panic in one case must not take the others' results with it");

fn main() -> std::process::ExitCode {
    exactpath::cli::main()
}
