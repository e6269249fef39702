#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

int main() {
    std::vector<int> table(10, 7);
    for (std::string word; std::cin >> word;) {
        try {
            std::cout << table.at(std::stoi(word)) << '\n';
        } catch (const std::out_of_range &) {
            std::cout << "too large\n";
        } catch (const std::invalid_argument &error) {
            std::cout << error.what() << '\n';
        }
    }
}
