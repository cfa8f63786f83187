// Its columns are the turned axes. `q` is w, x, y, z, of any length; all zeros turn nothing.
mat3 rotation_of(vec4 q) {
    float largest = max(max(abs(q.x), abs(q.y)), max(abs(q.z), abs(q.w)));
    q = largest > 0.0 ? normalize(q / largest) : vec4(1, 0, 0, 0);
    mat3 crossing = mat3(0, q.w, -q.z, -q.w, 0, q.y, q.z, -q.y, 0);
    return mat3(2.0 * q.x * q.x - 1.0) + 2.0 * (outerProduct(q.yzw, q.yzw) + q.x * crossing);
}
