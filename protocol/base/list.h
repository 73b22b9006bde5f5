/* A circular doubly linked list whose links live inside its members. A head is a link of its own. */
#ifndef SWARD_BASE_LIST_H
#define SWARD_BASE_LIST_H

#include "base/array.h"

#include <stdbool.h>

typedef struct list {
    struct list *previous, *next;
} list;

/* Heads and links both start this way. */
static inline void list_init(list *link)
{
    link->previous = link->next = link;
}

static inline bool list_is_empty(const list *head)
{
    return head->next == head;
}

static inline bool list_is_linked(const list *link)
{
    return link->next != link;
}

/* Harmless on a link that is in no list. */
static inline void list_remove(list *link)
{
    link->previous->next = link->next;
    link->next->previous = link->previous;
    list_init(link);
}

/* Moves `link` to the end of `head`, from whichever list it is in. */
static inline void list_append(list *head, list *link)
{
    list_remove(link);
    *link = (list){head->previous, head};
    head->previous->next = link;
    head->previous = link;
}

/* Removes and returns the first link of a list that is not empty. */
static inline list *list_pop(list *head)
{
    list *first = head->next;
    head->next = first->next;
    first->next->previous = head;
    list_init(first);
    return first;
}

/* Moves all of `from` to the end of `head`. */
static inline void list_append_all(list *head, list *from)
{
    if (list_is_empty(from))
        return;
    from->next->previous = head->previous;
    from->previous->next = head;
    head->previous->next = from->next;
    head->previous = from->previous;
    list_init(from);
}

/* The body may remove `link`, but no other. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `link` is a name being declared. */
#define list_for_each(link, head)                                                     \
    for (struct list *link = (head)->next, *link##_next = link->next; link != (head); \
         link = link##_next, link##_next = link->next)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
