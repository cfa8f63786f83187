// The shader's side of src/gpu/rounds.h.

WRITES(uvec4, round_requests); // from FIRST_SAVED_TEXEL on, the shader's own

// Has another round run, of at least so many groups. All that ask in one round must agree on that.
void ask_for_round(Round round, int groups) {
    int rows = (groups + SLICE_GROUPS - 1) / SLICE_GROUPS;
    imageStore(round_requests, round.request_slot, uvec4(min(groups, SLICE_GROUPS), rows, 1, 0));
}
