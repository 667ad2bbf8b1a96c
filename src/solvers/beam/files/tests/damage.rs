//! Whatever a file holds, it is read into something sound, or refused by name.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::examples::{Example, all, texts};

const WORDS: &[&str] = &[
    "",
    "0",
    "1",
    "-1",
    "3",
    "1e308",
    "-1e308",
    "1e-320",
    "1e14",
    "99999999999999999999",
    "nan",
    "inf",
    "1+2i",
    "i",
    "x",
    "r",
    "é",
    "−",
    "(",
    ")",
    "[",
    "]",
    "[]",
    "/",
    "\"",
    "#",
    "%",
    "@",
    "=",
    ",",
    ";",
    "\t",
    "\n",
    "---",
    "<",
    "LREC=",
];

fn check(example: &Example, bytes: &[u8]) {
    if let Err(error) = example.read(bytes) {
        assert!(error.contains("data.txt"), "{error}");
    }
}

#[test]
fn a_file_may_end_anywhere() {
    for example in all() {
        (0..example.bytes.len()).for_each(|length| check(&example, &example.bytes[..length]));
    }
}

#[test]
fn a_file_may_have_another_format() {
    for example in all() {
        all().iter().for_each(|other| check(&example, &other.bytes));
    }
}

proptest! {
    // A case damages every example.
    #![proptest_config(ProptestConfig { cases: 300, ..crate::testing::seeded() })]

    #[test]
    fn bytes_may_change(edits in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        for example in all() {
            let mut bytes = example.bytes.clone();
            edits.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
            check(&example, &bytes);
        }
    }

    #[test]
    fn words_may_change(edits in prop::collection::vec((any::<Index>(), select(WORDS)), 1..4)) {
        for example in texts() {
            let text = String::from_utf8_lossy(&example.bytes);
            let mut words: Vec<String> = text.split_inclusive([' ', ',', '\n']).map(Into::into).collect();
            for (place, new) in &edits {
                let word = place.get_mut(&mut words);
                *word = new.chars().chain(word.pop()).collect();
            }
            check(&example, words.concat().as_bytes());
        }
    }

    #[test]
    fn lines_may_be_lost_or_repeated(edits in prop::collection::vec(any::<(Index, Option<Index>)>(), 1..6)) {
        for example in texts() {
            let mut lines: Vec<&[u8]> = example.bytes.split_inclusive(|&byte| byte == b'\n').collect();
            for (place, other) in &edits {
                let line = other.map_or(&[][..], |other| *other.get(&lines));
                *place.get_mut(&mut lines) = line;
            }
            check(&example, &lines.concat());
        }
    }
}
