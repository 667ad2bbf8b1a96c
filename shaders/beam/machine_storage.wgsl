// lavapipe compiles a shader anew for every dispatch if it branches on a uniform.

@group(0) @binding(0) var<storage, read> machine: Machine;
