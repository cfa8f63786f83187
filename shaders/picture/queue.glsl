// How gather.comp shares a tile among a team, and hands it on to the next round.

shared vec4 team_sums[TEAM > 1 ? GROUP_SIZE : 1];

// The first member gets the sum, added in a fixed order.
void join(inout vec4 sum) {
    uint lane = gl_LocalInvocationID.x;
    [[unroll]] for (int apart = TEAM / 2; apart > 0; apart /= 2) {
        if (member >= apart && member < 2 * apart) team_sums[lane] = sum;
        barrier();
        if (member < apart) sum += team_sums[lane + apart];
    }
    barrier();
}

void join_team() {
    EACH_QUAD {
        if (HAS_VALUES) join(values[quad]);
        if (AREAS) join(specks[quad]);
        if (COLORS) {
            join(colors[quad].red);
            join(colors[quad].green);
            join(colors[quad].blue);
            join(colors[quad].weight);
        }
    }
}

void join_queue(ivec3 place) {
    int entry = int(imageAtomicAdd(next_round, push.round.index + 1, 1u));
    if (entry == 0) ask_for_round(push.round, push.later_groups);
    imageStore(next_round, push.queue + 2 * entry, uvec4(corner.x >> 2 | corner.y << 13 | group << 28));
    imageStore(next_round, push.queue + 2 * entry + 1, uvec4(place.x | place.y << 4 | place.z << 7));
}

// Sets the corner and the group, and returns the place.
ivec3 leave_queue(int entry) {
    uint tile = texelFetch(this_round, push.queue + 2 * entry).x;
    corner = ivec2((tile & 0x1fffu) << 2, tile >> 13 & 0x7fffu);
    group = int(tile >> 28);
    return ivec3(texelFetch(this_round, push.queue + 2 * entry + 1).xxx >> uvec3(0, 4, 7) & uvec3(15, 7, ~0u));
}
