#include <cstdio>
#include <ext/pb_ds/assoc_container.hpp>
#include <ext/pb_ds/tree_policy.hpp>
using namespace __gnu_pbds;
using OrderedSet = tree<int, null_type, std::less<int>, rb_tree_tag, tree_order_statistics_node_update>;

int main() {
    OrderedSet numbers;
    gp_hash_table<int, int> counts;
    for (int number; scanf("%d", &number) == 1; counts[number]++) numbers.insert(number);
    printf("%d %zu %d\n", *numbers.find_by_order(3), numbers.order_of_key(26), counts[8]);
}
