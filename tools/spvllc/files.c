#include "files.h"

#include "common.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

SpvllcInput read_descriptor(int file, const char *name)
{
    size_t size = 0;
    size_t capacity = 0;
    char *data = NULL;

    for (ssize_t got = 1; got; size += (size_t)got) {
        if (size > SPVLLC_MAX_INPUT_SIZE)
            die("'%s' is larger than the limit of 1 GiB", name);
        if (size == capacity)
            data = reallocate(data, capacity = 2 * capacity + 65536);
        if ((got = read(file, data + size, capacity - size)) < 0)
            die("cannot read '%s': %s", name, strerror(errno));
    }
    close(file);
    return (SpvllcInput){name, data, size};
}

SpvllcInput read_file(const char *path)
{
    bool is_standard = strcmp(path, "-") == 0;
    SpvllcInput input = {is_standard ? "<stdin>" : path};
    int file = is_standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;

    if (file < 0 || fstat(file, &status) != 0)
        die("cannot read '%s': %s", input.name, strerror(errno));
    if (status.st_size > SPVLLC_MAX_INPUT_SIZE)
        die("'%s' is larger than the limit of 1 GiB", input.name);
    if (is_standard || !S_ISREG(status.st_mode) || !status.st_size)
        return read_descriptor(file, input.name);
    input.size = (size_t)status.st_size;
    input.data = mmap(NULL, input.size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    if (input.data == MAP_FAILED)
        die("cannot read '%s': %s", input.name, strerror(errno));
    close(file);
    return input;
}

static bool write_all(int file, const SpvllcPiece *pieces, size_t count)
{
    static char buffer[256 << 10];
    FILE *stream = file < 0 ? NULL : fdopen(file, "w");
    bool done = stream && setvbuf(stream, buffer, count > 1 ? _IOFBF : _IONBF, sizeof buffer) == 0;

    for (size_t i = 0; done && i < count; i++)
        done = fwrite(pieces[i].data, 1, pieces[i].size, stream) == pieces[i].size;
    return stream && fclose(stream) == 0 && done;
}

/* Follows symbolic links, even to a file that does not exist yet. */
static const char *final_name(const char *path)
{
    char target[4096];

    for (int depth = 0; depth < 40; depth++) {
        ssize_t length = readlink(path, target, sizeof target);
        if (length < 0)
            return path;
        const char *slash = strrchr(path, '/');
        int folder = *target == '/' || !slash ? 0 : (int)(slash + 1 - path);
        path = format_text("%.*s%.*s", folder, path, (int)length, target);
    }
    die("cannot write '%s': %s", path, strerror(ELOOP));
}

/* Renaming over a file makes ext4 start writing to disk, a tenth of a small module's time.
 * Exchanging the two is as atomic, and does not. */
static bool put_in_place(const char *temporary, const char *path)
{
    if (renameat2(AT_FDCWD, temporary, AT_FDCWD, path, RENAME_EXCHANGE) == 0)
        return unlink(temporary) == 0;
    return rename(temporary, path) == 0;
}

/* Signals wait until the temporary file is in place or gone. */
static bool replace_file(const char *path, const struct stat *old, const SpvllcPiece *pieces,
                         size_t count)
{
    const char *slash = strrchr(path, '/');
    char *temporary =
        format_text("%.*s.spvllc-%d", slash ? (int)(slash + 1 - path) : 0, path, (int)getpid());
    sigset_t all;
    sigset_t before;

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    int file =
        open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? old->st_mode & 0777 : 0666);
    bool done = write_all(file, pieces, count) && put_in_place(temporary, path);
    int error = errno;
    if (!done && file >= 0)
        unlink(temporary);
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return done;
}

/* Such a name may lead to a regular file, but one that the caller has open, as for a log. */
static bool names_descriptor(const char *path)
{
    return strstr(path, "/dev/std") == path || strstr(path, "/dev/fd/") == path ||
           strstr(path, "/proc/self/fd/") == path;
}

void write_pieces(const char *path, const SpvllcPiece *pieces, size_t count)
{
    struct stat old;
    bool is_standard = strcmp(path, "-") == 0;
    bool exists = !is_standard && stat(path, &old) == 0;
    bool done;

    if (is_standard || (exists && (!S_ISREG(old.st_mode) || names_descriptor(path)))) {
        signal(SIGPIPE, SIG_IGN);
        done = write_all(is_standard ? dup(STDOUT_FILENO)
                                     : open(path, O_WRONLY | O_APPEND | O_CLOEXEC),
                         pieces, count);
    } else {
        done = replace_file(final_name(path), exists ? &old : NULL, pieces, count);
    }
    if (!done)
        die("cannot write '%s': %s", is_standard ? "<stdout>" : path, strerror(errno));
}

void write_file(const char *path, const void *data, size_t size)
{
    write_pieces(path, &(SpvllcPiece){data, size}, 1);
}

void protect_input(const char *input, const char *output)
{
    struct stat in;
    struct stat out;

    if (output && strcmp(output, "-") != 0 && stat(output, &out) == 0 && S_ISREG(out.st_mode) &&
        stat(input, &in) == 0 && in.st_dev == out.st_dev && in.st_ino == out.st_ino)
        die("writing '%s' would destroy the input '%s'; name another file", output, input);
}

FILE *open_buffer(Buffer *buffer)
{
    if (!(buffer->stream = open_memstream(&buffer->data, &buffer->size)))
        die("out of memory");
    return buffer->stream;
}

void write_buffer(const char *path, Buffer *buffer)
{
    if (ferror(buffer->stream) || fclose(buffer->stream) != 0)
        die("out of memory");
    write_file(path, buffer->data, buffer->size);
}
