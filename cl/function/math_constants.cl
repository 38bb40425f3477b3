/*
 * The constants of math.cl for one precision. Each series is a minimax fit for the relative error
 * of the function, highest power first:
 *
 *     SINE          (sin r - r) / r^3 in r^2      |r| <= pi / 2 and a little
 *     EXP, EXPM1    (e^r - 1 - r) / r^2 in r      |r| <= ln 2 / 2
 *     LOG, POW_LOG  2 (atanh s - s) / s^3 in s^2  |s| <= 3 - sqrt 8
 *     ATAN          (atan t - t) / t^3 in t^2     |t| <= 1
 *     ASIN          (asin s - s) / s^3 in s^2     |s| <= 1 / 2
 *     ERF           ln erfc x / x in x            0 <= x <= FITCL_ERF_LIMIT
 */
#undef fitcl_scalar
#undef fitcl_word
#undef FITCL_FRACTION_BITS
#undef FITCL_BIAS
#undef FITCL_SMALLEST_NORMAL
#undef FITCL_ROUNDER
#undef FITCL_HALF_RANGE
#undef FITCL_NEGLIGIBLE
#undef FITCL_EXP_MODERATE
#undef FITCL_EXP_LIMIT
#undef FITCL_EXP2_LIMIT
#undef FITCL_SINH_LIMIT
#undef FITCL_ERF_LIMIT
#undef FITCL_ANGLE_LIMIT
#undef FITCL_PI_FIRST
#undef FITCL_PI_SECOND
#undef FITCL_PI_THIRD
#undef FITCL_PI
#undef FITCL_PI_TAIL
#undef FITCL_TURN_DIGITS
#undef FITCL_1_PI
#undef FITCL_SQRT1_2
#undef FITCL_LN2
#undef FITCL_LN2_TAIL
#undef FITCL_LN10
#undef FITCL_LN10_TAIL
#undef FITCL_LOG2_E
#undef FITCL_LOG10_E
#undef FITCL_LOG10_2
#undef FITCL_LOG10_2_TAIL
#undef FITCL_SINE_SERIES
#undef FITCL_EXP_SERIES
#undef FITCL_EXPM1_SERIES
#undef FITCL_LOG_SERIES
#undef FITCL_POW_LOG_SERIES
#undef FITCL_ATAN_SERIES
#undef FITCL_ASIN_SERIES
#undef FITCL_ERF_SERIES

#if FITCL_MATH_BITS == 32
#define fitcl_scalar float
#define fitcl_word uint
#define FITCL_FRACTION_BITS 23
#define FITCL_BIAS 127
#define FITCL_SMALLEST_NORMAL 0x1p-126f
/* Adding it rounds to an integer, and leaves that in the low bits. */
#define FITCL_ROUNDER 0x1.8p23f
#define FITCL_HALF_RANGE 0x1p64f
#define FITCL_NEGLIGIBLE 0x1p-30f
#define FITCL_EXP_MODERATE 86.0f
/* Beyond these, results are 0 or infinite. */
#define FITCL_EXP_LIMIT 110.0f
#define FITCL_EXP2_LIMIT 160.0f
#define FITCL_SINH_LIMIT 89.5f
#define FITCL_ERF_LIMIT 4.0f
/* Three pieces of pi reduce angles below this. All are positive, which keeps the sign of -0. */
#define FITCL_ANGLE_LIMIT 0x1p17f
#define FITCL_PI_FIRST 0x1.921fb4p+1f
#define FITCL_PI_SECOND 0x1.4442d0p-23f
#define FITCL_PI_THIRD 0x1.84698ap-47f
#define FITCL_PI 0x1.921fb6p+1f
#define FITCL_PI_TAIL (-0x1.777a5cp-24f)
/* 1 / 2 pi, with one word before the point. */
#define FITCL_TURN_DIGITS                                                                          \
    0, 0x28be60db, 0x9391054a, 0x7f09d5f4, 0x7d4d3770, 0x36d8a566, 0x4f10e410, 0x7f9458ea
#define FITCL_1_PI 0x1.45f306p-2f
#define FITCL_SQRT1_2 0x1.6a09e6p-1f
#define FITCL_LN2 0x1.62e430p-1f
#define FITCL_LN2_TAIL (-0x1.05c610p-29f)
#define FITCL_LN10 0x1.26bb1cp+1f
#define FITCL_LN10_TAIL (-0x1.12aabap-25f)
#define FITCL_LOG2_E 0x1.715476p+0f
#define FITCL_LOG10_E 0x1.bcb7b2p-2f
#define FITCL_LOG10_2 0x1.344136p-2f
#define FITCL_LOG10_2_TAIL (-0x1.ec10c0p-27f)
#define FITCL_SINE_SERIES 0x1.5d8bd2p-19f, -0x1.9f6df2p-13f, 0x1.110ed0p-7f, -0x1.55554cp-3f
#define FITCL_EXP_SERIES 0x1.106108p-7f, 0x1.572a32p-5f, 0x1.5557b2p-3f, 0x1.fffdfcp-2f
#define FITCL_EXPM1_SERIES                                                                         \
    0x1.6bebc6p-10f, 0x1.12279cp-7f, 0x1.555674p-5f, 0x1.5554b0p-3f, 0x1.fffffep-2f
