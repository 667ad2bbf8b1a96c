//! Signals that ask a run to save and stop.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;

use signal_hook::consts as signals;
use signal_hook::flag;

use super::ending::INTERRUPTED;

/// A second Ctrl-C counts only after this: `timeout` and launchers send one signal twice.
const ECHO: Duration = Duration::from_millis(300);

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Whether the program was started under `nohup`.
#[cfg(unix)]
fn ignores_hangups() -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    // Where there is no /proc: nohup always takes the output off the terminal.
    ignored.map_or(!std::io::stdout().is_terminal(), |mask| mask >> (signals::SIGHUP - 1) & 1 == 1)
}

fn register() -> std::io::Result<()> {
    let is_impatient = Arc::new(AtomicBool::new(false));
    flag::register_conditional_shutdown(signals::SIGINT, INTERRUPTED.into(), is_impatient.clone())?;
    let mut stopping = vec![signals::SIGINT, signals::SIGTERM];
    #[cfg(unix)]
    {
        stopping.extend([signals::SIGUSR1].into_iter().chain((!ignores_hangups()).then_some(signals::SIGHUP)));
        // A file that is too large is then an error like any other.
        flag::register(signals::SIGXFSZ, Arc::default())?;
    }
    stopping.into_iter().try_for_each(|signal| flag::register(signal, STOP.clone()).map(drop))?;
    let watch = move || {
        while !is_stopped() {
            std::thread::sleep(ECHO / 4);
        }
        std::thread::sleep(ECHO);
        is_impatient.store(true, Ordering::Relaxed);
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

/// From now on, Ctrl-C or a scheduler's signal asks the run to stop. Only a further Ctrl-C ends the program at once.
pub(super) fn catch() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        if let Err(cause) = register() {
            log::warn!("a signal will end the run without results: {cause}");
        }
    });
}

pub(super) fn is_stopped() -> bool {
    STOP.load(Ordering::Relaxed)
}

pub(super) fn go_on() -> ControlFlow<()> {
    if is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
