// Prints the number of a Gecode model's solutions, and the nodes on standard error.
#pragma once
#include <gecode/search.hh>
#include <iostream>

template <class Model> void count_solutions(Model &root) {
    Gecode::DFS<Model> search(&root);
    unsigned long long total = 0;
    for (; Model *solution = search.next(); total++) delete solution;
    std::cout << total << "\n";
    std::cerr << "nodes: " << search.statistics().node << "\n";
}
