//! Faults that a test plants in shaders, to show that they are noticed.

use std::cell::RefCell;

use super::SourceFile;

thread_local! {
    /// A file of `shaders/`, a piece of its text, and what replaces that.
    static FAULT: RefCell<Option<[String; 3]>> = const { RefCell::new(None) };
}

/// The fault is in all that this thread compiles during `work`.
pub(crate) fn with_fault<T>(fault: [&str; 3], work: impl FnOnce() -> T) -> T {
    let text = std::fs::read_to_string(format!("shaders/{}", fault[0])).unwrap();
    assert_eq!(text.matches(fault[1]).count(), 1, "{fault:?}");
    FAULT.set(Some(fault.map(String::from)));
    let outcome = work();
    FAULT.set(None);
    outcome
}

pub(super) fn text_of(file: &SourceFile) -> String {
    FAULT.with_borrow(|fault| match fault {
        Some([path, sound, broken]) if path == file.path => file.text.replace(sound, broken),
        _ => file.text.into(),
    })
}
