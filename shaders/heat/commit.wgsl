// Adds a super-step's increments to the trial state, which the host may yet reject.

@group(0) @binding(2) var<storage, read> states: array<State>;
@group(0) @binding(3) var<storage, read> increments: array<Real>;
@group(0) @binding(4) var<storage, read_write> trial: array<State>;
@group(0) @binding(5) var<storage, read_write> peaks: array<f32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn begin_trial(id: Invocation) {
    let index = item_index(id);
    if index < FIELDS * CELLS {
        trial[index] = plus(states[index], increments[index]);
        peaks[index] = max(peaks[index], f32(level(states[index])));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn extend_trial(id: Invocation) {
    let index = item_index(id);
    if index < FIELDS * CELLS {
        trial[index] = plus(trial[index], increments[index]);
    }
}
