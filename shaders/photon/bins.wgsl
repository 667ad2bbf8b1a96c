// From an event to its bin. Twin: src/solvers/photon/tally/mod.rs.

// An offset among a tally's bins, and whether the event falls in any.
struct Bin {
    offset: u32,
    inside: bool,
}

fn takes_region(tally: u32, region: u32) -> bool {
    return region - tallies[tally].first_region < tallies[tally].regions;
}

// -1 below the first edge, and `count` from the last on. Bins are [low, high).
fn search_edges(axis: Axis, value: f32) -> i32 {
    var low = 0u;
    var high = axis.count + 1u;
    while low < high {
        let middle = (low + high) / 2u;
        if word_float(axis.edges_base + middle) <= value {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return i32(low) - 1;
}

// Energies are always searched for, since a line may sit exactly on an edge.
fn mesh_cell(axis: Axis, value: f32) -> i32 {
    if ANY_UNEVEN_MESH && axis.per_width == 0.0 {
        return search_edges(axis, value);
    }
    return i32(clamp(floor((value - axis.first_edge) * axis.per_width), -1.0, f32(axis.count)));
}

fn narrow(bin: Bin, axis: Axis, cell: i32) -> Bin {
    return Bin(bin.offset + u32(cell) * axis.stride, bin.inside & (u32(cell) < axis.count));
}

fn to_mesh(tally: u32, vector: vec3f) -> vec3f {
    if ANY_MESH_TURNED {
        return tallies[tally].to_local * vector;
    }
    return vector;
}

fn is_radial(axis: Axis) -> bool {
    return ANY_RADIAL_MESH && axis.radial != 0u;
}

// `point` is in the mesh's frame.
fn mesh_coordinate(tally: u32, axis: Axis, point: vec3f) -> f32 {
    if is_radial(axis) {
        return length((point - tallies[tally].center) * axis.directions);
    }
    return dot(point, axis.directions);
}

// By body and source energy.
fn bin_by_origin(tally: u32, region: u32) -> Bin {
    var bin = Bin(0u, true);
    if ANY_BY_BODY {
        bin.offset = region_at(region).listed * tallies[tally].body_stride;
    }
    if ANY_BY_SOURCE_ENERGY && tallies[tally].source_energy.count > 0u {
        let axis = tallies[tally].source_energy;
        bin = narrow(bin, axis, search_edges(axis, history.source_energy));
    }
    return bin;
}

fn narrow_by_energy(bin: Bin, tally: u32, energy: f32) -> Bin {
    if ANY_BY_ENERGY && tallies[tally].energy.count > 0u {
        let axis = tallies[tally].energy;
        return narrow(bin, axis, search_edges(axis, energy));
    }
    return bin;
}

fn narrow_by_place(whole: Bin, tally: u32, position: vec3f) -> Bin {
    var bin = whole;
    let point = to_mesh(tally, position);
    for (var i = 0u; i < MESH_AXES; i++) {
        let axis = tallies[tally].mesh[i];
        if axis.count > 0u {
            bin = narrow(bin, axis, mesh_cell(axis, mesh_coordinate(tally, axis, point)));
        }
    }
    return bin;
}

fn score(tally: u32, bin: Bin, counts: f32) {
    let index = select(tallies[tally].first_extra + OUTSIDE, tallies[tally].first_bin + bin.offset, bin.inside);
    accumulate(index, to_wide(counts, dither()));
}
