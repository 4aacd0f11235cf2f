// Counts the self-avoiding walks of N steps on an open board (OEIS A001411) by plain backtracking.
//   g++ -O2 walks.cpp && ./a.out N
#include <cstdio>
#include <cstdlib>
#include <vector>

static std::vector<char> used;
static int width;

static unsigned long long walks(int cell, int steps) {
    if (steps == 0) return 1;
    unsigned long long count = 0;
    used[cell] = true;
    for (int next : {cell - width, cell + width, cell - 1, cell + 1})
        if (!used[next]) count += walks(next, steps - 1);
    used[cell] = false;
    return count;
}

int main(int argc, char** argv) {
    if (argc != 2) return std::fputs("usage: walks STEPS\n", stderr), 2;
    int steps = std::atoi(argv[1]);
    width = 2 * steps + 1;
    used.assign(width * width, false);
    std::printf("%llu\n", walks(steps * width + steps, steps));
}
