// Reads and writes plain forms as whatever types the solution declares. It includes no container, so it adds few
// names to std, and knows each container by its members. It comes before the solution, whose macros cannot touch it.
#pragma once
#pragma GCC system_header
#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace judge_ {

// judge_runtime.cpp defines these.
using Cursor = char*;  // into the JSON input
bool next_item(Cursor& at);  // steps over [ or a comma; at the end of an array, steps over ] and says no
void skip_value(Cursor& at);
bool take_word(Cursor& at, const char* word);
__int128 read_integer(Cursor& at);
double read_float(Cursor& at);
const char* read_text(Cursor& at, std::size_t& size);
[[noreturn]] void refuse_integer(__int128 value);
[[noreturn]] void refuse_text(std::size_t size);
void put(const char* json);
void put_integer(__int128 value);
void put_float(double value);
void put_text(const char* text, std::size_t size);
void begin_answer();
void end_answer();
void begin_calls();

class NodeQueue {
public:
    ~NodeQueue();
    void push(const void* node);
    void* at(std::size_t index) const { return const_cast<void*>(nodes[index]); }
    std::size_t size() const { return count; }
    long earlier_index(std::size_t index);  // at which the same node was asked about, or -1

private:
    const void** nodes = nullptr;
    std::size_t count = 0;
    std::size_t* table = nullptr;  // a hash table of indexes, each plus 1
    std::size_t table_size = 0;
    std::size_t table_used = 0;
    std::size_t& slot_of(const void* node);
};

template <template <class> class Expression, class T, class = void>
constexpr bool has = false;
template <template <class> class Expression, class T>
constexpr bool has<Expression, T, std::void_t<Expression<T>>> = true;

template <class T> using Bare = std::remove_cv_t<std::remove_reference_t<T>>;
template <class T> using TraitsOf = typename T::traits_type;
template <class T> using KeyOf = typename T::key_type;
template <class T> using MappedOf = typename T::mapped_type;
template <class T> using PushBack = decltype(std::declval<T&>().push_back(std::declval<typename T::value_type>()));
template <class T> using HasValue = decltype(std::declval<T&>().has_value(), std::declval<typename T::value_type>());
template <class T> using TupleSize = decltype(std::tuple_size<T>::value);
template <class T> using NextOf = decltype(std::declval<T&>()->next);
template <class T> using LeftOf = decltype(std::declval<T&>()->left, std::declval<T&>()->right);
template <class T> using ValOf = Bare<decltype(std::declval<T&>()->val)>;
template <class T> constexpr bool is_sequence = has<PushBack, T> && !has<TraitsOf, T>;

// Each struct below is one type of a signature. `fits` says whether T serves for it, as an argument or as an answer.

struct Int {
    template <class T, bool is_answer> static constexpr bool fits() {
        return std::is_integral_v<T> && !std::is_same_v<T, bool> && !std::is_same_v<T, char>;
    }
    template <class T> static T read(Cursor& at) {
        __int128 value = read_integer(at);
        if (static_cast<__int128>(static_cast<T>(value)) != value) refuse_integer(value);
        return static_cast<T>(value);
    }
    template <class T> static void write(const T& value) { put_integer(value); }
};

struct Float {
    template <class T, bool is_answer> static constexpr bool fits() {
        return std::is_floating_point_v<T> || (is_answer && Int::fits<T, true>());
    }
    template <class T> static T read(Cursor& at) { return read_float(at); }
    template <class T> static void write(const T& value) { put_float(value); }
};

struct Bool {
    template <class T, bool is_answer> static constexpr bool fits() { return std::is_same_v<T, bool>; }
    template <class T> static T read(Cursor& at) { return take_word(at, "true") || !take_word(at, "false"); }
    template <class T> static void write(const T& value) { put(value ? "true" : "false"); }
};

struct Str {
    template <class T> static constexpr bool is_pointer = std::is_same_v<T, const char*> || std::is_same_v<T, char*>;

    template <class T, bool is_answer> static constexpr bool fits() {
        if constexpr (has<TraitsOf, T>) return std::is_same_v<typename T::traits_type::char_type, char>;
        return std::is_same_v<T, char> || is_pointer<T>;
    }
    template <class T> static T read(Cursor& at) {
        std::size_t size;
        const char* text = read_text(at, size);
        if constexpr (std::is_same_v<T, char>) {
            if (size != 1) refuse_text(size);
            return *text;
        } else if constexpr (is_pointer<T>) {
            return const_cast<T>(text);
        } else {
            return T(text, size);
        }
    }
    template <class T> static void write(const T& value) {
        if constexpr (std::is_same_v<T, char>) put_text(&value, 1);
        else if constexpr (is_pointer<T>) value ? put_text(value, __builtin_strlen(value)) : put("null");
        else put_text(value.data(), value.size());
    }
};

