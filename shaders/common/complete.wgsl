// The last dispatch of every submission. The host compares this count with its own.

@group(0) @binding(0) var<storage, read_write> completed: u32;

@compute @workgroup_size(1)
fn complete() {
    completed += 1u;
}
