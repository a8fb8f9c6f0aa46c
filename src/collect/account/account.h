/* From the account that a worker kept to a result's evidence. */
#ifndef COLLECT_ACCOUNT_ACCOUNT_H
#define COLLECT_ACCOUNT_ACCOUNT_H

#include "common/account.h"
#include "host/stack_naming.h"
#include "model/result.h"

typedef struct {
    CallCounts counts;
    GArray *references;             /* Site */
    GArray *blocks;                 /* Site */
    double iterations[CHECKPOINTS]; /* when each checkpoint was taken */
    bool torn_down;                 /* the counts and sites are from after teardown */
    bool searched;                  /* for lost blocks */
    Symbols *symbols;
    const GPtrArray *entry_points; /* EntryPoint; optional, and not owned */
} Account;

/* Without sites or symbols. */
Account *account_new(void);
void account_free(Account *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Account, account_free)

/* Once it has symbols. The site may be damaged, since it lay in the measured process. */
void account_add_site(const Account *account, GArray *sites, Site site);

/* Gives the result its balances and its evidence, for a watched program too. */
void counts_to_evidence(const CallCounts *counts, Symbols *symbols, Result *result);

/* The same, with the growth by call. `growing` are the Site of growing_sites(). */
void account_to_evidence(const Account *account, const GArray *growing, Result *result);

/* Of the fastest sites that account_to_stacks() would keep, in bytes per iteration. */
double account_stacks_rate(const Account *account, const GArray *growing);
void account_to_stacks(const Account *account, const GArray *growing, Result *result);

#endif
