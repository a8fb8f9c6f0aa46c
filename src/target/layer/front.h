/* The counting layer for a process whose loader may have no layers, as CUDA's has none, or that has
 * no loader at all. This build of it exports the cl* calls, and so stands in front of the loader
 * for whatever is loaded after it. Where it is preloaded, it finds the loader at the first call. */
#ifndef TARGET_LAYER_FRONT_H
#define TARGET_LAYER_FRONT_H

#include <stdbool.h>

#define FRONT_OPEN_SYMBOL "clleak_front_open"

/* `loader` is dlopen's handle of the library that the calls go on to. Only the first counts, and
 * it returns whether that is this one. */
typedef bool FrontOpen(void *loader);
FrontOpen clleak_front_open;

#endif
