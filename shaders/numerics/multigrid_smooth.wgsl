// Residuals and block-Jacobi sweeps on one level. Needs blocks.wgsl.

@group(0) @binding(4) var<storage, read> rhs: array<Real>;
// Inverses of the diagonal blocks, over the largest eigenvalue.
@group(0) @binding(5) var<storage, read> inverses: array<Real>;
@group(0) @binding(6) var<storage, read> positions: array<vec2<Real>>;

// In BENDING, a node's first unknowns are a deflection and its slopes. Rounding the matrix would
// give rigid motions a stiffness that swamps the true one, so the node's own rigid motion is taken
// from its neighbours first. What the matrix does to that motion is in the diagonal block.
fn less_rigid_motion(input: ptr<function, Input>, node: u32, own: vec3<Real>, row: u32) {
    if BENDING && node != row {
        // Scalar levels never come here, but their indices must be valid.
        const X = min(1u, WIDTH - 1u);
        const Y = min(2u, WIDTH - 1u);
        (*input)[0] = ((*input)[0] - own.x) - dot(positions[node] - positions[row], own.yz);
        (*input)[X] -= own.y;
        (*input)[Y] -= own.z;
    }
}

// Of A `source` = `rhs`; or of zero, if `source` holds nothing yet.
fn residual_at(row: u32, has_source: bool) -> Output {
    var sum: Output;
    if has_source {
        var own = vec3<Real>();
        if BENDING {
            own = vec3<Real>(source[row * WIDTH], source[row * WIDTH + 1u], source[row * WIDTH + 2u]);
        }
        let entries = entries_of(row);
        for (var entry = entries.x; entry < entries.y; entry++) {
            let node = column_of(entry);
            var input = load_source(node);
            less_rigid_motion(&input, node, own, row);
            add_product(&sum, entry, &input);
        }
    }
    for (var i = 0u; i < HEIGHT; i++) {
        sum[i] = rhs[row * HEIGHT + i] - sum[i];
    }
    return sum;
}

fn sweep(row: u32, weight: f32, has_source: bool) {
    if row >= row_count() {
        return;
    }
    var residual = residual_at(row, has_source);
    for (var i = 0u; i < HEIGHT; i++) {
        var value = Real(0);
        for (var j = 0u; j < HEIGHT; j++) {
            value += inverses[(row * HEIGHT + i) * HEIGHT + j] * residual[j];
        }
        value *= Real(weight);
        if has_source {
            value += source[row * HEIGHT + i];
        }
        destination[row * HEIGHT + i] = value;
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn sweep_from_zero(id: Invocation) {
    sweep(item_index(id), FIRST_WEIGHT, false);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn first_sweep(id: Invocation) {
    sweep(item_index(id), FIRST_WEIGHT, true);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn second_sweep(id: Invocation) {
    sweep(item_index(id), SECOND_WEIGHT, true);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn find_residual(id: Invocation) {
    let row = item_index(id);
    if row < row_count() {
        var residual = residual_at(row, true);
        for (var i = 0u; i < HEIGHT; i++) {
            destination[row * HEIGHT + i] = residual[i];
        }
    }
}
