// A cell's level in fixed point.

alias State = vec2u;

fn level(state: State) -> f32 {
    return fixed_value(state, QUANTUM);
}

fn difference(a: State, b: State) -> f32 {
    return fixed_difference(a, b, QUANTUM);
}

fn plus(state: State, change: f32) -> State {
    return fixed_plus(state, change * (1.0 / QUANTUM));
}