#define FITCL_LOG_SERIES 0x1.31e086p-2f, 0x1.995ed6p-2f, 0x1.55557ap-1f
#define FITCL_POW_LOG_SERIES 0x1.f13a9cp-3f, 0x1.23d3e0p-2f, 0x1.999c26p-2f, 0x1.555554p-1f
#define FITCL_ATAN_SERIES                                                                          \
    0x1.7eb0f6p-9f, -0x1.0c1d42p-6f, 0x1.61f32ep-5f, -0x1.3552b8p-4f, 0x1.b4df80p-4f,              \
        -0x1.230aaap-3f, 0x1.9978eep-3f, -0x1.5554dcp-2f
#define FITCL_ASIN_SERIES                                                                          \
    0x1.59cceap-5f, 0x1.8bb4e4p-6f, 0x1.748a30p-5f, 0x1.33016ap-4f, 0x1.5555cap-3f
#define FITCL_ERF_SERIES                                                                           \
    -0x1.256c84p-15f, 0x1.68fd80p-12f, -0x1.30cf5ep-10f, -0x1.432c20p-12f, 0x1.3d83d6p-6f,         \
        -0x1.a5303ap-4f, -0x1.45f26cp-1f, -0x1.20dd76p+0f
#else
#define fitcl_scalar double
#define fitcl_word ulong
#define FITCL_FRACTION_BITS 52
#define FITCL_BIAS 1023
#define FITCL_SMALLEST_NORMAL 0x1p-1022
#define FITCL_ROUNDER 0x1.8p52
#define FITCL_HALF_RANGE 0x1p512
#define FITCL_NEGLIGIBLE 0x1p-60
#define FITCL_EXP_MODERATE 707.0
#define FITCL_EXP_LIMIT 760.0
#define FITCL_EXP2_LIMIT 1100.0
#define FITCL_SINH_LIMIT 710.5
#define FITCL_ERF_LIMIT 6.0
#define FITCL_ANGLE_LIMIT 0x1p30
#define FITCL_PI_FIRST 0x1.921fb54442d18p+1
#define FITCL_PI_SECOND 0x1.1a62633145c06p-53
#define FITCL_PI_THIRD 0x1.c1cd129024e09p-106
#define FITCL_PI 0x1.921fb54442d18p+1
#define FITCL_PI_TAIL 0x1.1a62633145c07p-53
#define FITCL_TURN_DIGITS                                                                          \
    0, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410, 0x7f9458eaf7aef158,             \
        0x6dc91b8e909374b8, 0x01924bba82746487, 0x3f877ac72c4a69cf, 0xba208d7d4baed121,            \
        0x3a671c09ad17df90, 0x4e64758e60d4ce7d, 0x272117e2ef7e4a0e, 0xc7fe25fff7816603,            \
        0xfbcbc462d6829b47, 0xdb4d9fb3c9f2c26d, 0xd3d18fd9a797fa8b, 0x5d49eeb1faf97c5e,            \
        0xcf41ce7de294a4ba, 0x9afed7ec47e35742, 0x1580cc11bf1edaea
#define FITCL_1_PI 0x1.45f306dc9c883p-2
#define FITCL_SQRT1_2 0x1.6a09e667f3bcdp-1
#define FITCL_LN2 0x1.62e42fefa39efp-1
#define FITCL_LN2_TAIL 0x1.abc9e3b39803fp-56
#define FITCL_LN10 0x1.26bb1bbb55516p+1
#define FITCL_LN10_TAIL (-0x1.f48ad494ea3e9p-53)
#define FITCL_LOG2_E 0x1.71547652b82fep+0
#define FITCL_LOG10_E 0x1.bcb7b1526e50ep-2
#define FITCL_LOG10_2 0x1.34413509f79ffp-2
#define FITCL_LOG10_2_TAIL (-0x1.9dc1da994fd21p-59)
#define FITCL_SINE_SERIES                                                                          \
    0x1.8832774f4b198p-49, -0x1.ae4382fe4716cp-41, 0x1.6123cd02fcf75p-33, -0x1.ae6454d46833cp-26,  \
        0x1.71de3a52a0a09p-19, -0x1.a01a01a014d6ep-13, 0x1.11111111110c8p-7, -0x1.5555555555555p-3
