// Plain CUDA for the work of `wgphys bench beam.track beam.deposit`. beam_cuda.py runs it.

__device__ float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__device__ float3 operator-(float3 a, float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
__device__ float3 operator*(float s, float3 a) { return {s * a.x, s * a.y, s * a.z}; }
__device__ float3 xyz(float4 a) { return {a.x, a.y, a.z}; }
__device__ float3 blend(float3 a, float3 b, float t) { return a + t * (b - a); }

constexpr int MAP_NODES = 128;

__device__ float3 trilinear(const float4* __restrict__ node, float3 t) {
    constexpr int Y = MAP_NODES, Z = MAP_NODES * MAP_NODES;
    auto edge = [&](int first) { return blend(xyz(node[first]), xyz(node[first + 1]), t.x); };
    return blend(blend(edge(0), edge(Y), t.y), blend(edge(Z), edge(Z + Y), t.y), t.z);
}

// Relativistic RK4, with all steps in one launch. Lengths are in cells, and the maps hold q E dt / mc
// and q B dt / m. An ion that leaves them stops, with w = 1.
extern "C" __global__ void track(float4* positions, float4* momenta, const float4* __restrict__ electric,
                                 const float4* __restrict__ magnetic, int count, int steps, float light_step) {
    int ion = blockIdx.x * blockDim.x + threadIdx.x;
    if (ion >= count) return;
    float3 x = xyz(positions[ion]), u = xyz(momenta[ion]);
    bool lost = false;
    for (int step = 0; step < steps && !lost; step++) {
        float3 dx = {}, du = {}, sum_x = {}, sum_u = {};
#pragma unroll
        for (int stage = 0; stage < 4; stage++) {
            float share = 0.5f * ((stage + 1) / 2), weight = stage == 0 || stage == 3 ? 1.0f : 2.0f;
            float3 p = x + share * dx, v = u + share * du;
            if (fminf(fminf(p.x, p.y), p.z) < 0.0f || fmaxf(fmaxf(p.x, p.y), p.z) >= MAP_NODES - 1) {
                lost = true;
                break;
            }
            float3 corner = {floorf(p.x), floorf(p.y), floorf(p.z)};
            int node = int(corner.x) + MAP_NODES * (int(corner.y) + MAP_NODES * int(corner.z));
            float3 e = trilinear(electric + node, p - corner), b = trilinear(magnetic + node, p - corner);
            v = rsqrtf(1.0f + v.x * v.x + v.y * v.y + v.z * v.z) * v;
            dx = light_step * v;
            du = e + float3{v.y * b.z - v.z * b.y, v.z * b.x - v.x * b.z, v.x * b.y - v.y * b.x};
            sum_x = sum_x + weight * dx;
            sum_u = sum_u + weight * du;
        }
        x = x + (1.0f / 6.0f) * sum_x;
        u = u + (1.0f / 6.0f) * sum_u;
    }
    positions[ion] = {x.x, x.y, x.z, float(lost)};
    momenta[ion] = {u.x, u.y, u.z, 0.0f};
}

constexpr int GRID_NODES = 32;

// Cloud-in-cell with float atomics. Positions are in cells.
extern "C" __global__ void deposit(const float4* __restrict__ positions, float* charges, int count) {
    int ion = blockIdx.x * blockDim.x + threadIdx.x;
    if (ion >= count) return;
    float3 p = xyz(positions[ion]);
    if (fminf(fminf(p.x, p.y), p.z) < 0.0f || fmaxf(fmaxf(p.x, p.y), p.z) >= GRID_NODES - 1) return;
    float3 corner = {floorf(p.x), floorf(p.y), floorf(p.z)}, t = p - corner;
    float* node = charges + int(corner.x) + GRID_NODES * (int(corner.y) + GRID_NODES * int(corner.z));
    for (int i = 0; i < 8; i++) {
        float weight = (i & 1 ? t.x : 1 - t.x) * (i & 2 ? t.y : 1 - t.y) * (i & 4 ? t.z : 1 - t.z);
        atomicAdd(node + (i & 1) + GRID_NODES * ((i >> 1 & 1) + GRID_NODES * (i >> 2)), weight);
    }
}
