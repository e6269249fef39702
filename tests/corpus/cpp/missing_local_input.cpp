#include <cassert>
#include <fstream>
#include <iostream>

int main() {
    std::ifstream local("input.txt");
    std::istream &input = local ? local : std::cin;
    int count, first;
    input >> count >> first;
    assert(count > 0);
    std::cerr << "line " << __LINE__ << ": count = " << count << '\n';
    std::cout << count * first << std::flush;
}
