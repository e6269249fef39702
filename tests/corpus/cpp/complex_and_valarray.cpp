#include <cmath>
#include <complex>
#include <cstdio>
#include <valarray>

int main() {
    int count;
    if (scanf("%d", &count) != 1) return 1;
    std::valarray<double> numbers(count);
    for (double &number : numbers)
        if (scanf("%lf", &number) != 1) return 1;
    std::complex<double> wave;
    for (int i = 0; i < count; i++) wave += std::polar(numbers[i], 2 * M_PI * i / count);
    printf("%.9f %.9f %.1f\n", std::abs(wave), std::sqrt((numbers * numbers).sum()), std::tgamma(count));
}
