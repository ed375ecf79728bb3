// The user's cache: $STENCILC_CACHE, or else ${XDG_CACHE_HOME:-$HOME/.cache}/stencilc.
#ifndef STENCILC_TUNING_CACHE_FOLDER_H
#define STENCILC_TUNING_CACHE_FOLDER_H

// The path of the cache, which the caller frees. It may not exist. NULL, with errno set, if the
// environment names none.
char *stn_cache_location(void);

// The same, once the folder exists; a new one is open to its owner alone. NULL, with errno set, on failure.
char *stn_cache_folder(void);

#endif
