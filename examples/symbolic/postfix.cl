/* Runs a program of the characters x 1 + - * on eight rows at a time. A malformed one scores NaN.
 */
kernel void postfix(global const uchar *programs, global const uint *offsets, uint count,
                    global const float *x, global const float *y, global float *errors)
{
    size_t individual = get_global_id(0);
    if (individual >= count)
        return;
    float8 stack[DEPTH], sum = 0;
    for (int block = 0; block < x_rows / 8; block++) {
        int depth = 0;
        for (uint i = offsets[individual]; i < offsets[individual + 1] && depth >= 0; i++) {
            uchar word = programs[i];
            bool leaf = word == 'x' || word == '1';
            if (leaf ? depth == DEPTH : depth < 2) {
                depth = -1;
            } else if (leaf) {
                stack[depth++] = word == 'x' ? vload8(block, x) : (float8)1;
            } else {
                float8 right = stack[--depth], left = stack[depth - 1];
                stack[depth - 1] = word == '+'   ? left + right
                                   : word == '-' ? left - right
                                                 : left * right;
            }
        }
        float8 miss = depth == 1 ? stack[0] - vload8(block, y) : (float8)NAN;
        sum += miss * miss;
    }
    errors[individual] = dot(sum.lo + sum.hi, (float4)1);
}
