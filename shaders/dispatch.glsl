// What every compute shader starts with.
//
// Mesa 22's software driver shapes the style of these shaders:
// - It runs both sides of every branch, hence the specialization constants.
// - It reads uniforms slowly inside control flow, hence the copies at the top of main.
// - It compiles a large shader anew at every dispatch if a much-used uniform decides a branch or
//   a loop, hence `disguised`. With MESA_SHADER_CACHE_DISABLE=true, that shows as slow frames.
// - The min or max of two floats takes three instructions, unless one is a constant.
// - It ends an invocation's loops after 65,535 iterations in all, hence a bound on every loop.
// - It runs a loop that tests only at the top once more than its count. And a loop that tests only
//   at the bottom can hand wrong results to lanes that leave before others. So a loop whose count
//   varies and whose results are used afterwards tests at both ends.
#extension GL_EXT_control_flow_attributes : require

#include "interface.glsl"
#include "layout.h"

#if !defined(HOST_SETS_GROUP_SIZE)
layout(local_size_x = GROUP_SIZE) in;
#elif defined(LIST_INTERFACE)
CONSTANT(int, INVOCATIONS);
#else
layout(local_size_x_id = ID_INVOCATIONS) in;
#endif

int group_index() {
    return int(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x);
}

int invocation_index() {
    return group_index() * int(gl_WorkGroupSize.x) + int(gl_LocalInvocationID.x);
}

// Where each invocation takes `items` things, so that their reads overlap: the index of one.
int item_index(int item, int items) {
    return (group_index() * items + item) * GROUP_SIZE + int(gl_LocalInvocationID.x);
}

// Of a lone bit, or of bits below the 24th; 0 if none is set. A software driver would run findMSB
// and findLSB lane by lane.
int highest_bit(int bits) {
    return max((floatBitsToInt(float(bits)) >> 23) - 127, 0);
}

int lowest_bit(int bits) {
    return highest_bit(bits & -bits);
}

// The same value, since z is always 0, but no longer a uniform to the compiler.
int disguised(int value) {
    return value + int(gl_WorkGroupID.z);
}

// The same value. Stored without this, it has its last arithmetic redone a lane at a time.
uint settled(uint value) {
    return max(value, gl_WorkGroupID.z);
}
