fn main() -> std::process::ExitCode {
    wgphys::cli::main(std::env::args_os())
}
