/* Lennard-Jones energy of a cluster with a shifted cutoff and a soft core for overlapping atoms. */

#define CUTOFF 2.5f
#define CORE 0.8f

static inline float pair_energy(float r2)
{
    float inv6 = 1.0f / (r2 * r2 * r2);
    return 4.0f * inv6 * (inv6 - 1.0f);
}

static inline float fitness(const varying float *uniform x, uniform int n)
{
    const float shift = pair_energy(CUTOFF * CUTOFF);
    uniform int atoms = n / 3;
    float energy = 0.0f;

    for (uniform int i = 0; i < atoms - 1; i++) {
        const varying float *uniform a = x + 3 * i;
        for (uniform int j = i + 1; j < atoms; j++) {
            const varying float *uniform b = x + 3 * j;
            float dx = a[0] - b[0], dy = a[1] - b[1], dz = a[2] - b[2];
            float r2 = dx * dx + dy * dy + dz * dz;
            if (r2 > CUTOFF * CUTOFF)
                continue;
            if (r2 < CORE * CORE)
                energy +=
                    pair_energy(CORE * CORE) - shift + 100.0f * (CORE - __sqrt_varying_float(r2));
            else
                energy += pair_energy(r2) - shift;
        }
    }
    return energy;
}
