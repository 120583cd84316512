/* tests/gui/ticker.c: a program to watch live. It writes its process id into the file that it is
 * given, and adds a byte for each round of allocation for as long as that file exists. */
#include <fcntl.h>
#include <stdio.h>
#include <tricolor.h>
#include <unistd.h>

static void tick(struct tri_g *g, void *path)
{
    int fd = open(path, O_WRONLY | O_APPEND);
    dprintf(fd, "%d\n", getpid());
    while (access(path, F_OK) == 0 && write(fd, ".", 1) == 1) {
        for (int i = 0; i < 100; i++)
            tri_new_bytes(g, 64);
        tri_collect(g);
        tri_sleep(g, 5000000);
    }
    close(fd);
}

int main(int argc, char **argv)
{
    return argc == 2 ? tri_main(nullptr, tick, argv[1]) : 2;
}
