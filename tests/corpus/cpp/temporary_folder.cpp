#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
namespace fs = std::filesystem;

int main() {
    fs::path path = fs::temp_directory_path() / ("spill-" + std::to_string(std::random_device()()));
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
    file << std::cin.rdbuf();
    file.seekg(22);
    std::string line;
    std::getline(file, line);
    std::cout << line << ' ' << fs::remove(path) << '\n';
}
