#include <iostream>
#include <iterator>
#include <regex>
#include <string>

int main() {
    std::string text(std::istreambuf_iterator<char>(std::cin), {});
    std::regex two_digits(R"(\b(\d)(\d)\b)");
    std::cout << std::regex_replace(text, two_digits, "$2$1");
}
