/* From an account's references to the lines of the application that hold them. */
#ifndef COLLECT_ACCOUNT_HOLDERS_H
#define COLLECT_ACCOUNT_HOLDERS_H

#include "collect/account/account.h"

/* Fills the holders of a result that has been judged, and has its balances. */
void holders_find(const Account *account, Result *result);

#endif
