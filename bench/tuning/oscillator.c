/* A Duffing oscillator: a long chain of dependent steps, so the lanes in flight matter. */
float fitness(const float *x)
{
    float damping = x[0], stiffness = x[1], hardening = x[2];
    float position = x[3], speed = 0.0f, energy = 0.0f;
    for (int step = 0; step < 400; step++) {
        speed -=
            0.01f * (damping * speed + position * (stiffness + hardening * position * position));
        position += 0.01f * speed;
        energy += position * position;
    }
    return energy;
}
