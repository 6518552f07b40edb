/* Plain hand-written solvers: baselines GAME SIZE prints the CPU seconds, the positions and the sum of their plies.
   With a third word, an ordered game of two heaps is solved twice, and timed over memory that is already touched.
   In these games plies are odd for a win and even for a loss, so one number is a position's whole value. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BEGIN int quickest = INT_MAX, longest = 0
#define REPLY(plies) do { int p = (plies); if (p % 2 == 0 && p < quickest) quickest = p; if (p > longest) longest = p; } while (0)
#define VALUE (1 + (quickest < INT_MAX ? quickest : longest))

static long long positions, total;

static void one_heap(int n) {
    int *plies = malloc(n * sizeof *plies);
    for (int s = n - 1; s >= 1; s--) {
        BEGIN;
        REPLY(s + 1 >= n ? 0 : plies[s + 1]);
        REPLY(2 * s >= n ? 0 : plies[2 * s]);
        total += plies[s] = VALUE;
        positions++;
    }
}

static void shrinking(int n) {
    int *plies = calloc(n + 1, sizeof *plies);
    for (int s = 31; s <= n; s++) {
        BEGIN;
        REPLY(plies[s - 3]);
        REPLY(plies[s - 5]);
        REPLY(plies[s / 4]);
        total += plies[s] = VALUE;
        positions++;
    }
}

#define AT(a, b) ((a) + (b) >= n ? 0 : plies[(long)(a) * n + (b)])

static short *square(int n) {
    static short *plies;
    return plies ? plies : (plies = malloc((long)n * n * sizeof *plies));
}

static void other_steps(int n) {
    short *plies = square(n);
    for (int a = n - 1; a >= 1; a--)
        for (int b = n - 1 - a; b >= 1; b--) {
            BEGIN;
            REPLY(AT(a + 2, b));
            REPLY(AT(3 * a, b));
            REPLY(AT(a, 3 * b));
            REPLY(AT(a, b + 2));
            total += plies[(long)a * n + b] = VALUE;
            positions++;
        }
}

static void two_heaps(int n) {
    short *plies = square(n);
    for (int a = n - 1; a >= 1; a--)
        for (int b = n - 1 - a; b >= 1; b--) {
            BEGIN;
            REPLY(AT(a + 1, b));
            REPLY(AT(2 * a, b));
            REPLY(AT(a, 2 * b));
            REPLY(AT(a, b + 1));
            total += plies[(long)a * n + b] = VALUE;
            positions++;
        }
}

static void guards(int n) {
    short *plies = square(n);
    for (int a = n - 1; a >= 1; a--)
        for (int b = n - 1 - a; b >= 1; b--) {
            BEGIN;
            REPLY(AT(a + 1, b));
            if (a % 2 == 0) REPLY(AT(a + 3, b));
            if (a % 3 != 0) REPLY(AT(2 * a, b));
            if (b % 2 == 0) REPLY(AT(a, b + 3));
            if (b % 3 != 0) REPLY(AT(a, 2 * b));
            REPLY(AT(a, b + 1));
            total += plies[(long)a * n + b] = VALUE;
            positions++;
        }
}

#define IN(a, b, c) ((a) + (b) + (c) >= n ? 0 : plies[((long)(a) * n + (b)) * n + (c)])

static void three_heaps(int n) {
    short *plies = malloc((long)n * n * n * sizeof *plies);
    for (int a = n - 1; a >= 1; a--)
        for (int b = n - 1 - a; b >= 1; b--)
            for (int c = n - 1 - a - b; c >= 1; c--) {
                BEGIN;
                REPLY(IN(a + 1, b, c));
                REPLY(IN(2 * a, b, c));
                REPLY(IN(a, b + 1, c));
                REPLY(IN(a, 2 * b, c));
                REPLY(IN(a, b, 2 * c));
                REPLY(IN(a, b, c + 1));
                total += plies[((long)a * n + b) * n + c] = VALUE;
                positions++;
            }
}

static int cycle_moves(int s, int *to) {
    int count = 0;
    to[count++] = s - 1;
    to[count++] = s / 2;
    if (s % 1000 == 0) to[count++] = s + 3;
    return count;
}

/* Retrograde analysis over 0..n, where 0 is finished. */
static void cycles(int n) {
    int *first = calloc(n + 2, sizeof(int)), *waiting = calloc(n + 1, sizeof(int)), to[3];
    int *sources = malloc(3L * n * sizeof(int)), *queue = malloc((n + 1) * sizeof(int));
    int *plies = malloc((n + 1) * sizeof(int)), tail = 1;
    for (int s = 1; s <= n; s++)
        for (int i = waiting[s] = cycle_moves(s, to); i--;) first[to[i]]++;
    for (int s = 1; s <= n + 1; s++) first[s] += first[s - 1];
    for (int s = 1; s <= n; s++)
        for (int i = cycle_moves(s, to); i--;) sources[--first[to[i]]] = s;
    memset(plies, -1, (n + 1) * sizeof(int));
    queue[0] = plies[0] = 0;
    for (int head = 0; head < tail; head++)
        for (int s = queue[head], edge = first[s]; edge < first[s + 1]; edge++) {
            int parent = sources[edge];
            if (plies[parent] < 0 && (--waiting[parent] == 0 || plies[s] % 2 == 0))
                total += plies[queue[tail++] = parent] = plies[s] + 1;
        }
    positions = n;
}

int main(int count, char **words) {
    const char *names[] = {"one heap", "shrinking", "two heaps", "other steps", "guards", "three heaps", "cycles"};
    void (*games[])(int) = {one_heap, shrinking, two_heaps, other_steps, guards, three_heaps, cycles};
    struct timespec began = {0}, ended;
    for (int round = 3; round <= count; round++) {
        positions = total = 0;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &began);
        for (int i = 0; i < 7; i++)
            if (!strcmp(words[1], names[i])) games[i](atoi(words[2]));
    }
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &ended);
    printf("%f %lld %lld\n", ended.tv_sec - began.tv_sec + (ended.tv_nsec - began.tv_nsec) / 1e9, positions, total);
}
