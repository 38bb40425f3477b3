/* Sends the calls of `ispc --math-lib=svml` to glibc's libmvec, which passes vectors the same way.
 */
#define ALIAS(from, to) __asm__(".globl " #from "\n" #from ": jmp " #to "@PLT");
#define ONE(name)                                                                                  \
    ALIAS(__svml_##name##4_l9, _ZGVdN4v_##name) ALIAS(__svml_##name##f8_l9, _ZGVdN8v_##name##f)
#define TWO(name)                                                                                  \
    ALIAS(__svml_##name##4_l9, _ZGVdN4vv_##name) ALIAS(__svml_##name##f8_l9, _ZGVdN8vv_##name##f)
ONE(sin) ONE(cos) ONE(exp) ONE(log) TWO(pow) TWO(atan2)