template <class Item> struct Optional {
    template <class T, bool is_answer> static constexpr bool fits() {
        if constexpr (has<HasValue, T>) return Item::template fits<typename T::value_type, is_answer>();
        return false;
    }
    template <class T> static T read(Cursor& at) {
        if (take_word(at, "null")) return T();
        return T(Item::template read<typename T::value_type>(at));
    }
    template <class T> static void write(const T& value) { value.has_value() ? Item::write(*value) : put("null"); }
};

template <class Items, class WriteItem> void write_array(const Items& items, WriteItem write_item) {
    const char* separator = "";
    put("[");
    for (const auto& item : items) {
        put(separator);
        write_item(item);
        separator = ",";
    }
    put("]");
}

template <class Item> struct List {
    template <class T, bool is_answer> static constexpr bool fits() {
        if constexpr (is_sequence<T>) return Item::template fits<typename T::value_type, is_answer>();
        return false;
    }
    template <class T> static T read(Cursor& at) {
        T items;
        while (next_item(at)) items.insert(items.end(), Item::template read<typename T::value_type>(at));
        return items;
    }
    template <class T> static void write(const T& items) {
        write_array(items, [](const typename T::value_type& item) { Item::write(item); });
    }
};

template <class Item> struct Set : List<Item> {
    template <class T, bool is_answer> static constexpr bool fits() {
        if constexpr (has<KeyOf, T> && !has<MappedOf, T>) return Item::template fits<KeyOf<T>, is_answer>();
        return false;
    }
};

template <class Key, class Item> struct Dict {
    template <class T, bool is_answer> static constexpr bool fits() {
        if constexpr (has<MappedOf, T>) {
            return Key::template fits<KeyOf<T>, is_answer>() && Item::template fits<MappedOf<T>, is_answer>();
        }
        return false;
    }
    template <class T> static T read(Cursor& at) {
        T pairs;
        while (next_item(at)) {
            next_item(at);
            auto key = Key::template read<KeyOf<T>>(at);
            next_item(at);
            pairs.emplace(std::move(key), Item::template read<MappedOf<T>>(at));
            next_item(at);
        }
        return pairs;
    }
    template <class T> static void write(const T& pairs) {
        write_array(pairs, [](const auto& pair) {
            put("[");
            Key::write(pair.first);
            put(",");
            Item::write(pair.second);
            put("]");
        });
    }
};

// A pair, a tuple or an array serves. So does a vector, if all the parts are of one type.
template <class First, class... Rest> struct Tuple {
    using Indexes = std::index_sequence_for<Rest...>;
    template <std::size_t index, class T> using Part = std::tuple_element_t<index, T>;

    template <class T, bool is_answer, std::size_t... index>
    static constexpr bool parts_fit(std::index_sequence<index...>) {
        return (First::template fits<Part<0, T>, is_answer>() && ... &&
                Rest::template fits<Part<index + 1, T>, is_answer>());
    }
    template <class T, bool is_answer> static constexpr bool fits() {
        if constexpr (has<TupleSize, T>) {
            if constexpr (std::tuple_size<T>::value == 1 + sizeof...(Rest)) return parts_fit<T, is_answer>(Indexes());
            return false;
        }
        return (std::is_same_v<First, Rest> && ...) && List<First>::template fits<T, is_answer>();
    }

    template <class T, std::size_t... index> static T read_parts(Cursor& at, std::index_sequence<index...>) {
        using std::get;
        T parts;
        next_item(at);
        get<0>(parts) = First::template read<Part<0, T>>(at);
        ((next_item(at), get<index + 1>(parts) = Rest::template read<Part<index + 1, T>>(at)), ...);
        next_item(at);
        return parts;
    }
    template <class T> static T read(Cursor& at) {
        if constexpr (is_sequence<T>) return List<First>::template read<T>(at);
        else return read_parts<T>(at, Indexes());
    }

    template <class T, std::size_t... index> static void write_parts(const T& parts, std::index_sequence<index...>) {
        using std::get;
        put("[");
        First::write(get<0>(parts));
        ((put(","), Rest::write(get<index + 1>(parts))), ...);
        put("]");
    }
    template <class T> static void write(const T& parts) {
        if constexpr (is_sequence<T>) List<First>::write(parts);
        else write_parts(parts, Indexes());
    }
};

