#include <algorithm>
#include <iostream>
#include <numeric>
#include <random>
#include <vector>

int main() {
    std::random_device device;
    std::mt19937 generator(device());
    std::vector<int> numbers(100);
    std::iota(numbers.begin(), numbers.end(), 1);
    std::shuffle(numbers.begin(), numbers.end(), generator);
    std::cout << std::is_sorted(numbers.begin(), numbers.end()) << ' ' << std::mt19937_64(7)() << '\n';
}
