// The model 'acoustic', compiled by stencilc 0.1.0. Edit the model, not this file.
#ifndef STN_MODEL_acoustic_H
#define STN_MODEL_acoustic_H

#include <stencilc.h>

#ifdef __cplusplus
extern "C"
#endif
stn_model *acoustic_create(void); // NULL only when out of memory

#endif
