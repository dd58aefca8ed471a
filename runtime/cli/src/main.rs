//! The `wavetrap` command.

fn main() -> std::process::ExitCode {
    wavetrap_cli::run(std::env::args_os())
}
