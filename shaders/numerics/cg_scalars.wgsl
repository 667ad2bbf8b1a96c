// The scalars of conjugate gradients. Twin: src/numerics/cg/gpu.rs.
//
// A kernel leaves one partial sum for each workgroup, and every workgroup of the next adds them
// up for itself, which saves a dispatch. So that none races, each kernel reads what the other wrote.

struct State {
    verdict: Real,
    // The number of residual norms so far.
    norms: Real,
    first_norm: Real,
    // r.z, which unlike r.r cannot grow by far unless the matrix is singular.
    first_rz: Real,
    rz: Real,
    alpha: Real,
}

struct Scalars {
    // The square of the factor by which the norm is to fall.
    goal: Real,
    // 1 to take r.z for the squared norm, and 0 for r.r.
    is_energy_norm: Real,
    directed: State,
    descended: State,
    // Squared, in a ring.
    norms: array<Real, HISTORY>,
}

@group(0) @binding(0) var<storage, read_write> scalars: Scalars;
// (r.z, r.r, z.q) from RESIDUAL_SUMS on, and p.q from CURVATURE_SUMS on.
@group(0) @binding(1) var<storage, read_write> partial_sums: array<vec3<Real>>;

fn total(id: Invocation, first: u32) -> vec3<Real> {
    var sum = vec3<Real>();
    for (var group = id.thread; group < id.groups.x; group += WORKGROUP_SIZE) {
        sum += partial_sums[first + group];
    }
    return sum_over_group(id.thread, sum);
}

fn leave_sum(id: Invocation, first: u32, term: vec3<Real>) {
    let sum = sum_over_group(id.thread, term);
    if id.thread == 0u {
        partial_sums[first + id.group.x] = sum;
    }
}

fn stride(id: Invocation) -> u32 {
    return id.groups.x * WORKGROUP_SIZE;
}

fn is_running(state: State) -> bool {
    return state.verdict == Real(RUNNING);
}
