#pragma GCC optimize("O3,unroll-loops")
#include <bits/stdc++.h>
using namespace std;
#define int long long
#define all(values) values.begin(), values.end()

signed main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int count;
    cin >> count;
    vector<int> numbers(count);
    for (auto &number : numbers) cin >> number;
    sort(all(numbers));
    cout << accumulate(all(numbers), 1LL, multiplies<>()) << ' ' << __builtin_popcountll(numbers.back()) << '\n';
}
