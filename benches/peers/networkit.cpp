// Times the NetworKit generators that only C++ can call. Prints "<seconds> <edges>".
//
//   networkit alam DEGREES          parallel Chung-Lu of Alam et al., into NetworKit's graph
//   networkit alam DEGREES OUT      the same, then written as a TSV edge list
//   networkit enumerate N EDGES     parallel Erdos-Renyi enumerator, nothing kept
//
// DEGREES holds one expected degree a line. Reading it is not timed.
#include <chrono>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include <networkit/generators/ChungLuGeneratorAlamEtAl.hpp>
#include <networkit/generators/ErdosRenyiEnumerator.hpp>
#include <networkit/io/EdgeListWriter.hpp>

using namespace NetworKit;
using Clock = std::chrono::steady_clock;

static void report(Clock::time_point start, count edges) {
    const std::chrono::duration<double> elapsed = Clock::now() - start;
    std::printf("%.6f %llu\n", elapsed.count(), static_cast<unsigned long long>(edges));
}

int main(int argc, char **argv) {
    const std::vector<std::string> args(argv + 1, argv + argc);
    if (args.size() >= 2 && args[0] == "alam") {
        std::ifstream file(args[1]);
        const std::vector<count> degrees(std::istream_iterator<count>{file}, {});
        const auto start = Clock::now();
        const Graph graph = ChungLuGeneratorAlamEtAl(degrees, true).generate();
        if (args.size() == 3)
            EdgeListWriter('\t', 0).write(graph, args[2]);
        report(start, graph.numberOfEdges());
        return 0;
    }
    if (args.size() == 3 && args[0] == "enumerate") {
        const double nodes = std::stod(args[1]);
        const double probability = std::stod(args[2]) / (nodes * (nodes - 1) / 2);
        const auto start = Clock::now();
        ErdosRenyiEnumerator<> enumerator(static_cast<node>(nodes), probability, false);
        report(start, enumerator.forEdgesParallel([](node, node) {}));
        return 0;
    }
    std::fputs("usage: networkit alam DEGREES [OUT] | networkit enumerate N EDGES\n", stderr);
    return 2;
}
