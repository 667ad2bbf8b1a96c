// What both forms of 64-bit integers share.

// 1 if a + b wraps.
fn carry(a: u32, b: u32) -> u32 {
    return u32(a + b < a);
}
