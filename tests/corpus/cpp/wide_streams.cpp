#include <iostream>
#include <locale>
#include <string>

int main() {
    std::ios::sync_with_stdio(false);
    std::locale preferred("");
    std::wcin.imbue(preferred);
    std::wcout.imbue(preferred);
    for (std::wstring word; std::wcin >> word;) {
        word[0] = std::toupper(word[0], preferred);
        std::wcout << word << L' ' << word.size() << L'\n';
    }
}
