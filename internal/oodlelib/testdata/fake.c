/* A stand-in with the signature of Oodle's entry point. Its "codec" skips two
   header bytes and adds the fuzz_safe argument to each of the others. */
#include <stdint.h>

intptr_t OodleLZ_Decompress(const uint8_t *src, intptr_t src_size, uint8_t *dst, intptr_t dst_size,
                            int fuzz_safe, int check_crc, int verbosity,
                            void *window, intptr_t window_size, void *callback, void *callback_data,
                            void *scratch, intptr_t scratch_size, int thread_phase) {
    if (check_crc || verbosity || window || window_size || callback || callback_data ||
        scratch || scratch_size || thread_phase != 3)
        return 0;
    intptr_t n = 0;
    for (; n < dst_size && n + 2 < src_size; n++)
        dst[n] = src[n + 2] + fuzz_safe;
    return n;
}
