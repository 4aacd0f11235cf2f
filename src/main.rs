//! The `exactpath` command.

fn main() -> std::process::ExitCode {
    exactpath::cli::main()
}
