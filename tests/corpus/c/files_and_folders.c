#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    char line[100];
    FILE *draft = fopen("draft.txt", "w");
    while (fgets(line, sizeof line, stdin)) fputs(line, draft);
    fclose(draft);
    if (rename("draft.txt", "final.txt")) return perror("rename"), 1;
    if (truncate("final.txt", 10)) return perror("truncate"), 1;
    mkdir("empty", 0755);
    struct dirent **entries;
    int count = scandir(".", &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) puts(entries[i]->d_name);
    struct stat status;
    stat("final.txt", &status);
    printf("%ld\n", (long)status.st_size);
}
