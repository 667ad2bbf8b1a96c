// Stands in for shaders/tasep/coins.wgsl: the coins of a step are given.

@group(0) @binding(6) var<storage, read> given: array<u32>;

fn willing(word: u32, particles: u32, blocked: u32) -> u32 {
    return particles & given[replica * WORDS + word];
}
