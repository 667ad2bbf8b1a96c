// The heat that flows into a cell. Twin: src/solvers/heat/balance.rs.

struct Balance {
    own: Point,
    valid: vec2<Real>,
    // Of the level.
    rate: Real,
    // Euler's method is stable up to 2 over this.
    stiffness: Real,
    // Of the cell and its surfaces.
    coldest: Real,
    hottest: Real,
    // How the rate answers to what lies beyond the lower and upper face, along the last two axes.
    couplings: vec4<Real>,
}

struct Site {
    index: u32,
    cell: vec3u,
    field: u32,
    material: u32,
    law: Law,
}

// Per area: the flux into the cell, and by how much it falls as the cell's level rises.
fn interface_flux(site: Site, own: Point, axis: u32, side: u32, material: u32) -> vec2<Real> {
    let law = law_of(material, site.field);
    let other = point_at(site.index + (2u * side - 1u) * STRIDES[axis], law);
    let k = vec2(conductivity(own, site.law), conductivity(other, law));
    let depths = vec2(spacing(axis, site.cell[axis]).z, spacing(axis, site.cell[axis] + 2u * side - 1u).z);
    if k.x * k.y == 0.0 {
        return vec2<Real>();
    }
    let conductance = 1.0 / (depths.x / k.x + depths.y / k.y + scalar(CONTACTS + site.material * MATERIALS + material));
    return conductance * vec2(temperature_rise(own, other), own.warming);
}

fn add_same_material(sum: ptr<function, Balance>, site: Site, axis: u32, side: u32) -> Real {
    let weight = spacing(axis, site.cell[axis])[side];
    let other = point_at(min(site.index + (2u * side - 1u) * STRIDES[axis], FIELDS * CELLS - 1u), site.law);
    (*sum).rate += weight * potential_rise((*sum).own, other);
    (*sum).stiffness += 2.0 * weight * (*sum).own.slope;
    return weight * (*sum).own.slope;
}

// These two return the coupling. A face of the boundary books its flux times `weight`, if it `books` at all.
fn add_face(sum: ptr<function, Balance>, site: Site, axis: u32, side: u32, books: bool, weight: Real) -> Real {
    let position = site.cell[axis];
    let share = exposure(axis, position)[side];
    if position != side * (COUNTS[axis] - 1u) {
        let material = byte(site.index % CELLS + (2u * side - 1u) * STRIDES[axis]) % PLAIN;
        if material == site.material {
            return add_same_material(sum, site, axis, side);
        }
        let across = share * interface_flux(site, (*sum).own, axis, side, material);
        (*sum).rate += across.x;
        (*sum).stiffness += 2.0 * across.y;
        return across.y;
    }
    let heat = heating(site.cell, site.material, site.field, site.law.coupling > 0.0, 2u * axis + side);
    if site.field > 0u {
        (*sum).rate += share * heat;
        return 0.0;
    }
    let face = face_index(site.cell, axis, side);
    let outer = surface((*sum).own, site.law, byte(CELLS + face), spacing(axis, position).z, heat);
    if books {
        report[FACE_SUMS + face] += weight * outer.flux;
    }
    (*sum).rate += share * (outer.flux + heat);
    (*sum).stiffness += share * outer.stiffness;
    (*sum).coldest = min((*sum).coldest, outer.temperature);
    (*sum).hottest = max((*sum).hottest, outer.temperature);
    return share * outer.stiffness;
}

fn balance(index: u32, books: bool, weight: Real) -> Balance {
    let code = byte(index % CELLS);
    let field = select(0u, index / CELLS, FIELDS > 1u);
    let site = Site(index, cell_at(index), field, code % PLAIN, law_of(code % PLAIN, field));
    let own = point_at(index, site.law);
    var sum = Balance(own, site.law.valid, 0.0, 0.0, own.temperature, own.temperature, vec4<Real>());
    // Every cell is first taken to be plain, so that no load waits for its byte.
    if FIRST_AXIS == 0u {
        add_same_material(&sum, site, 0u, 0u);
        add_same_material(&sum, site, 0u, 1u);
    }
    if FIRST_AXIS <= 1u {
        sum.couplings.x = add_same_material(&sum, site, 1u, 0u);
        sum.couplings.y = add_same_material(&sum, site, 1u, 1u);
    }
    sum.couplings.z = add_same_material(&sum, site, 2u, 0u);
    sum.couplings.w = add_same_material(&sum, site, 2u, 1u);
    if code < PLAIN {
        sum.rate = 0.0;
        sum.stiffness = 0.0;
        for (var face = 2u * FIRST_AXIS; face < 6u; face++) {
            let coupling = add_face(&sum, site, face / 2u, face % 2u, books, weight);
            sum.couplings = select(sum.couplings, vec4(coupling), vec4u(face) == vec4u(2u, 3u, 4u, 5u));
        }
    }
    sum.rate += heating(site.cell, site.material, field, site.law.coupling > 0.0, VOLUME);
    if FIELDS > 1u {
        let other = point_at((index + CELLS) % (2u * CELLS), law_of(site.material, 1u - field));
        sum.rate += site.law.coupling * temperature_rise(own, other);
        sum.stiffness += 2.0 * site.law.coupling * own.warming;
    }
    sum.rate *= site.law.per_capacity;
    sum.stiffness *= site.law.per_capacity;
    sum.couplings *= site.law.per_capacity;
    return sum;
}

fn is_valid(x: Real, valid: vec2<Real>) -> bool {
    return x >= valid.x && x <= valid.y;
}
