/* Euler steps of the Lotka-Volterra equations: each waits for the last. */
float fitness(const float *x, int n)
{
    float breeding = x[0], hunting = x[1];
    float feeding = x[2], starving = x[3];
    float hares = 1.0f, foxes = 1.0f, total = 0.0f;
    for (int day = 0; day < 500; day++) {
        float more_hares = hares * (breeding - hunting * foxes);
        float more_foxes = foxes * (feeding * hares - starving);
        hares += 0.001f * more_hares;
        foxes += 0.001f * more_foxes;
        total += (hares - 0.5f) * (hares - 0.5f);
    }
    return total;
}