#define FITCL_EXP_SERIES                                                                           \
    0x1.ae4716b700841p-26, 0x1.28a9cc7b4f91bp-22, 0x1.71de870588e4ap-19, 0x1.a0199dfbcfb7dp-16,    \
        0x1.a01a018567225p-13, 0x1.6c16c182d3c50p-10, 0x1.1111111111623p-7, 0x1.5555555550caep-5,  \
        0x1.5555555555577p-3, 0x1.000000000000ap-1
#define FITCL_EXPM1_SERIES                                                                         \
    0x1.ae6c7bca1337cp-26, 0x1.28a1f7f72e2b6p-22, 0x1.71de87804564ep-19, 0x1.a019a75794b87p-16,    \
        0x1.a01a017551e36p-13, 0x1.6c16c17ee387dp-10, 0x1.1111111118ef3p-7, 0x1.5555555552298p-5,  \
        0x1.555555555553ap-3, 0x1.0000000000005p-1
#define FITCL_LOG_SERIES                                                                           \
    0x1.2f03f6f565e19p-3, 0x1.39a1e35e1b5e3p-3, 0x1.74663d1c9ca03p-3, 0x1.c71c52138f0f3p-3,        \
        0x1.24924941e20ecp-2, 0x1.999999997ff11p-2, 0x1.5555555555592p-1
#define FITCL_POW_LOG_SERIES                                                                       \
    0x1.0f0ddfad71390p-3, 0x1.0f6742f541a64p-3, 0x1.3b20248cd331ep-3, 0x1.745ce1c88e571p-3,        \
        0x1.c71c724b6767fp-3, 0x1.24924924397f5p-2, 0x1.9999999999d11p-2, 0x1.5555555555555p-1
#define FITCL_ATAN_SERIES                                                                          \
    0x1.bbc6e39009193p-17, -0x1.3f1d8a1a1ca2ep-13, 0x1.b3dd773e08c86p-11, -0x1.7a24409b2e63bp-9,   \
        0x1.d7a3c64e3debcp-8, -0x1.c7803166fa6c9p-7, 0x1.68343147aa8a4p-6, -0x1.e9f2c4edb666ap-6,  \
        0x1.2c2bf5bb793f7p-5, -0x1.59a2c1c1a66b4p-5, 0x1.82da5788cf0a0p-5, -0x1.ae5e4a8f28ab5p-5,  \
        0x1.e1bb9cb730e69p-5, -0x1.110e5043ecc55p-4, 0x1.3b13667b861b4p-4, -0x1.745d11ab82a7ep-4,  \
        0x1.c71c717f9e79ep-4, -0x1.249249237e5a8p-3, 0x1.999999999555cp-3, -0x1.5555555555526p-2
#define FITCL_ASIN_SERIES                                                                          \
    0x1.05cef100e8bc6p-5, -0x1.0af651beacbb2p-6, 0x1.40b2a2e654fe3p-6, 0x1.aab2ea444562cp-8,       \
        0x1.8ee4b098c04c9p-7, 0x1.c6f87e66eac0ap-7, 0x1.1c6c27961ce81p-6, 0x1.6e89ef7eadd44p-6,    \
        0x1.f1c72c6d07341p-6, 0x1.6db6db41d4d82p-5, 0x1.333333336f873p-4, 0x1.5555555555387p-3
#define FITCL_ERF_SERIES                                                                           \
    0x1.4f22f926eedf1p-46, -0x1.3b41ff39ec25cp-41, 0x1.b39a213653133p-38, -0x1.83b6e5099cf82p-37,  \
        -0x1.1676ea79c1cf7p-31, 0x1.f46419547bd98p-28, -0x1.e219724c33299p-25,                     \
        0x1.39c01952ffda7p-22, -0x1.22ca283d069e1p-20, 0x1.754bf1245b6efp-19,                      \
        -0x1.0b9ffc95eaf2bp-18, -0x1.41c0fc6dc5e3ep-19, 0x1.e716a42ebe930p-16,                     \
        -0x1.0cf8f088ea72dp-14, -0x1.b496b6b03db0dp-16, 0x1.356ae9241decep-11,                     \
        -0x1.bca70d78e8439p-10, 0x1.b6b728bc9e65cp-13, 0x1.3966857a471cdp-6,                       \
        -0x1.a4f4e2a16c83dp-4, -0x1.45f306dc9cadep-1, -0x1.20dd750429b6cp+0
#endif
