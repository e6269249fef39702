#include <filesystem>
#include <fstream>
#include <iostream>
namespace fs = std::filesystem;

int main() {
    std::ofstream("notes.txt") << std::cin.rdbuf();
    fs::copy_file("notes.txt", "backup.txt");
    fs::remove("notes.txt");
    std::cout << fs::file_size("backup.txt") << ' ' << fs::exists("notes.txt") << '\n';
}
