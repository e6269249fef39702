#include <regex.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    regex_t pattern;
    regcomp(&pattern, "^[a-z]*o[a-z]+$", REG_EXTENDED);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0)
        for (char *word = strtok(line, " \n"); word; word = strtok(NULL, " \n"))
            if (regexec(&pattern, word, 0, NULL, 0) == 0) puts(word);
    regfree(&pattern);
}
