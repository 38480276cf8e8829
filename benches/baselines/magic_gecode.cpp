// Magic squares in Gecode, as `ferz magic-square` counts them: sums and one all-different, smallest domain first.
// Usage: magic_gecode N
#include "count_solutions.hh"
#include <gecode/int.hh>
#include <string>
using namespace Gecode;

struct Magic : Space {
    IntVarArray cells;
    Magic(int n) : cells(*this, n * n, 1, n * n) {
        auto adds_up = [&](int first, int step) {
            IntVarArgs line;
            for (int index = 0; index < n; index++) line << cells[first + index * step];
            linear(*this, line, IRT_EQ, n * (n * n + 1) / 2);
        };
        distinct(*this, cells);
        for (int index = 0; index < n; index++) adds_up(index * n, 1), adds_up(index, n);
        adds_up(0, n + 1), adds_up(n - 1, n - 1);
        branch(*this, cells, INT_VAR_SIZE_MIN(), INT_VAL_MIN());
    }
    Magic(Magic &other) : Space(other) { cells.update(*this, other.cells); }
    Space *copy() override { return new Magic(*this); }
};

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    Magic root(std::stoi(argv[1]));
    count_solutions(root);
}
