// Stage 6, Field: the self-force on an ion, with the weights of its deposit.
// Twin: src/solvers/beam/cpu/self_field.rs.

fn far_force(position: vec3f) -> vec3f {
    var offset = (position - grid.centroid) * grid_axes() * grid.stretch;
    if grid.periodic != 0u {
        offset.z = 0.0;
    }
    let nearness = inverseSqrt(max(dot(offset, offset), 1e-12));
    let fall = nearness * nearness * select(nearness, 1.0, grid.periodic != 0u);
    return grid_axes() * (grid.far_gain * fall * grid.stretch * offset);
}

// du/dt
fn self_force(position: vec3f) -> vec3f {
    let cell = cell_of(position);
    if !cell.inside {
        return far_force(position);
    }
    const Y = FORCE_NODES.x;
    const Z = FORCE_NODES.x * FORCE_NODES.y;
    let node = cell.node.x + Y * cell.node.y + Z * cell.node.z;
    let corners = Corners(
        forces[node].xyz, forces[node + 1u].xyz, forces[node + Y].xyz, forces[node + Y + 1u].xyz,
        forces[node + Z].xyz, forces[node + Z + 1u].xyz, forces[node + Z + Y].xyz, forces[node + Z + Y + 1u].xyz,
    );
    return trilinear(corners, cell.share);
}
