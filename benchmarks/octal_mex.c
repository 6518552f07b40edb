/* The plain mex loop for an octal game: octal_mex DIGITS COUNT, where DIGITS follow the point.
   Prints its CPU seconds and the sum of the values. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    const char *digits = argv[1];
    int length = (int)strlen(digits), count = atoi(argv[2]);
    uint16_t *values = calloc(count, sizeof *values);
    static int seen_by[1 << 16];
    long total = 0;
    clock_t began = clock();
    for (int heap = 1; heap < count; heap++) {
        for (int taken = 1; taken <= length && taken <= heap; taken++) {
            int digit = digits[taken - 1] - '0', rest = heap - taken;
            if (digit & (rest ? 2 : 1)) seen_by[values[rest]] = heap;
            if (digit & 4)
                for (int part = 1; part <= rest / 2; part++) seen_by[values[part] ^ values[rest - part]] = heap;
        }
        int value = 0;
        while (seen_by[value] == heap) value++;
        values[heap] = (uint16_t)value;
        total += value;
    }
    printf("%f %ld\n", (double)(clock() - began) / CLOCKS_PER_SEC, total);
    return 0;
}
