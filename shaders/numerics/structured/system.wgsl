// What a user of the structured-grid multigrid sees of it. Host side, with the form of a row: src/numerics/structured/.

// The planes of `vectors`. Each holds all levels, the finest first.
const OWN = 0u;
// At first the right-hand side.
const RESIDUAL = 1u;
const SOLUTION = 2u;

struct Convergence {
    // The residual's summed size at the start.
    first_norm: f32,
    // What the last direction was normalised by, and what the next one is.
    last_square: f32,
    next_square: f32,
    cycles: u32,
    is_done: u32,
    is_solved: u32,
}
