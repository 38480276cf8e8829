/* Counts N-Queens solutions with three bit masks and all eight symmetries of the board.
   One thread. Usage: queens_symmetric N, from 4 to 31 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static int n, margin;
static uint32_t sides, allowed[32], board[32];

/* The queen on each edge has two distances to a corner, and the least of the eight is `margin`. Only boards that have
   it at the start of the top row are searched. One with k such distances stands for 8 / k boards: here in thirds. */
static uint64_t weight(void) {
    if (margin == 0) return 24;
    int ties = 1 + !!(board[margin] & sides) + !!(board[n - 1 - margin] & sides) +
               !!(board[n - 1] & (1u << margin | 1u << (n - 1 - margin)));
    return 24 / ties;
}

static uint64_t count(int row, uint32_t columns, uint32_t left, uint32_t right) {
    uint32_t open = allowed[row] & ~(columns | left | right);
    if (row == n - 1) return (board[row] = open) ? weight() : 0;
    if (row == n - 1 - margin && ~columns & sides) open &= columns & sides ? sides : 0;
    uint64_t total = 0;
    for (; open; open &= open - 1) {
        uint32_t queen = board[row] = open & -open;
        total += count(row + 1, columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    return total;
}

int main(int argc, char **argv) {
    if (argc != 2 || (n = atoi(argv[1])) < 4 || n > 31) return 2;
    uint32_t full = (1u << n) - 1;
    uint64_t thirds = 0;
    sides = 1 | 1u << (n - 1);
    /* With a queen in the corner, of two mirror images take the one whose second row's queen is nearer to it. */
    for (int second = 2; second < n - 1; second++) {
        for (int row = 2; row < n; row++) allowed[row] = row <= second ? full & ~2u : full;
        allowed[0] = 1, allowed[1] = 1u << second;
        thirds += count(0, 0, 0, 0);
    }
    for (margin = 1; 2 * margin < n - 1; margin++) {
        for (int row = 1; row < n; row++) allowed[row] = row < margin || row > n - 1 - margin ? full & ~sides : full;
        allowed[0] = 1u << margin, allowed[n - 1] &= full >> margin & full << margin;
        thirds += count(0, 0, 0, 0);
    }
    printf("%llu\n", (unsigned long long)(thirds / 3));
}
