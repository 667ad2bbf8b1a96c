// A cell's level as a plain f32 or f64.

alias State = Real;

fn level(state: State) -> Real {
    return state;
}

fn difference(a: State, b: State) -> Real {
    return a - b;
}

fn plus(state: State, change: Real) -> State {
    return state + change;
}
