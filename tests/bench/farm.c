#include "bench/bench.h"

void bench_farm(bench *bench)
{
    (void)bench;
}
