// Lays the grid over the bunch, after survey.wgsl. Twin: src/solvers/beam/space_charge/grid.rs.

struct Settings {
    // Zero where the grid is fitted.
    size: vec3f,
    // In standard deviations.
    reach: f32,
    // Of a grid that is FIXED in the laboratory.
    center: vec3f,
    // c / f of a continuous beam.
    wavelength: f32,
    // q Q / (m c eps0), for one unit of charge.
    strength: f32,
    unused: array<f32, 3>,
}

@group(0) @binding(2) var<storage, read> settings: Settings;
@group(0) @binding(3) var<storage, read_write> grid: Grid;
@group(0) @binding(4) var<storage, read_write> ledger: array<u32>;

fn farthest(thread: u32, row: u32) -> vec3f {
    var far = vec3f();
    for (var group = thread; group < GROUPS; group += WORKGROUP_SIZE) {
        far = max(far, partials[row * GROUPS + group].xyz);
    }
    return largest_in_group(thread, far);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn fit(id: Invocation) {
    let mean = centroid(id.thread);
    let limit = settings.reach * sqrt(total(id.thread, SQUARES) / f32(max(mean.live, 1u)));
    let below = min(farthest(id.thread, BELOW), limit);
    let above = min(farthest(id.thread, ABOVE), limit);
    if id.thread != 0u {
        return;
    }
    var axes = beam_axes(mean.momentum);
    var center = mean.position;
    var size = settings.size;
    if FIXED {
        axes = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
        center = settings.center;
    } else if size.x == 0.0 && GROUNDED {
        size = 2.0 * limit;
    } else if size.x == 0.0 {
        size = FIT_MARGIN * (below + above);
        center += axes * (above - below) / 2.0;
    }
    let u = mean.momentum * axes;
    let gamma = gamma_of(u);
    let stretch = gamma * inverseSqrt(1.0 + u.yzx * u.yzx + u.zxy * u.zxy);

    // In the rest frame.
    var cell = stretch * size / (vec3f(NODES) - 3.0 * f32(!GROUNDED));
    let period = max(settings.wavelength * length(u), SMALLEST_CELL);
    if PERIODIC {
        cell.z = period / f32(NODES_Z);
    }
    let least = max(max(max(cell.x, cell.y), cell.z) * exp2(-f32(MAX_RUNG - 1u) / RUNGS), SMALLEST_CELL);
    cell = max(cell, vec3f(least, least, select(least, 0.0, PERIODIC)));
    let top = vec2f(f32(MAX_RUNG));
    let rungs = clamp(ceil(RUNGS * log2(cell.xy / cell.z) - RUNG_SLACK), -top, top);
    if !GROUNDED {
        cell = cell.z * vec3f(exp2(rungs / RUNGS), 1.0);
    }

    // An ion alone has no force on it.
    let strength = select(0.0, settings.strength, mean.live > 1u) * stretch.x * stretch.y * stretch.z / (gamma * gamma);
    let far_gain = strength * f32(mean.live) * f32(UNITS) * select(0.25, 0.5 / period, PERIODIC) / PI;
    let stale = !GROUNDED && (grid.fitted == 0u || grid.periodic != u32(PERIODIC) || any(grid.rungs != vec2i(rungs)));
    grid = Grid(
        array(vec4f(axes[0], 0.0), vec4f(axes[1], 0.0), vec4f(axes[2], 0.0)),
        center, u32(PERIODIC),
        stretch / cell, u32(stale),
        -strength / cell.z * stretch / (2.0 * cell), select(far_gain, 0.0, GROUNDED),
        stretch, 1u,
        mean.position, 0u,
        cell.xy / cell.z, vec2i(rungs),
    );
    ledger[UNACCOUNTED] += mean.live * UNITS;
    ledger[MOST_OUTSIDE] = max(ledger[MOST_OUTSIDE], ledger[OUTSIDE]);
    ledger[OUTSIDE] = 0u;
    ledger[SPECTRA] += u32(stale);
}
