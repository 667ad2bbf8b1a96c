// Transforms whole lines in place, forwards or backwards.

@group(0) @binding(0) var<storage, read> roots: array<vec2f>;
@group(0) @binding(1) var<storage, read_write> lines: array<vec2f>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn transform(id: Invocation) {
    let first = (group_index(id) * FFT_LINES + fft_line(id.thread)) * FFT_LENGTH + fft_slot(id.thread);
    var v: Eight;
    for (var i = 0u; i < 8u; i++) {
        v[i] = lines[first + i * FFT_SLOTS];
    }
    if INVERSE {
        v = inverse_fft(id.thread, v);
    } else {
        v = fft(id.thread, v);
    }
    for (var i = 0u; i < 8u; i++) {
        lines[first + i * FFT_SLOTS] = v[i];
    }
}
