/* The calls that change a folder are replaced by ones that can be made to fail, and are linked in their
 * place. */
#include "bake/bake_file.h"
#include "files/stage.h"
#include "unit/testing.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct {
    long calls_left;  /* if above 0, the call that takes it to 0 fails */
    bool fatal, dead; /* whether all later calls fail too, as if the process had been killed */
} disk;

static bool fails(void)
{
    const bool now = disk.dead || (disk.calls_left > 0 && --disk.calls_left == 0);
    disk.dead = now && disk.fatal;
    errno = now ? ENOSPC : errno;
    return now;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved. */
ssize_t pwrite(int descriptor, const void *bytes, size_t size, off_t offset)
{
    return fails() ? -1 : syscall(SYS_pwrite64, descriptor, bytes, size > 3 ? 3 : size, offset);
}

int fsync(int descriptor)
{
    (void)descriptor;
    return fails() ? -1 : 0;
}

int rename(const char *from, const char *to)
{
    if (strstr(to, "/a/b/") && !strstr(to, ".sward") && strstr(from, ".sward")) {
        errno = EXDEV; /* that subfolder is on another disk */
        return -1;
    }
    return fails() ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int mkdir(const char *path, mode_t mode)
{
    return fails() ? -1 : mkdirat(AT_FDCWD, path, mode);
}

int unlink(const char *path)
{
    return fails() ? -1 : unlinkat(AT_FDCWD, path, 0);
}

int rmdir(const char *path)
{
    return fails() ? -1 : unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

enum version {
    OLD,
    NEW
};

static const struct {
    const char *name, *text[2]; /* by version; NULL if it has no such file */
} contents[] = {
    {"same", {"kept", "kept"}},       {"changed", {"before", "afterwards"}}, {"a/b/changed", {"1", "2"}},
    {"gone/for/good", {"old", NULL}}, {"new/file", {NULL, "born"}},
};

static sward_status stage_version(stage *stage, enum version version, sward_error *error)
{
    for (size_t i = 0; i < COUNT_OF(contents); i++) {
        const char *text = contents[i].text[version];
        TRY(text ? stage_put(stage, contents[i].name, (span){(const uint8_t *)text, strlen(text)}, error)
                 : stage_remove(stage, contents[i].name, error));
    }
    return SWARD_OK;
}

static sward_status write_version(const char *folder, enum version version, sward_error *error)
{
    stage stage;
    TRY(stage_open(folder, &stage, error));
    return stage_close(&stage, stage_version(&stage, version, error), error);
}

static bool holds_version(const char *folder, enum version version)
{
    folder_reader reader;
    const sward_files files = folder_files(folder, &reader);
    buffer bytes = {0};
    bool holds = true;
    for (size_t i = 0; i < COUNT_OF(contents); i++) {
        const char *text = contents[i].text[version];
        const sward_status status = bake_file_read_whole(&files, contents[i].name, 100, &bytes, NULL);
        holds &= text ? status == SWARD_OK && bytes.size == strlen(text) &&
                            memcmp(bytes.data, text, bytes.size) == 0
                      : status == SWARD_NOT_FOUND;
    }
    buffer_free(&bytes);
    return holds;
}

static void try_every_failure(bool fatal)
{
    char folder[] = "stage-XXXXXX";
    assert_non_null(mkdtemp(folder));
    size_t outcomes[2] = {0};
    for (long failing = 1, spare = 0; spare == 0; failing++) {
        sward_error error;
        must(write_version(folder, OLD, &error), &error);
        assert_true(holds_version(folder, OLD));
        assert_int_not_equal(access(path_in(folder, ".sward").text, F_OK), 0);

        disk.calls_left = failing;
        disk.fatal = fatal;
        const sward_status status = write_version(folder, NEW, &error);
        spare = disk.calls_left;
        memset(&disk, 0, sizeof disk);

        const bool is_new = holds_version(folder, NEW);
        assert_true(is_new || (status == SWARD_IO && holds_version(folder, OLD)));
        if (status != SWARD_OK)
            assert_mentions(error, "No space left");
        outcomes[is_new]++;
    }
    assert_true(outcomes[OLD] > 10 && outcomes[NEW] > 10);
    assert_int_not_equal(access(path_in(folder, "gone").text, F_OK), 0);
    must(folder_remove(folder, NULL), NULL);
}

TEST(a_folder_is_all_old_or_all_new_whichever_write_fails)
{
    try_every_failure(false);
}

TEST(a_folder_is_all_old_or_all_new_wherever_its_writer_is_killed)
{
    try_every_failure(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_is_all_old_or_all_new_whichever_write_fails),
        cmocka_unit_test(a_folder_is_all_old_or_all_new_wherever_its_writer_is_killed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
