// It builds only where the driver takes this much local memory, and the PTX that device_stream.h uses.

kernel void stn_probe(global uint4 *data) {
  local uint4 memory[STN_LOCAL_BYTES / sizeof(uint4)];
  local uint4 *const own = memory + get_local_id(0);
#if STN_ASYNC
  __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"((uint)(ulong)own), "l"(data)
                   : "memory");
  __asm__ volatile("cp.async.wait_all;" ::: "memory");
#else
  *own = *data;
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
  uint word = memory[data[1].x].x;
  __asm__ volatile("shfl.sync.up.b32 %0, %0, 1, 0, 0xffffffff;" : "+r"(word));
  data[get_global_id(0)] = word;
}
