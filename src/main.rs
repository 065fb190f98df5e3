fn main() -> std::process::ExitCode {
    irref::cli::main()
}
