"""What the headers that courses forbid declare.

A solution can get these without naming their header: from <bits/stdc++.h>, from another header, or from a driver.
"""

_MATH = """
    sqrt cbrt pow exp exp2 log log2 log10 hypot sin cos tan asin acos atan atan2 sinh cosh tanh
    floor ceil round lround llround trunc fabs fmod fmin fmax
"""
_NAMES = {
    # min, max and swap are left out, since nearly every header brings them.
    "algorithm": """
        sort stable_sort partial_sort partial_sort_copy nth_element is_sorted is_sorted_until
        binary_search lower_bound upper_bound equal_range merge inplace_merge includes
        set_union set_intersection set_difference set_symmetric_difference
        make_heap push_heap pop_heap sort_heap is_heap is_heap_until
        min_element max_element minmax_element next_permutation prev_permutation is_permutation
        find find_if find_if_not find_end find_first_of adjacent_find search search_n count count_if
        all_of any_of none_of for_each for_each_n mismatch equal lexicographical_compare
        copy copy_if copy_n copy_backward move_backward fill fill_n generate generate_n transform
        remove_if remove_copy remove_copy_if replace replace_if replace_copy replace_copy_if unique unique_copy
        reverse reverse_copy rotate rotate_copy shuffle random_shuffle sample swap_ranges
        partition stable_partition partition_copy partition_point is_partitioned
    """,
    "numeric": """
        accumulate reduce transform_reduce inner_product partial_sum inclusive_scan exclusive_scan
        adjacent_difference iota gcd lcm
    """,
    "array": "array",
    "bitset": "bitset",
    "deque": "deque",
    "forward_list": "forward_list",
    "list": "list",
    "map": "map multimap",
    "queue": "queue priority_queue",
    "regex": "regex regex_match regex_search regex_replace sregex_iterator sregex_token_iterator",
    "set": "set multiset",
    "sstream": "stringstream istringstream ostringstream",
    "stack": "stack",
    "unordered_map": "unordered_map unordered_multimap",
    "unordered_set": "unordered_set unordered_multiset",
    "vector": "vector",
    "ctype.h": "isalnum isalpha isdigit islower isupper isspace ispunct isxdigit tolower toupper",
    "math.h": _MATH + " ".join(f"{name}f {name}l" for name in _MATH.split()),
    "stdlib.h": "qsort bsearch malloc calloc realloc free atoi atol atoll atof strtol strtoll strtoul strtod rand",
    "string.h": """
        strlen strcpy strncpy strcat strncat strcmp strncmp strchr strrchr strstr strtok strdup strspn strcspn
        memcpy memmove memset memcmp memchr
    """,
}
_FROM_C = {"assert", "ctype", "float", "limits", "math", "stdint", "stdio", "stdlib", "string", "time"}


def usual_name(header: str) -> str:
    """<cstring> and <string.h> are one header."""
    return f"{header[1:]}.h" if header.startswith("c") and header[1:] in _FROM_C else header


def names_in(header: str) -> list[str]:
    return _NAMES.get(usual_name(header), "").split()


def near_names() -> set[str]:
    """The names of C++'s own that a typo in a rule is compared with. Those of C and of <regex> have too many twins."""
    return {name for header in _NAMES if not header.endswith(".h") and header != "regex" for name in names_in(header)}


def near_headers() -> set[str]:
    """Likewise for headers."""
    return {header for header in _NAMES if not header.endswith(".h") and header != "sstream"}
