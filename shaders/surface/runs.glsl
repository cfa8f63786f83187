// Runs of slots, as liquid_list.comp lists them: first the clusters, and later the kernels.

READS(uint, list);
READS(vec4, particles);

struct Run {
    int first, end;
};

Run run_at(int item) {
    return Run(int(texelFetch(list, item).x), int(texelFetch(list, item + 1).x));
}

// Of masses about a point.
struct Moments {
    float mass;
    vec3 first;
    vec3 squares, products; // xx, yy, zz; xy, yz, zx
};

const Moments NO_MOMENTS = Moments(0.0, vec3(0), vec3(0), vec3(0));

void add_mass(inout Moments sum, vec3 apart, float mass) {
    vec3 first = mass * apart;
    sum = Moments(sum.mass + mass, sum.first + first, sum.squares + first * apart,
                  sum.products + first * apart.yzx);
}

// About the first particle.
Moments moments_of(Run run) {
    vec3 origin = texelFetch(particles, run.first).xyz;
    Moments sum = NO_MOMENTS;
    for (int slot = run.first; slot < run.end; slot++) {
        vec4 particle = texelFetch(particles, slot);
        add_mass(sum, particle.xyz - origin, particle.w);
        if (slot + 1 >= run.end) break;
    }
    return sum;
}
