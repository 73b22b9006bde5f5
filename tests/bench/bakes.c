#include "bench/bench.h"

void bench_bakes(bench *bench)
{
    (void)bench;
}
