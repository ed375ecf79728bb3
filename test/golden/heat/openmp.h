// The model 'heat', compiled by stencilc 0.1.0. Edit the model, not this file.
#ifndef STN_MODEL_heat_H
#define STN_MODEL_heat_H

#include <stencilc.h>

#ifdef __cplusplus
extern "C"
#endif
stn_model *heat_create(void); // NULL only when out of memory

#endif
