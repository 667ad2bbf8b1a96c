// The closures, at the start of the step. Twin: src/solvers/porous/properties.rs.

fn porosity(cell: Cell) -> f32 {
    let bed = bed_of(cell);
    return bed.porosity + bed.porosity_gain * old_value(CONVERSION, cell);
}

fn gas_temperature(cell: Cell) -> f32 {
    return tables.air.temperature + old_value(GAS, cell);
}

fn still_pressure(cell: Cell) -> f32 {
    return tables.spans[span(cell, VERTICAL)].pressure;
}

fn still_density(cell: Cell) -> f32 {
    return tables.spans[span(cell, VERTICAL)].density;
}

// How much denser than the still atmosphere the gas law makes the gas, as a share of that.
fn compression(cell: Cell) -> f32 {
    return (old_value(PRESSURE, cell) * tables.air.temperature / still_pressure(cell) - old_value(GAS, cell)) / gas_temperature(cell);
}

// Within the pores.
fn true_density(cell: Cell) -> f32 {
    return still_density(cell) * (1.0 + compression(cell));
}

// The gas that a volume of bed holds.
fn stored_density(cell: Cell) -> f32 {
    return bed_of(cell).porosity * still_density(cell) + old_value(DENSITY, cell);
}

// Of that, by pressure.
fn compressibility(cell: Cell) -> f32 {
    return porosity(cell) / (tables.air.gas_constant * gas_temperature(cell));
}

// Sutherland's law.
fn viscosity(cell: Cell) -> f32 {
    let t = gas_temperature(cell);
    return tables.air.sutherland_coefficient * t * sqrt(t) / (t + tables.air.sutherland_temperature);
}

// Per volume and second: the gas of what burnt in the last step.
fn release(cell: Cell) -> f32 {
    return bed_of(cell).gas_release * work[BURNT + old_half * CELLS + cell.index] / dt;
}

// The flux of a field down a unit gradient.
fn conductivity(field: u32, cell: Cell) -> f32 {
    if field == SOLID {
        return (1.0 - porosity(cell)) * bed_of(cell).conductivity;
    } else if field == GAS {
        return porosity(cell) * tables.air.conductivity;
    }
    // (T / 273 K)^1.75
    let ratio = gas_temperature(cell) / DIFFUSION_TEMPERATURE;
    return stored_density(cell) * bed_of(cell).diffusivity * ratio * sqrt(ratio * sqrt(ratio));
}

// How much of a field a kilogram of gas carries.
fn carried(field: u32) -> f32 {
    return select(f32(field == OXYGEN), tables.air.specific_heat, field == GAS);
}

// Of the solid, once the step's fuel has burnt.
fn capacity(cell: Cell) -> f32 {
    let bed = bed_of(cell);
    return bed.capacity + bed.capacity_gain * new_value(CONVERSION, cell);
}
