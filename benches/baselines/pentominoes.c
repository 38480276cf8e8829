/* Counts the tilings of a rectangle by the twelve pentominoes: a plain bitmask backtracker, which always fills the
 * first empty cell, going down the short columns.
 * Usage: pentominoes ROWS COLUMNS [classes]
 * With `classes` the X stays in one quarter of the board. Where both sides are even, that finds one tiling of each
 * class of four. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { PIECES = 12, CELLS = 60, CROSS = 9 };

/* Each shape's cells, as row and column digits. */
static const char *const SHAPES[PIECES] = {
    "0102101121", "0010203040", "0010203031", "0111202130", "0001101120", "0001021121",
    "0002101112", "0010202122", "0010112122", "0110111221", "0110112131", "0001112122"};

/* For each cell and piece, the placements whose first cell that is. */
static uint64_t placements[CELLS][PIECES][8];
static int counts[CELLS][PIECES];

static void add(int piece, uint64_t mask) {
  int first = __builtin_ctzll(mask);
  for (int known = 0; known < counts[first][piece]; known++)
    if (placements[first][piece][known] == mask) return;
  placements[first][piece][counts[first][piece]++] = mask;
}

static long count(uint64_t covered, unsigned unused) {
  if (!unused) return 1;
  int cell = __builtin_ctzll(~covered);
  long total = 0;
  for (unsigned rest = unused; rest; rest &= rest - 1) {
    int piece = __builtin_ctz(rest);
    for (int index = 0; index < counts[cell][piece]; index++) {
      uint64_t mask = placements[cell][piece][index];
      if (!(mask & covered)) total += count(covered | mask, unused ^ 1u << piece);
    }
  }
  return total;
}

int main(int argc, char **argv) {
  int rows = argc > 2 ? atoi(argv[1]) : 0, columns = argc > 2 ? atoi(argv[2]) : 0, classes = argc > 3;
  if (rows < 1 || rows * columns != CELLS || (classes && (rows % 2 || columns % 2))) {
    fputs("usage: pentominoes ROWS COLUMNS [classes], for 60 cells, and with classes for even sides\n", stderr);
    return 2;
  }
  for (int piece = 0; piece < PIECES; piece++)
    for (int form = 0; form < 8; form++)
      for (int top = -4; top < rows + 4; top++)
        for (int left = -4; left < columns + 4; left++) {
          uint64_t mask = 0;
          int row_sum = 0, column_sum = 0;
          for (const char *cell = SHAPES[piece]; *cell; cell += 2) {
            int a = (cell[0] - '0') * (form & 1 ? -1 : 1), b = (cell[1] - '0') * (form & 2 ? -1 : 1);
            int row = top + (form & 4 ? b : a), column = left + (form & 4 ? a : b);
            if (row >= 0 && row < rows && column >= 0 && column < columns) mask |= 1ull << (column * rows + row);
            row_sum += row, column_sum += column;
          }
          int is_spared = classes && piece == CROSS && (row_sum / 5 >= rows / 2 || column_sum / 5 >= columns / 2);
          if (__builtin_popcountll(mask) == 5 && !is_spared) add(piece, mask);
        }
  printf("%ld\n", count(0, (1u << PIECES) - 1));
  return 0;
}
