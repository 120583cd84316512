/* cli/output.c: open an output early, to fail early, but empty it late, to lose nothing. */
#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_output(const struct cli_output *output)
{
    return g_str_equal(output->path, "-");
}

bool cli_output_failed(const struct cli_output *output, GError **error)
{
    int code = errno;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), "cannot write %s: %s",
                is_standard_output(output) ? "to standard output" : output->path, g_strerror(code));
    return false;
}

static bool is_input(int fd, const char *input)
{
    struct stat ours;
    struct stat theirs;
    if (!input || fstat(fd, &ours) != 0 || !S_ISREG(ours.st_mode))
        return false;
    int failed = g_str_equal(input, "-") ? fstat(STDIN_FILENO, &theirs) : stat(input, &theirs);
    return !failed && ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

static int open_unchanged(struct cli_output *output)
{
    if (is_standard_output(output))
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int fd = open(output->path, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
    output->created = fd >= 0;
    return fd < 0 && errno == EEXIST ? open(output->path, O_WRONLY | O_CLOEXEC | O_CREAT, 0666)
                                     : fd;
}

bool cli_output_open(struct cli_output *output, const char *path, const char *input, GError **error)
{
    *output = (struct cli_output){.path = path};
    output->fd = open_unchanged(output);
    if (output->fd < 0)
        return cli_output_failed(output, error);

    const char *objection = nullptr;
    if (isatty(output->fd))
        objection = "is a terminal, and the output is not text; name a file or use a pipe";
    else if (is_input(output->fd, input))
        objection = "is also the input, which would be lost; choose another name";
    if (objection) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "-o %s %s", path, objection);
        cli_output_close(output, nullptr);
    }
    return !objection;
}

bool cli_output_begin(struct cli_output *output, GError **error)
{
    if (output->begun)
        return true;
    output->begun = true;
    /* Pipes and devices have no length, and say so with EINVAL. */
    return is_standard_output(output) || ftruncate(output->fd, 0) == 0 || errno == EINVAL ||
           cli_output_failed(output, error);
}

bool cli_output_close(struct cli_output *output, GError **error)
{
    if (output->created && !output->begun)
        unlink(output->path);
    return close(output->fd) == 0 || cli_output_failed(output, error);
}

bool cli_write_all(int fd, const char *bytes, size_t size)
{
    while (size) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, bytes, size));
        if (written < 0)
            return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}
