// The rows of a coarser level. Twin: `coarser` in src/numerics/structured/cpu.rs.

fn coarse_coupling(fine: Level, place: vec2u, side: u32, coupling: f32) -> f32 {
    let axis = side / 2u;
    let step = select(vec2u(1u, 0u), vec2u(0u, 1u), axis == 1u);
    let next = select(place - step, place + step, side % 2u == 1u);
    var conducted = coupling;
    if is_within(fine, next) {
        if all(next / 2u == place / 2u) {
            return 0.0;
        }
        conducted = min(coupling, couplings[cell_at(fine, next)][side ^ 1u]);
    }
    return coupling - select(0.0, 0.5 * conducted, dot(fine.counts, step) > 1u);
}

fn merge(depth: u32, item: u32) {
    let fine = levels[depth];
    let coarse = levels[depth + 1u];
    let merged = place_of(coarse, item);
    if !is_within(coarse, merged) {
        return;
    }
    var sums = vec4f();
    var own = 0.0;
    for (var number = 0u; number < 4u; number++) {
        let place = 2u * merged + corner(number);
        if is_within(fine, place) {
            let row = couplings[cell_at(fine, place)];
            own += vectors[at(OWN, fine, place)];
            sums += vec4f(
                coarse_coupling(fine, place, 0u, row.x),
                coarse_coupling(fine, place, 1u, row.y),
                coarse_coupling(fine, place, 2u, row.z),
                coarse_coupling(fine, place, 3u, row.w),
            );
        }
    }
    couplings[cell_at(coarse, merged)] = sums;
    vectors[at(OWN, coarse, merged)] = own;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn coarsen(id: Invocation) {
    merge(0u, item_index(id));
}

// All levels below one that fits a tile, in one workgroup.
@compute @workgroup_size(WORKGROUP_SIZE)
fn coarsen_bottom(id: Invocation) {
    for (var depth = 0u; depth + 1u < arrayLength(&levels); depth++) {
        merge(depth, id.thread);
        storageBarrier();
    }
}
