#include <charconv>
#include <iostream>
#include <map>
#include <string>
#include <variant>

using Token = std::variant<int, std::string>;

Token parse(const std::string &word) {
    int number;
    auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc() ? Token(number) : Token(word);
}

int main() {
    std::map<Token, int> counts;
    for (std::string word; std::cin >> word;) counts[parse(word)]++;
    for (const auto &[token, count] : counts) {
        std::visit([](const auto &value) { std::cout << value; }, token);
        std::cout << ' ' << count << '\n';
    }
}
