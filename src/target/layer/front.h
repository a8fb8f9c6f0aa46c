/* The counting layer for a process whose loader may have no layers, as CUDA's has none, or that has
 * no loader at all. This build of it exports the cl* calls, and so stands in front of the loader
 * for whatever is loaded after it. */
#ifndef TARGET_LAYER_FRONT_H
#define TARGET_LAYER_FRONT_H

#define FRONT_OPEN_SYMBOL "clleak_front_open"

/* `loader` is dlopen's handle of the library that the calls go on to. */
typedef void FrontOpen(void *loader);
FrontOpen clleak_front_open;

#endif
