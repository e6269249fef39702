#include <bitset>
#include <cstdio>
#include <string>

int main() {
    std::bitset<200> reachable(1);
    unsigned __int128 product = 1;
    for (int number; scanf("%d", &number) == 1;) {
        reachable |= reachable << number;
        product *= number * number * number;
    }
    std::string digits;
    for (; product; product /= 10) digits.insert(digits.begin(), '0' + product % 10);
    printf("%zu %s\n", reachable.count(), digits.c_str());
}
