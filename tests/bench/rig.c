#include "bench/rig.h"

#include "scenes/scenes.h"

#include <png.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_WORDS 32

process process_start(const char *const *words)
{
    int ends[2];
    fflush(stdout);
    const pid_t id = pipe(ends) == 0 ? fork() : -1;
    if (id < 0)
        bench_fail("cannot start %s", words[0]);
    if (id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        close(ends[0]);
        close(ends[1]);
        execvp(words[0], (char *const *)words);
        _exit(127);
    }
    close(ends[1]);
    return (process){id, fdopen(ends[0], "r")};
}

bool process_finish(process process, const char *prefix, char *line, size_t size)
{
    char read[1024];
    while (fgets(read, sizeof read, process.output))
        if (strncmp(read, prefix, strlen(prefix)) == 0)
            snprintf(line, size, "%s", read);
    fclose(process.output);
    int status;
    return waitpid(process.id, &status, 0) == process.id && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

static double megabytes_at(pid_t id, const char *key)
{
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%d/status", (int)id);
    FILE *status = fopen(path, "r");
    double kilobytes = 0;
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, key, strlen(key)) == 0)
            kilobytes = strtod(line + strlen(key), NULL);
    if (status)
        fclose(status);
    return kilobytes * 1024 / 1e6;
}

double peak_megabytes(pid_t id)
{
    return megabytes_at(id, "VmHWM:");
}

double resident_megabytes(pid_t id)
{
    return megabytes_at(id, "VmRSS:");
}

scratch_file scratch_named(const bench *bench, const char *name)
{
    scratch_file file;
    snprintf(file.path, sizeof file.path, "%s/%s", bench->scratch, name);
    return file;
}

static void start_daemon(rig *rig)
{
    static const char ready[] = "listening on ";
    char program[PATH_MAX], line[256] = "";
    snprintf(program, sizeof program, "%s/swardd", rig->bench->programs);
    rig->daemon = process_start(WORDS(program, "--data", rig->data, "--listen", "127.0.0.1:0",
                                      rig->threads ? "--threads" : NULL, rig->threads));
    while (strncmp(line, ready, strlen(ready)) != 0)
        if (!fgets(line, sizeof line, rig->daemon.output))
            bench_fail("%s did not start: %s", program, line);
    snprintf(rig->url, sizeof rig->url, "%.*s", (int)strcspn(line + strlen(ready), "\n"),
             line + strlen(ready));
}

void rig_start(rig *rig, const bench *bench, const char *threads)
{
    *rig = (struct rig){.bench = bench, .threads = threads};
    snprintf(rig->data, sizeof rig->data, "%s/data-XXXXXX", bench->scratch);
    if (!mkdtemp(rig->data))
        bench_fail("cannot make %s", rig->data);
    start_daemon(rig);
    rig_command(rig, WORDS("level", "create", "bench"));
}

double rig_crash(rig *rig)
{
    char last[512];
    kill(rig->daemon.id, SIGKILL);
    process_finish(rig->daemon, "", last, sizeof last);
    const double start = wall_seconds();
    start_daemon(rig);
    return wall_seconds() - start;
}

void rig_stop(rig *rig)
{
    char last[512] = "";
    kill(rig->daemon.id, SIGTERM);
    if (!process_finish(rig->daemon, "", last, sizeof last))
        bench_fail("the daemon did not stop well: %s", last);
}

process rig_begin_command(const rig *rig, const char *const *words)
{
    char program[PATH_MAX];
    snprintf(program, sizeof program, "%s/sward", rig->bench->programs);
    const char *all[MOST_WORDS] = {program, "--server", rig->url};
    for (size_t i = 0; words[i] && i + 4 < MOST_WORDS; i++)
        all[i + 3] = words[i];
    return process_start(all);
}

void rig_command(const rig *rig, const char *const *words)
{
    char complaint[512] = "";
    if (!process_finish(rig_begin_command(rig, words), "sward:", complaint, sizeof complaint))
        bench_fail("sward %s failed: %s", words[0], complaint);
}

scratch_file write_hills(const bench *bench, double size_m, int32_t side)
{
    const scratch_file file = scratch_named(bench, "hills.r16");
    FILE *out = fopen(file.path, "wb");
    const double step_m = size_m / (side - 1);
    for (int32_t z = 0; z < side && out; z++) {
        uint16_t row[LAYER_MAX_SIDE];
        for (int32_t x = 0; x < side; x++)
            row[x] = (uint16_t)(hills_at(x * step_m, z * step_m) * UINT16_MAX);
        fwrite(row, sizeof *row, (size_t)side, out);
    }
    if (!out || fclose(out) != 0)
        bench_fail("cannot write %s", file.path);
    return file;
}

/* libpng aborts on a failure, as there is no jump to take. */
static scratch_file write_control_map(const bench *bench, double size_m, int32_t side)
{
    const scratch_file file = scratch_named(bench, "control.png");
    FILE *out = fopen(file.path, "wb");
    if (!out)
        bench_fail("cannot write %s", file.path);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, out);
    png_set_compression_level(png, 0);
    png_set_filter(png, 0, PNG_FILTER_NONE);
    png_set_IHDR(png, info, (png_uint_32)side, (png_uint_32)side, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (int32_t z = 0; z < side; z++) {
        uint8_t row[LAYER_MAX_SIDE][3];
        for (int32_t x = 0; x < side; x++)
            for (sward_channel channel = 0; channel < 3; channel++)
                row[x][channel] = painted_texel(channel, x * size_m / side, z * size_m / side);
        png_write_row(png, row[0]);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(out);
    return file;
}

void rig_add_painted_terrain(const rig *rig, int32_t size_m)
{
    char size[32];
    snprintf(size, sizeof size, "%d,%d", size_m, size_m);
    const scratch_file heights = write_hills(rig->bench, size_m, size_m + 1);
    const scratch_file map = write_control_map(rig->bench, size_m, size_m * 2);
    rig_command(rig, WORDS("terrain", "add", "bench/ground", "--heights", heights.path, "--size", size,
                           "--height-range", "0,30"));
    rig_command(rig, WORDS("map", "import", "bench/ground", map.path));
    remove(heights.path);
    remove(map.path);
}
