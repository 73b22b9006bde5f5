#include "peers/pacing.h"

#define MARK_EVERY_MS 40

/* Until a receipt has come, the line is taken to be this slow. */
#define SLOWEST_LINE_MS 1000

void pacing_start(pacing *pacing)
{
    *pacing = (struct pacing){.marks = true, .quickest_ms = SLOWEST_LINE_MS};
}

void pacing_mark(pacing *pacing, uint64_t now_ms, buffer *out)
{
    if (!pacing->marks || pacing->awaited || now_ms < pacing->marked_ms + MARK_EVERY_MS)
        return;
    put_message(out, &(message){.type = MESSAGE_MARK});
    pacing->awaited = true;
    pacing->marked_ms = now_ms;
}

sward_status pacing_take_receipt(pacing *pacing, uint64_t now_ms, sward_error *error)
{
    if (!pacing->awaited)
        return failure(error, SWARD_MALFORMED, "a receipt must answer a mark");
    pacing->awaited = false;
    if (now_ms - pacing->marked_ms < pacing->quickest_ms)
        pacing->quickest_ms = now_ms - pacing->marked_ms;
    return SWARD_OK;
}

bool pacing_is_overdue(const pacing *pacing, uint64_t now_ms)
{
    return pacing->awaited && now_ms > pacing->marked_ms + pacing->quickest_ms + RECEIPT_GRACE_MS;
}
