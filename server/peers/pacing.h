/* Keeps patches from piling up on the way to a client. Sockets hold seconds of them, and would keep a slow
 * client that far behind. So now and then a mark follows the patches, and the client gives a receipt when it
 * gets to it. While one is overdue, changes wait in the feed, which merges them. */
#ifndef SWARD_PEERS_PACING_H
#define SWARD_PEERS_PACING_H

#include "wire/message.h"

/* A receipt is overdue this long after the quickest one came, which stands for the line's own delay. */
#define RECEIPT_GRACE_MS 40

/* Zeroed, it never marks or waits. */
typedef struct pacing {
    bool marks;   /* the client gives receipts */
    bool awaited; /* that of the last mark */
    uint64_t marked_ms, quickest_ms;
} pacing;

void pacing_start(pacing *pacing);

/* Call it after putting patches into `out`. */
void pacing_mark(pacing *pacing, uint64_t now_ms, buffer *out);

sward_status pacing_take_receipt(pacing *pacing, uint64_t now_ms, sward_error *error);
bool pacing_is_overdue(const pacing *pacing, uint64_t now_ms);

#endif
