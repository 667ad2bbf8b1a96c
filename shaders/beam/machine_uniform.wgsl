// GPUs read uniforms for free.

@group(0) @binding(0) var<uniform> machine: Machine;
