/* test-fuzz: each target on its seeds, and on the same few hundred mutations of them in every run.
 * `test-fuzz FOLDER` writes the seeds to FOLDER/TARGET/ instead, for libFuzzer to start from. */
#include "files/files.h"
#include "fuzz/targets.h"

#define MUTATIONS 600

static void mutate(buffer *input, dice *dice)
{
    static const uint8_t edges[] = {0, 1, 0x7f, 0x80, 0xff, '-', '9', '"'};
    for (uint32_t changes = 1 + roll(dice, 3); changes > 0 && input->size > 0; changes--) {
        const uint32_t size = (uint32_t)input->size;
        /* Structure is mostly at the front. */
        const uint32_t at = roll(dice, roll(dice, 2) && size > 512 ? 512 : size);
        const uint32_t kind = roll(dice, 8);
        if (kind < 3)
            input->data[at] ^= (uint8_t)(1 << roll(dice, 8));
        else if (kind < 6)
            input->data[at] = edges[roll(dice, COUNT_OF(edges))];
        else if (kind == 6)
            memmove(input->data + at, input->data + at + 1, --input->size - at);
        else
            input->size = at;
    }
}

static bool try_target(const fuzz_target *target, const shelf *seeds)
{
    size_t sound_seeds = 0, sound_mutants = 0;
    for (size_t i = 0; i < seeds->count; i++)
        sound_seeds += target->run(buffer_span(&seeds->files[i].bytes));
    dice dice = {1};
    for (size_t i = 0; i < MUTATIONS && seeds->count > 0; i++) {
        const buffer *seed = &seeds->files[i % seeds->count].bytes;
        buffer input = {0};
        put_bytes(&input, seed->data, seed->size);
        mutate(&input, &dice);
        sound_mutants += target->run(buffer_span(&input));
        buffer_free(&input);
    }
    printf("%-12s accepted %zu of %zu seeds, and %zu of %d mutations\n", target->name, sound_seeds,
           seeds->count, sound_mutants, MUTATIONS);
    return sound_seeds == seeds->count && sound_mutants < MUTATIONS;
}

static bool write_seeds(const char *folder, const shelf *seeds)
{
    sward_error error;
    for (size_t i = 0; i < seeds->count; i++) {
        const file_path path = path_in(folder, seeds->files[i].name);
        must(folders_make(path.text, &error), &error);
        must(file_write(path.text, buffer_span(&seeds->files[i].bytes), &error), &error);
    }
    return true;
}

int main(int argc, char **argv)
{
    bool passed = true;
    const fuzz_target *target;
    for (size_t i = 0; (target = fuzz_target_at(i)); i++) {
        shelf seeds = {0};
        target->sow(&seeds);
        passed &=
            argc > 1 ? write_seeds(path_in(argv[1], target->name).text, &seeds) : try_target(target, &seeds);
        shelf_free(&seeds);
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
