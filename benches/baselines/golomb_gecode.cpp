// The shortest Golomb ruler in Gecode, as in models/golomb.rs: all-different on bounds, marks in order.
// Usage: golomb_gecode MARKS
#include <gecode/int.hh>
#include <gecode/search.hh>
#include <iostream>
#include <memory>
#include <string>
using namespace Gecode;

struct Golomb : Space {
    IntVarArray marks;
    Golomb(int n, int longest) : marks(*this, n, 0, longest) {
        rel(*this, marks[0], IRT_EQ, 0);
        rel(*this, marks, IRT_LE);
        IntVarArgs distances;
        for (int from = 0; from < n; from++)
            for (int to = from + 1; to < n; to++) {
                IntVar distance = from ? IntVar(*this, 0, longest) : marks[to];
                if (from) linear(*this, IntArgs({1, -1}), IntVarArgs({marks[to], marks[from]}), IRT_EQ, distance);
                rel(*this, distance, IRT_GQ, (to - from) * (to - from + 1) / 2);
                distances << distance;
            }
        distinct(*this, distances, IPL_BND);
        if (n > 2) rel(*this, distances[0], IRT_LE, distances[distances.size() - 1]);
        branch(*this, marks, INT_VAR_NONE(), INT_VAL_MIN());
    }
    Golomb(Golomb &other) : Space(other) { marks.update(*this, other.marks); }
    Space *copy() override { return new Golomb(*this); }
    IntVar length() const { return marks[marks.size() - 1]; }
    void constrain(const Space &best) override {
        rel(*this, length(), IRT_LE, static_cast<const Golomb &>(best).length().val());
    }
};

int main(int argc, char **argv) {
    int n = argc == 2 ? std::stoi(argv[1]) : 0;
    if (n < 1) return 2;
    Golomb root(n, n * n * n / 2);
    BAB<Golomb> search(&root);
    std::unique_ptr<Golomb> best;
    while (Golomb *better = search.next()) best.reset(better);
    for (int mark = 0; mark < n; mark++) std::cout << best->marks[mark].val() << (mark + 1 < n ? " " : "\n");
    std::cerr << "nodes: " << search.statistics().node << "\n";
}
