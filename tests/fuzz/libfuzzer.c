/* sward-fuzz: libFuzzer on the target that SWARD_FUZZ_TARGET names. */
#include "fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = getenv("SWARD_FUZZ_TARGET");
    size_t index = 0;
    while (fuzz_target_at(index) && !(name && strcmp(fuzz_target_at(index)->name, name) == 0))
        index++;
    promise(fuzz_target_at(index) != NULL);
    fuzz_target_at(index)->run((span){data, size});
    return 0;
}
