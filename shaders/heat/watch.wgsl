// What an Euler step notes of a cell: its peak, and whether it leaves its material's range.

@group(0) @binding(5) var<storage, read_write> next: array<State>;
@group(0) @binding(6) var<storage, read_write> peaks: array<f32>;

// `step` counts from the first of this dispatch.
fn watch(index: u32, sum: Balance, change: Real, peak: f32, step: u32) {
    let x = level(sum.own.state) + sum.own.increment;
    // While a cell warms, a later step will see its peak.
    if change <= 0.0 && f32(x) > peak {
        peaks[index] = f32(x);
    }
    if !is_valid(x + change, sum.valid) {
        report[DEPARTURES + u32(stage[1].y) + step] = 1.0;
    }
}
