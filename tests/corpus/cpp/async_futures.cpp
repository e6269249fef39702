#include <future>
#include <iostream>
#include <vector>

int main() {
    std::vector<std::future<long>> cubes;
    for (long number; std::cin >> number;)
        cubes.push_back(std::async(std::launch::async, [number] { return number * number * number; }));
    for (auto &cube : cubes) std::cout << cube.get() << '\n';
    std::cout << (std::thread::hardware_concurrency() > 0) << '\n';
}
