#include <iomanip>
#include <iostream>
#include <locale>

struct Thousands : std::numpunct<char> {
    char do_thousands_sep() const override { return ','; }
    std::string do_grouping() const override { return "\3"; }
};

int main() {
    long count;
    std::cin >> count;
    std::cout.imbue(std::locale(std::locale::classic(), new Thousands));
    std::cout << std::setfill('*') << std::setw(16) << count * 123456789 << '\n';
    std::cout << std::fixed << std::setprecision(15) << 1.0L / (count - 1) << std::endl;
}
