// What lets one kernel source compile for the GPU and for the host executor.
#pragma once

/// Marks a function that kernels may call, on either side.
#if defined(__CUDA_ARCH__)
#define LOCKSTEP_DEVICE __host__ __device__ __forceinline__
#elif defined(__CUDACC__)
#define LOCKSTEP_DEVICE __host__ __device__ inline
#else
#define LOCKSTEP_DEVICE inline
#endif

#ifdef __CUDA_ARCH__
/// Unrolls the loop that follows on the GPU, where it keeps arrays in registers.
#define LOCKSTEP_UNROLL _Pragma("unroll")
#else
#define LOCKSTEP_UNROLL
#endif

/// Marks what must exist once in a process, even if the caller hides symbols by default.
#define LOCKSTEP_VISIBLE __attribute__((visibility("default")))
