// Copies part of one buffer into another, 16 bytes a thread.

struct Span {
    first_read: u32,
    first_written: u32,
    count: u32,
}

@group(0) @binding(0) var<uniform> span: Span;
@group(0) @binding(1) var<storage, read> original: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> duplicate: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn copy(id: Invocation) {
    let index = item_index(id);
    if index < span.count {
        duplicate[span.first_written + index] = original[span.first_read + index];
    }
}
