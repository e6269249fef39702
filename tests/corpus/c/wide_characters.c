#include <locale.h>
#include <stdio.h>
#include <wchar.h>
#include <wctype.h>

int main(void) {
    if (!setlocale(LC_ALL, "")) return fputs("no locale\n", stderr), 1;
    wchar_t line[100];
    while (fgetws(line, 100, stdin)) {
        for (wchar_t *letter = line; *letter; letter++) *letter = towupper(*letter);
        wprintf(L"%zu %ls", wcslen(line), line);
    }
}
