// Where two groups meet, a pixel takes a share of the look on the other side.

// A word for each of four pixels, and for those a row away.
struct Rows {
    uvec4 above, here, below;
};

// The same, with those a column away.
struct Around {
    uvec4 here, left, right, above, below;
};

Around around(Rows rows, uint before, uint after) {
    return Around(rows.here, uvec4(before, rows.here.xyz), uvec4(rows.here.yzw, after), rows.above, rows.below);
}

struct Seams {
    ivec4 groups, rivals;
    uvec4 rival_colors;
    vec4 shares; // of the rivals
    mat4 ahead;  // the own group's lead to the left, to the right, above and below
};

// Of a pixel's neighbours, the one that lies deepest in the other group.
uvec4 at_lowest(mat4 leads, Around words) {
    uvec4 across = mix(words.left, words.right, lessThan(leads[1], leads[0]));
    uvec4 down = mix(words.above, words.below, lessThan(leads[3], leads[2]));
    return mix(across, down, lessThan(min(leads[2], leads[3]), min(leads[0], leads[1])));
}

Seams find_seams(Around leads, Around colors) {
    mat4 ahead = mat4(lead_at(leads.here, leads.left), lead_at(leads.here, leads.right),
                      lead_at(leads.here, leads.above), lead_at(leads.here, leads.below));
    vec4 across = ahead[1] - ahead[0], down = ahead[3] - ahead[2];
    vec4 distances = 2.0 * margins_of(leads.here) * inversesqrt(across * across + down * down + 1e-30);
    bvec4 is_crossed = lessThan(min(min(ahead[0], ahead[1]), min(ahead[2], ahead[3])), vec4(0));
    return Seams(leaders_of(leads.here), leaders_of(at_lowest(ahead, leads)), at_lowest(ahead, colors),
                 mix(vec4(0), max(0.5 - distances, 0.0), is_crossed), ahead);
}
