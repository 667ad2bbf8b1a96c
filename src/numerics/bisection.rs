//! Roots of what only rises or only falls.

/// The bracket after so many `halvings`. `is_below` says whether a place lies below the root.
pub(crate) fn narrowed(bracket: [f64; 2], halvings: usize, is_below: impl Fn(f64) -> bool) -> [f64; 2] {
    (0..halvings).fold(bracket, |[low, high], _| {
        let middle = low.midpoint(high);
        if is_below(middle) { [middle, high] } else { [low, middle] }
    })
}
