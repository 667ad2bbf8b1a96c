// The step along the search direction, and the sums over the new residual.

@group(0) @binding(2) var<storage, read> p: array<Real>;
@group(0) @binding(3) var<storage, read> q: array<Real>;
@group(0) @binding(4) var<storage, read_write> x: array<Real>;
@group(0) @binding(5) var<storage, read_write> r: array<Real>;
@group(0) @binding(6) var<storage, read_write> z: array<Real>;
@group(0) @binding(7) var<storage, read> inverse_diagonal: array<Real>;

// x += alpha p and r -= alpha q; under Jacobi also z = r / diagonal. The first pass has no direction yet.
@compute @workgroup_size(WORKGROUP_SIZE)
fn descend(id: Invocation) {
    let curvature = total(id, CURVATURE_SUMS).x;
    var state = scalars.directed;
    if is_running(state) && state.norms > Real(0) {
        if curvature > Real(0) {
            state.alpha = state.rz / curvature;
        } else {
            state.verdict = Real(NO_CURVATURE);
        }
    }

    var sums = vec3<Real>();
    let count = select(0u, arrayLength(&x), is_running(state));
    for (var i = item_index(id); i < count; i += stride(id)) {
        x[i] += state.alpha * p[i];
        let residual = r[i] - state.alpha * q[i];
        r[i] = residual;
        if JACOBI {
            let preconditioned = residual * inverse_diagonal[i];
            z[i] = preconditioned;
            sums += residual * vec3<Real>(preconditioned, residual, Real(0));
        }
    }
    if JACOBI {
        leave_sum(id, RESIDUAL_SUMS, sums);
    }
    if item_index(id) == 0u {
        scalars.descended = state;
    }
}

// After any other preconditioner.
@compute @workgroup_size(WORKGROUP_SIZE)
fn sum_residual(id: Invocation) {
    var sums = vec3<Real>();
    for (var i = item_index(id); i < arrayLength(&r); i += stride(id)) {
        sums += vec3<Real>(r[i] * z[i], r[i] * r[i], z[i] * q[i]);
    }
    leave_sum(id, RESIDUAL_SUMS, sums);
}
