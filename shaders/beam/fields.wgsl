// The external field: a sum of placed sources, sorted by kind. Twin: src/solvers/beam/fields/mod.rs.

// Stands for r = 0 in a divisor.
const TINY_RADIUS = 1e-9;

// Of one source, in its own axes.
struct Field {
    electric: vec3f,
    magnetic: vec3f,
    // False beyond its edge.
    defined: bool,
}

struct Sum {
    electric: vec3f,
    magnetic: vec3f,
    electric_precedence: u32,
    magnetic_precedence: u32,
    adrift: bool,
}

fn axes_of(source: u32) -> mat3x3f {
    let frame = machine.sources[source].frame;
    return mat3x3f(frame[0].xyz, frame[1].xyz, frame[2].xyz);
}

fn to_local(source: u32, position: vec3f) -> vec3f {
    return (position - machine.sources[source].origin) * axes_of(source);
}

fn in_region(source: u32, p: vec3f) -> bool {
    return !REGIONS || (all(p >= machine.sources[source].low) && all(p < machine.sources[source].high));
}

// The first test folds at compile time, which drops the code of kinds that a scene lacks.
fn is_among(source: u32, first: u32, end: u32) -> bool {
    return first < end && source >= first && source < end;
}

fn field_of(source: u32, slot: u32, p: vec3f) -> Field {
    if is_among(source, 0u, FIRST_POWER_LAW) {
        return Field(machine.sources[source].shape[0].xyz, machine.sources[source].shape[1].xyz, true);
    } else if is_among(source, FIRST_POWER_LAW, FIRST_SECTOR) {
        return power_law(source, p);
    } else if is_among(source, FIRST_SECTOR, FIRST_MEDIAN_PLANE) {
        return sector(source, p);
    } else if is_among(source, FIRST_MEDIAN_PLANE, FIRST_DEE) {
        return median_plane(source, p);
    } else if is_among(source, FIRST_DEE, FIRST_BUNCHER) {
        return Field(dee(source, p), vec3f(), true);
    } else if is_among(source, FIRST_BUNCHER, FIRST_INFLECTOR) {
        return Field(buncher(source, p), vec3f(), true);
    } else if is_among(source, FIRST_INFLECTOR, FIRST_MAP) {
        return Field(inflector(source, p), vec3f(), true);
    } else if is_among(source, FIRST_MAP, SOURCES) {
        return map(source, slot, p);
    }
    return Field();
}

fn add_source(sum: ptr<function, Sum>, source: u32, slot: u32, position: vec3f, now: Instant) {
    var p = position;
    if PLACED {
        p = to_local(source, position);
    }
    if !in_region(source, p) {
        return;
    }
    var field = field_of(source, slot, p);
    let flags = machine.sources[source].table.w;
    if !field.defined {
        (*sum).adrift |= (flags & CONFINES) != 0u;
        return;
    }
    if PRECEDENCES {
        let precedence = flags >> PRECEDENCE_SHIFT;
        if (flags & ELECTRIC) != 0u && precedence > (*sum).electric_precedence {
            (*sum).electric = vec3f();
            (*sum).electric_precedence = precedence;
        } else if (flags & ELECTRIC) == 0u && precedence > (*sum).magnetic_precedence {
            (*sum).magnetic = vec3f();
            (*sum).magnetic_precedence = precedence;
            (*sum).adrift = false;
        }
    }
    if PLACED {
        field.electric = axes_of(source) * field.electric;
        field.magnetic = axes_of(source) * field.magnetic;
    }
    var strength = machine.sources[source].scale;
    if OSCILLATORS > 0u && machine.sources[source].oscillator != STATIC {
        strength *= cosine(phase(machine.sources[source].oscillator, machine.sources[source].rate, now));
    }
    (*sum).electric += strength * field.electric;
    (*sum).magnetic += strength * field.magnetic;
}

fn field_at(position: vec3f, now: Instant) -> Sum {
    var sum = Sum();
    // The first two of the formulas and of the grid maps are written out, so that their kinds and
    // parameters are known at compile time, and so that the maps' cells can stay in registers.
    if FIRST_MAP > 0u {
        add_source(&sum, 0u, NOT_KEPT, position, now);
    }
    if FIRST_MAP > 1u {
        add_source(&sum, 1u, NOT_KEPT, position, now);
    }
    if FIRST_MAP > 2u {
        for (var source = 2u; source < FIRST_MAP; source++) {
            add_source(&sum, source, NOT_KEPT, position, now);
        }
    }
    if SOURCES > FIRST_MAP {
        add_source(&sum, FIRST_MAP, 0u, position, now);
    }
    if SOURCES > FIRST_MAP + 1u {
        add_source(&sum, FIRST_MAP + 1u, 1u, position, now);
    }
    if SOURCES > FIRST_MAP + 2u {
        for (var source = FIRST_MAP + 2u; source < SOURCES; source++) {
            add_source(&sum, source, NOT_KEPT, position, now);
        }
    }
    return sum;
}
