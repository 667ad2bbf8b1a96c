// What the host passes on to the other ranks. It then writes their totals over the partial sums.

@group(0) @binding(2) var<storage, read> z: array<Real>;
@group(0) @binding(3) var<storage, read> border: array<u32>;
// The strip's sums over the residual, and then z on its border.
@group(0) @binding(4) var<storage, read_write> outgoing: array<Real>;
// The strip's p.q, and the verdict.
@group(0) @binding(5) var<storage, read_write> report: array<Real, 2>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn gather_border(id: Invocation) {
    let sums = total(id, RESIDUAL_SUMS);
    if item_index(id) == 0u {
        outgoing[0] = sums.x;
        outgoing[1] = sums.y;
        outgoing[2] = sums.z;
    }
    for (var i = item_index(id); SUMS + i < arrayLength(&outgoing); i += stride(id)) {
        outgoing[SUMS + i] = z[border[i]];
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn report_curvature(id: Invocation) {
    let curvature = total(id, CURVATURE_SUMS).x;
    if item_index(id) == 0u {
        report[0] = curvature;
        report[1] = scalars.directed.verdict;
    }
}
