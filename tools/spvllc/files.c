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
    char *data = nullptr;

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
    input.data = mmap(nullptr, input.size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    if (input.data == MAP_FAILED)
        die("cannot read '%s': %s", input.name, strerror(errno));
    close(file);
    return input;
}

static bool write_all(int descriptor, const File *file)
{
    static char buffer[256 << 10];
    const SpvllcPiece *pieces = file->pieces ? file->pieces : &file->whole;
    size_t count = file->pieces ? file->piece_count : 1;
    FILE *stream = descriptor < 0 ? nullptr : fdopen(descriptor, "w");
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
        int folder = *target == '/' ? 0 : (int)(base_name(path) - path);
        path = format_text("%.*s%.*s", folder, path, (int)length, target);
    }
    die("cannot write '%s': %s", path, strerror(ELOOP));
}

/* A process's number would not do: containers that share a folder have the same ones. */
static const char *temporary_beside(const char *path)
{
    unsigned long long number = 0;

    (void)!getentropy(&number, sizeof number);
    return format_text("%.*s.spvllc-%llx", (int)(base_name(path) - path), path, number);
}

/* Renaming over a file makes ext4 start writing to disk, a tenth of a small module's time.
 * Exchanging the two is as atomic, and does not. */
static bool put_in_place(const char *temporary, const char *path)
{
    if (renameat2(AT_FDCWD, temporary, AT_FDCWD, path, RENAME_EXCHANGE) == 0)
        return unlink(temporary) == 0;
    return rename(temporary, path) == 0;
}

/* Such a name may lead to a regular file, but one that the caller has open, as for a log. */
static bool names_descriptor(const char *path)
{
    return strstr(path, "/dev/std") == path || strstr(path, "/dev/fd/") == path ||
           strstr(path, "/proc/self/fd/") == path;
}

[[noreturn]] static void fail_to_write(const File *file, int error)
{
    die("cannot write '%s': %s", strcmp(file->path, "-") ? file->path : "<stdout>",
        strerror(error));
}

/* A regular file, to be written under another name and then put in its place. */
typedef struct Replacement {
    const File *file;
    const char *path, *temporary;
    mode_t mode;
} Replacement;

/* Signals wait until each temporary file is in place or gone. */
static void replace_files(const Replacement *list, size_t count)
{
    const File *failed = nullptr;
    size_t made = 0;
    sigset_t all;
    sigset_t before;

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    for (const Replacement *r = list; !failed && r < list + count; r++) {
        int file = open(r->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, r->mode);
        made += file >= 0;
        failed = write_all(file, r->file) ? nullptr : r->file;
    }
    for (const Replacement *r = list; !failed && r < list + count; r++)
        failed = put_in_place(r->temporary, r->path) ? nullptr : r->file;

    int error = errno;
    while (failed && made--)
        unlink(list[made].temporary);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    if (failed)
        fail_to_write(failed, error);
}

void write_files(const File *files, size_t count)
{
    Replacement *list = reallocate(nullptr, (count + 1) * sizeof *list);
    size_t regular = 0;

    for (const File *file = files; file < files + count; file++) {
        struct stat old;
        bool is_standard = strcmp(file->path, "-") == 0;
        bool exists = !is_standard && stat(file->path, &old) == 0;

        if (is_standard || (exists && (!S_ISREG(old.st_mode) || names_descriptor(file->path)))) {
            signal(SIGPIPE, SIG_IGN);
            if (!write_all(is_standard ? dup(STDOUT_FILENO)
                                       : open(file->path, O_WRONLY | O_APPEND | O_CLOEXEC),
                           file))
                fail_to_write(file, errno);
            continue;
        }
        const char *path = final_name(file->path);
        list[regular++] =
            (Replacement){file, path, temporary_beside(path), exists ? old.st_mode & 0777 : 0666};
    }
    replace_files(list, regular);
}

void protect_input(const char *input, const char *output)
{
    struct stat in;
    struct stat out;

    if (output && strcmp(output, "-") != 0 && stat(output, &out) == 0 && S_ISREG(out.st_mode) &&
        stat(input, &in) == 0 && in.st_dev == out.st_dev && in.st_ino == out.st_ino)
        die("writing '%s' would destroy the input '%s'; name another file", output, input);
}
