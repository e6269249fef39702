#include <algorithm>
#include <codecvt>
#include <iostream>
#include <locale>

int main() {
    std::wstring_convert<std::codecvt_utf8<char32_t>, char32_t> converter;
    for (std::string line; std::getline(std::cin, line);) {
        std::u32string letters = converter.from_bytes(line);
        std::reverse(letters.begin(), letters.end());
        std::cout << converter.to_bytes(letters) << '\n';
    }
}
