#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>
namespace fs = std::filesystem;

int main() {
    fs::create_directories("words/short");
    for (std::string word; std::cin >> word;)
        std::ofstream(fs::path(word.size() < 4 ? "words/short" : "words") / word) << word;
    std::set<fs::path> paths;
    for (const auto &entry : fs::recursive_directory_iterator("words")) paths.insert(entry.path());
    for (const auto &path : paths) std::cout << path << '\n';
    std::cout << fs::remove_all("words") << '\n';
}
