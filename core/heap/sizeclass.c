/* core/heap/sizeclass.c: Go's 67 size classes. */
#include "core/heap/heap.h"

/* clang-format off */
#define C(bytes, pages) {bytes, pages, UINT32_MAX / (bytes) + 1}
const struct size_class size_classes[SIZE_CLASSES] = {
    {0, 0, 0},
    C(8, 1), C(16, 1), C(24, 1), C(32, 1), C(48, 1), C(64, 1), C(80, 1), C(96, 1), C(112, 1),
    C(128, 1), C(144, 1), C(160, 1), C(176, 1), C(192, 1), C(208, 1), C(224, 1), C(240, 1),
    C(256, 1), C(288, 1), C(320, 1), C(352, 1), C(384, 1), C(416, 1), C(448, 1), C(480, 1),
    C(512, 1), C(576, 1), C(640, 1), C(704, 1), C(768, 1), C(896, 1), C(1024, 1), C(1152, 1),
    C(1280, 1), C(1408, 2), C(1536, 1), C(1792, 2), C(2048, 1), C(2304, 2), C(2688, 1), C(3072, 3),
    C(3200, 2), C(3456, 3), C(4096, 1), C(4864, 3), C(5376, 2), C(6144, 3), C(6528, 4), C(6784, 5),
    C(6912, 6), C(8192, 1), C(9472, 7), C(9728, 6), C(10240, 5), C(10880, 4), C(12288, 3),
    C(13568, 5), C(14336, 7), C(16384, 2), C(18432, 9), C(19072, 7), C(20480, 5), C(21760, 8),
    C(24576, 3), C(27264, 10), C(28672, 7), C(32768, 4),
};

const uint8_t tri_size_class_by_words[] = {
    0, 1, 2, 3, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9, 10, 10,
    11, 11, 12, 12, 13, 13, 14, 14, 15, 15, 16, 16, 17, 17, 18, 18,
    19, 19, 19, 19, 20, 20, 20, 20, 21, 21, 21, 21, 22, 22, 22, 22,
    23, 23, 23, 23, 24, 24, 24, 24, 25, 25, 25, 25, 26, 26, 26, 26,
};
/* clang-format on */

const struct tri_type tri_pointer_type = {.name = "pointer", .size = WORD_BYTES, .pointers = 1};

unsigned search_size_classes(size_t bytes)
{
    unsigned low = 0, high = SIZE_CLASSES - 1;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (size_classes[middle].bytes < bytes)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
