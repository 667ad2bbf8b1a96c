// Stage 4, FFT: which elements of the grid's lines along AXIS a thread holds. Needs numerics/fft.wgsl.

@group(0) @binding(0) var<storage, read> roots: array<vec2f>;
@group(0) @binding(1) var<storage, read> charges: array<u32>;
@group(0) @binding(2) var<storage, read_write> potential: array<f32>;

const STRIDE = vec3u(1u, NODES_X, NODES_X * NODES_Y)[AXIS];
const LINE_NODES = NODES[AXIS];

// The index of the first node of the thread's line.
fn line_start(id: Invocation) -> u32 {
    let line = group_index(id) * FFT_LINES + fft_line(id.thread);
    return line / STRIDE * (STRIDE * LINE_NODES) + line % STRIDE;
}

fn element(id: Invocation, i: u32) -> u32 {
    return fft_slot(id.thread) + i * FFT_SLOTS;
}
