// The main of a generated driver, with its input and output. It is compiled apart from the solution, so that the
// names in these headers, such as read and link, stay free.
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "judge_values.hpp"

void judge_run(judge_::Cursor input);

namespace {

const long calls_sent_singly = 200;  // as in inside/calls.py
std::FILE* replies;
bool is_class = false;
bool is_line_open = false;
long answers = 0;

// What the solution prints goes to stderr, even from the constructor of a global.
__attribute__((constructor(101))) void keep_stdout_for_replies() {
    replies = fdopen(dup(1), "w");
    dup2(2, 1);
}

void end_line() {
    if (is_line_open) judge_::put(is_class ? "]]\n" : "]\n");
    is_line_open = false;
    std::fflush(replies);
}

char* read_stdin() {
    std::size_t size = 0;
    std::size_t room = 1 << 16;
    char* text = static_cast<char*>(std::malloc(room));
    for (long count; (count = read(0, text + size, room - size - 1)) > 0;) {
        size += static_cast<std::size_t>(count);
        if (size == room - 1) text = static_cast<char*>(std::realloc(text, room *= 2));
    }
    text[size] = 0;
    return text;
}

[[noreturn]] void refuse(const char* before, __int128 number, const char* after) {
    end_line();
    judge_::put("[\"TooNarrow\",\"");
    judge_::put(before);
    if (number) judge_::put_integer(number);
    judge_::put(after);
    judge_::put("\"]\n");
    std::fflush(replies);
    _exit(0);
}

}  // namespace

namespace judge_ {

bool next_item(Cursor& at) {
    if (at[0] == '[' && at[1] == ']') at++;
    return *at++ != ']';
}

void skip_value(Cursor& at) {
    for (int depth = 0; depth || (*at != ',' && *at != ']'); at++) {
        if (*at == '[') depth++;
        if (*at == ']') depth--;
        if (*at != '"') continue;
        for (at++; *at != '"'; at++) {
            if (*at == '\\') at++;
        }
    }
}

bool take_word(Cursor& at, const char* word) {
    std::size_t size = std::strlen(word);
    if (std::strncmp(at, word, size) != 0) return false;
    at += size;
    return true;
}

__int128 read_integer(Cursor& at) {
    int sign = take_word(at, "-") ? -1 : 1;
    __int128 value = 0;
    for (; *at >= '0' && *at <= '9'; at++) {
        bool overflows = __builtin_mul_overflow(value, 10, &value);
        overflows = overflows || __builtin_add_overflow(value, sign * (*at - '0'), &value);
        if (overflows) refuse("an integer of more than 128 bits", 0, "");
    }
    return value;
}

double read_float(Cursor& at) {
    return std::strtod(at, &at);
}

// It is decoded where it stands. The judge escapes only quotes, backslashes and control characters.
const char* read_text(Cursor& at, std::size_t& size) {
    char* text = at++;
    for (size = 0; *at != '"'; size++) {
        char character = *at++;
        if (character == '\\' && *at == 'u') {
            char digits[] = {at[3], at[4], 0};
            character = static_cast<char>(std::strtol(digits, nullptr, 16));
            at += 5;
        } else if (character == '\\') {
            const char* letters = "bfnrt\"\\";
            character = "\b\f\n\r\t\"\\"[std::strchr(letters, *at++) - letters];
        }
        text[size] = character;
    }
    text[size] = 0;
    at++;
    return text;
}

void refuse_integer(__int128 value) {
    refuse("the integer ", value, "");
}

void refuse_text(std::size_t size) {
    if (!size) refuse("an empty text", 0, "");
    refuse("a text of ", size, " bytes");
}

void put(const char* json) {
    while (*json) putc_unlocked(*json++, replies);
}

void put_integer(__int128 value) {
    char digits[42] = {};
    char* first = digits + sizeof digits - 1;
    if (value < 0) put("-");
    do {
        *--first = static_cast<char>('0' + std::abs(static_cast<int>(value % 10)));
    } while (value /= 10);
    put(first);
}

void put_float(double value) {
    if (std::isnan(value)) put("NaN");
    else if (std::isinf(value)) put(value < 0 ? "-Infinity" : "Infinity");
    else std::fprintf(replies, "%.16e", value);
}

void put_text(const char* text, std::size_t size) {
    put("\"");
    for (std::size_t index = 0; index < size; index++) {
        int byte = static_cast<unsigned char>(text[index]);
        if (byte < ' ' || byte == '"' || byte == '\\') std::fprintf(replies, "\\u%04x", byte);
        else putc_unlocked(byte, replies);
    }
    put("\"");
}

void begin_calls() {
    is_class = true;
    put("[\"Value\",[]]\n");
    std::fflush(replies);
}

void begin_answer() {
    if (is_line_open) put(",");
    else put(is_class ? "[\"Value\",[" : "[\"Value\",");
    is_line_open = true;
}

void end_answer() {
    if (++answers <= calls_sent_singly) end_line();
}

NodeQueue::~NodeQueue() {
    std::free(nodes);
    std::free(table);
}

void NodeQueue::push(const void* node) {
    bool is_full = (count & (count + 1)) == 0;  // its room is a power of two, less one
    if (is_full) nodes = static_cast<const void**>(std::realloc(nodes, (2 * count + 1) * sizeof *nodes));
    nodes[count++] = node;
}

std::size_t& NodeQueue::slot_of(const void* node) {
    std::size_t place = (reinterpret_cast<std::size_t>(node) * 0x9e3779b97f4a7c15u >> 24) % table_size;
    while (table[place] && nodes[table[place] - 1] != node) place = (place + 1) % table_size;
    return table[place];
}

long NodeQueue::earlier_index(std::size_t index) {
    if (2 * table_used >= table_size) {
        std::free(table);
        table_size = 8 * table_used + 61;
        table = static_cast<std::size_t*>(std::calloc(table_size, sizeof *table));
        for (std::size_t earlier = 0; earlier < index; earlier++) {
            if (nodes[earlier]) slot_of(nodes[earlier]) = earlier + 1;
        }
    }
    std::size_t& slot = slot_of(nodes[index]);
    if (slot) return static_cast<long>(slot) - 1;
    slot = index + 1;
    table_used++;
    return -1;
}

}  // namespace judge_

int main() {
    static char* input = read_stdin();
    judge_run(input);
    end_line();
}
