// Langford pairings in Gecode, as in models/langford.rs: each number's first position, smallest domain first.
// Usage: langford_gecode N
#include "count_solutions.hh"
#include <gecode/int.hh>
#include <string>
using namespace Gecode;

struct Langford : Space {
    IntVarArray firsts;
    Langford(int n) : firsts(*this, n, 0, 2 * n) {
        IntVarArgs positions;
        for (int k = 1; k <= n; k++) {
            rel(*this, firsts[k - 1], IRT_LQ, 2 * n - k - 2);
            // distinct refuses a variable that occurs twice, so the second position is a variable of its own.
            IntVar second(*this, 0, 2 * n);
            linear(*this, IntArgs({1, -1}), IntVarArgs({second, firsts[k - 1]}), IRT_EQ, k + 1, IPL_DOM);
            positions << firsts[k - 1] << second;
        }
        distinct(*this, positions);
        branch(*this, firsts, INT_VAR_SIZE_MIN(), INT_VAL_MIN());
    }
    Langford(Langford &other) : Space(other) { firsts.update(*this, other.firsts); }
    Space *copy() override { return new Langford(*this); }
};

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    Langford root(std::stoi(argv[1]));
    count_solutions(root);
}