// T is a pointer to a node, plain or smart. A chain is read and written as a level order with one link for each node.
template <class Item, bool is_tree> struct Nodes {
    template <class T> using Node = Bare<decltype(*std::declval<T&>())>;

    template <class T, bool is_answer> static constexpr bool fits() {
        if constexpr (has<ValOf, T> && (is_tree ? has<LeftOf, T> : has<NextOf, T>)) {
            return Item::template fits<ValOf<T>, is_answer>();
        }
        return false;
    }

    template <class N, class Value> static N* new_node(const Value& value) {
        N* node;
        if constexpr (std::is_constructible_v<N, Value>) node = new N(value);
        else if constexpr (std::is_default_constructible_v<N>) node = new N();
        else if constexpr (is_tree) node = new N(value, nullptr, nullptr);
        else node = new N(value, nullptr);
        node->val = value;
        link(*node, 0) = nullptr;
        link(*node, 1) = nullptr;
        return node;
    }
    template <class N> static auto& link(N& node, std::size_t side) {
        if constexpr (is_tree) return side ? node.right : node.left;
        else return node.next;
    }

    template <class T> static T read(Cursor& at) {
        using N = Node<T>;
        constexpr std::size_t links = is_tree ? 2 : 1;
        NodeQueue nodes;
        for (std::size_t index = 0; next_item(at); index++) {
            if (take_word(at, "null")) continue;
            N* node = new_node<N>(Item::template read<ValOf<T>>(at));
            if (index) {
                auto& place = link(*static_cast<N*>(nodes.at((index - 1) / links)), (index - 1) % links);
                place = Bare<decltype(place)>(node);
            }
            nodes.push(node);
        }
        return nodes.size() ? T(static_cast<N*>(nodes.at(0))) : T();
    }

    template <class T> static void write(const T& first) {
        NodeQueue queue;
        if (first) queue.push(&*first);
        put("[");
        for (std::size_t index = 0; index < queue.size(); index++) {
            auto* node = static_cast<Node<T>*>(queue.at(index));
            if (index) put(",");
            if (!node) {
                put("null");
            } else if (long earlier = queue.earlier_index(index); earlier >= 0) {
                put("{\"!\":");
                put_integer(earlier);
                put("}");
                break;
            } else {
                Item::write(node->val);
                for (std::size_t side = 0; side < (is_tree ? 2 : 1); side++) {
                    if (link(*node, side)) queue.push(&*link(*node, side));
                    else if (is_tree) queue.push(nullptr);
                }
            }
        }
        put("]");
    }
};
template <class Item> using ListNode = Nodes<Item, false>;
template <class Item> using TreeNode = Nodes<Item, true>;

// It turns into the type of the parameter that it is passed to, so the compiler itself chooses among overloads.
// What it makes is never freed, since the solution may keep a reference.
template <class Type> class Argument {
public:
    explicit Argument(Cursor& input) {
        next_item(input);
        at = input;
        skip_value(input);
    }
    template <class T, std::enable_if_t<Type::template fits<std::remove_cv_t<T>, false>(), int> = 0> operator T&() {
        return value_as<std::remove_cv_t<T>>();
    }
    template <class T> T& value_as() {
        if constexpr (std::is_scalar_v<T>) value = new (scalar) T(Type::template read<T>(at));
        else value = new T(Type::template read<T>(at));
        write_value = [](const void* changed) { Type::write(*static_cast<const T*>(changed)); };
        return *static_cast<T*>(value);
    }
    void write_as_answer() const {
        begin_answer();
        write_value(value);
        end_answer();
    }

private:
    Cursor at;
    alignas(16) char scalar[16];
    void* value;
    void (*write_value)(const void*);
};

// A function that can be given this has a copy of its argument, or a constant, and so cannot change it.
template <class Type> struct Temporary {
    template <class T, std::enable_if_t<Type::template fits<T, false>(), int> = 0> operator T() const;
};

template <class Type, class T> void write_answer(const T& value) {
    static_assert(Type::template fits<T, true>());
    if constexpr (Type::template fits<T, true>()) {
        begin_answer();
        Type::write(value);
        end_answer();
    }
}

inline void write_no_answer() {
    begin_answer();
    put("null");
    end_answer();
}

}  // namespace judge_
