// The new search direction: p = z + beta p, and q = A p as A z + beta q, which lets the product
// share this kernel. The operator gives `apply(i)`, row i of A z, and binds from 5 on.

@group(0) @binding(2) var<storage, read> z: array<Real>;
@group(0) @binding(3) var<storage, read_write> p: array<Real>;
@group(0) @binding(4) var<storage, read_write> q: array<Real>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn direct(id: Invocation) {
    let sums = total(id, RESIDUAL_SUMS);
    var state = scalars.descended;
    var beta = Real(0);
    if is_running(state) {
        let norm = select(sums.y, sums.x, scalars.is_energy_norm != Real(0));
        if state.norms == Real(0) {
            state.first_norm = norm;
            state.first_rz = sums.x;
        } else {
            // The flexible form forgives a preconditioner its rounding.
            beta = select(-state.alpha * sums.z, sums.x, JACOBI) / state.rz;
        }
        if item_index(id) == 0u {
            scalars.norms[u32(state.norms) % HISTORY] = norm;
        }
        state.norms += Real(1);
        state.rz = sums.x;
        if sums.y > Real(0) && !(sums.x > Real(0)) {
            state.verdict = Real(BAD_PRECONDITIONER);
        } else if norm <= scalars.goal * state.first_norm {
            state.verdict = Real(CONVERGED);
        } else if !(sums.x / Real(DIVERGENCE) < state.first_rz) {
            state.verdict = Real(DIVERGED);
        }
    }

    var curvature = Real(0);
    let count = select(0u, arrayLength(&p), is_running(state));
    for (var i = item_index(id); i < count; i += stride(id)) {
        let direction = z[i] + beta * p[i];
        let image = apply(i) + beta * q[i];
        p[i] = direction;
        q[i] = image;
        curvature += direction * image;
    }
    leave_sum(id, CURVATURE_SUMS, vec3<Real>(curvature, Real(0), Real(0)));
    if item_index(id) == 0u {
        scalars.directed = state;
    }
}
