#include "passes/passes.h"
void cire(Program *p, const PassOptions *o) { (void)p, (void)o; }
void factorize(Program *p, const PassOptions *o) { (void)p, (void)o; }
void hoist(Program *p, const PassOptions *o) { (void)p, (void)o; }
void fission(Program *p, const PassOptions *o) { (void)p, (void)o; }
