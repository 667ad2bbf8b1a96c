//! `cargo bench [-- NAME... --device ...]` is `wgphys bench`.

use std::ffi::OsString;

fn main() -> std::process::ExitCode {
    let own = std::env::args_os().skip(1).filter(|argument| argument != "--bench");
    wgphys::cli::main(["wgphys", "bench"].map(OsString::from).into_iter().chain(own))
}
