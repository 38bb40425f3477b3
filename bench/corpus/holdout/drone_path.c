/* Length, bending and collision cost of a Catmull-Rom flight path among spherical obstacles. */
#include <math.h>

#define WAYPOINTS 6
#define SAMPLES 10
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct vec3 {
    float x, y, z;
} vec3;

typedef struct sphere {
    vec3 centre;
    float radius;
} sphere;

static const vec3 home = {0, 0, 5}, goal = {100, 100, 5};
static const sphere obstacles[] = {
    {{25, 30, 10}, 14}, {{50, 50, 20}, 18}, {{75, 60, 5}, 12}, {{40, 80, 15}, 10}};

static inline vec3 add(vec3 a, vec3 b)
{
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 sub(vec3 a, vec3 b)
{
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 scale(vec3 a, float k)
{
    return (vec3){a.x * k, a.y * k, a.z * k};
}

static inline float dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float length(vec3 a)
{
    return sqrtf(dot(a, a));
}

static vec3 spline(const vec3 p[4], float t)
{
    float t2 = t * t, t3 = t2 * t;
    vec3 sum = scale(p[0], -t3 + 2 * t2 - t);
    sum = add(sum, scale(p[1], 3 * t3 - 5 * t2 + 2));
    sum = add(sum, scale(p[2], -3 * t3 + 4 * t2 + t));
    return scale(add(sum, scale(p[3], t3 - t2)), 0.5f);
}

static float intrusion(const sphere *s, vec3 at)
{
    float depth = s->radius - length(sub(at, s->centre));
    return depth > 0 ? depth * depth : 0;
}

float fitness(const float *genes, int n)
{
    vec3 knots[WAYPOINTS + 4];
    knots[0] = knots[1] = home;
    for (int i = 0; i < WAYPOINTS; i++)
        knots[i + 2] = (vec3){genes[3 * i], genes[3 * i + 1], 0.4f * genes[3 * i + 2]};
    knots[WAYPOINTS + 2] = knots[WAYPOINTS + 3] = goal;

    vec3 last = home, last_step = {0, 0, 0};
    float cost = 0;
    for (int segment = 0; segment <= WAYPOINTS; segment++) {
        for (int s = 1; s <= SAMPLES; s++) {
            vec3 here = spline(&knots[segment], (float)s / SAMPLES);
            vec3 step = sub(here, last), bend = sub(step, last_step);
            cost += length(step) + 0.1f * dot(bend, bend);
            for (unsigned o = 0; o < COUNT_OF(obstacles); o++)
                cost += intrusion(&obstacles[o], here);
            last = here;
            last_step = step;
        }
    }
    return cost;
}
