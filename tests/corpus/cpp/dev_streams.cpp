#include <fstream>
#include <string>

int main() {
    std::ifstream input("/dev/stdin");
    std::ofstream output("/dev/stdout");
    for (std::string line; std::getline(input, line);) output << line.size() << ' ' << line << '\n';
    return output ? 0 : 1;
}
