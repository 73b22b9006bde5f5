#include "bench/bench.h"

void bench_frames(bench *bench)
{
    (void)bench;
}
