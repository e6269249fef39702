#include <cstdio>
#include <string>

struct Output {
    std::string text;
    ~Output() { fwrite(text.data(), 1, text.size(), stdout); }
} output;

int main() {
    for (int number; scanf("%d", &number) == 1;) output.text += std::to_string(number * number) + '\n';
}
