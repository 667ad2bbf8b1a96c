// Reading the tables of materials. Twins: src/solvers/photon/physics/attenuation.rs and gpu/tables.rs.

// An energy's interval, and how far through its cell it is.
struct GridPoint {
    interval: u32,
    fraction: f32,
}

struct Region {
    // Of its material's tables.
    base: u32,
    // Of its material's list of fluorescing elements.
    fluorescence_base: u32,
    // Its place in the scene's list of bodies.
    listed: u32,
    // cm^3/g
    specific_volume: f32,
}

fn region_at(index: u32) -> Region {
    let record = tables[index];
    return Region(record.x, record.y, record.z, bitcast<f32>(record.w));
}

// E itself is compared with the edges, never its logarithm: K lines lie close to them.
fn locate_energy(energy: f32) -> GridPoint {
    let bits = bitcast<u32>(energy) - bitcast<u32>(1.0f);
    let cell = bits >> CELL_BITS;
    var edges = scene.edge_count;
    if energy < scene.last_edge {
        edges = words[scene.edges_below_base + cell];
        while word_float(scene.edges_base + edges) <= energy {
            edges++;
        }
    }
    let fraction = bitcast<f32>(0x3f800000u | ((bits << (32u - CELL_BITS)) >> 9u)) - 1.0;
    return GridPoint(cell + edges, fraction);
}

// The value of a (start, rise) pair in the first two words of a table's entry.
fn line_at(base: u32, point: GridPoint) -> f32 {
    let entry = table_floats(base + point.interval);
    return entry.x + entry.y * point.fraction;
}

// 1/cm
fn attenuation(region: u32, point: GridPoint) -> f32 {
    if IN_VACUUM && region == SURROUNDINGS {
        return 0.0;
    }
    return line_at(region_at(region).base, point);
}

// The probabilities of Rayleigh, Compton, photoeffect and pair production.
fn channel_shares(region: Region, point: GridPoint) -> vec4f {
    let entry = region.base + scene.intervals + 2u * point.interval;
    let mu = max(table_floats(entry) + table_floats(entry + 1u) * point.fraction, vec4f());
    return mu / (mu.x + mu.y + mu.z + mu.w);
}

// One of `count` slots of an alias table.
fn random_slot(count: u32) -> u32 {
    return mul_wide(random_word(), count).y;
}

// The X-rays of one photoeffect, hardest first and padded with zeros.
fn sample_x_rays(region: Region, point: GridPoint) -> vec3f {
    var left = random_uniform();
    let totals = table_floats(region.base + point.interval);
    if left >= totals.z + totals.w * point.fraction {
        return vec3f();
    }
    // The list ends with a zero. Each entry is (an element's table, its atoms per barn cm).
    let channels = region.base + scene.intervals + 2u * point.interval;
    left *= table_floats(channels).z + table_floats(channels + 1u).z * point.fraction;
    for (var i = region.fluorescence_base; words[i] != 0u; i += 2u) {
        left -= word_float(i + 1u) * line_at(words[i], point);
        if left < 0.0 {
            let cascades = tables[words[i] + point.interval].zw;
            let slot = cascades.x + 2u * random_slot(cascades.y);
            let own = table_floats(slot);
            return select(table_floats(slot + 1u).xyz, own.xyz, random_uniform() < own.w);
        }
    }
    return vec3f();
}

// t = 1 - cos(theta), and sin(theta). Twin: src/solvers/photon/gpu/angle_table.rs, which explains the variables.
fn sample_deflection(region: Region, compton: bool, energy: f32) -> vec2f {
    let u = random_with_complement();
    let s = log2(u.x / u.y);
    let place = (s / (1.0 + abs(s) * ANGLE_WARP) * ANGLE_SCALE + 0.5) * f32(ANGLE_CELLS);
    let cell = min(u32(place), ANGLE_CELLS - 1u);
    let height = max(log2(energy), 0.0) * ROWS_PER_OCTAVE;
    let row = u32(height);
    let entry = region.base + 3u * scene.intervals + (2u * row + u32(compton)) * ANGLE_CELLS + cell;
    let cubic = mix(table_floats(entry), table_floats(entry + 2u * ANGLE_CELLS), height - f32(row));
    let x = place - f32(cell);
    // tan(theta / 2)
    let tangent = exp2(0.5 * (cubic.x + x * (cubic.y + x * (cubic.z + x * cubic.w))));
    return vec2f(tangent, 1.0) * (2.0 * tangent / (1.0 + tangent * tangent));
}
