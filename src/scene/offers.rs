//! For tests: the keys and words that readers offer at each place, so that the schema can be held to them.

use std::cell::RefCell;

pub(crate) struct Offer {
    /// A JSON pointer into the scene.
    pub place: String,
    pub are_keys: bool,
    pub choices: Vec<String>,
}

thread_local! {
    static OFFERS: RefCell<Vec<Offer>> = const { RefCell::new(Vec::new()) };
}

fn note(place: &str, are_keys: bool, choices: &[&str]) {
    let choices = choices.iter().map(ToString::to_string).collect();
    OFFERS.with_borrow_mut(|offers| offers.push(Offer { place: place.into(), are_keys, choices }));
}

pub(super) fn note_keys(place: &str, keys: &[&str]) {
    note(place, true, keys);
}

pub(super) fn note_words(place: &str, words: &[&str]) {
    note(place, false, words);
}

/// Those of this thread since the last call.
pub(crate) fn take() -> Vec<Offer> {
    OFFERS.take()
}
