/* What svml.c does for AVX2, for the names that ISPC calls on AVX-512. */
#define ALIAS(from, to) __asm__(".globl " #from "\n" #from ": jmp " #to "@PLT")
#define BOTH(name, operands)                                                                       \
    ALIAS(__svml_##name##8_z0, _ZGVeN8##operands##_##name);                                        \
    ALIAS(__svml_##name##f16_z0, _ZGVeN16##operands##_##name##f)

BOTH(sin, v);
BOTH(cos, v);
BOTH(exp, v);
BOTH(log, v);
BOTH(pow, vv);
BOTH(atan2, vv);
