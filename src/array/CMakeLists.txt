set(loops_along_axes
  axes/cpu/cpu_engine.cpp axes/cpu/scatter.cpp axes/cpu/simd_rows.cpp axes/cpu/simd_sums.cpp)
target_sources(lockstep PRIVATE host.cpp simd.cpp axes/calls.cpp axes/entries.cpp ${loops_along_axes}
  matmul/blackhole.cpp matmul/core_grid.cpp matmul/host.cpp matmul/product.cpp matmul/simd.cpp)
# As with the other emulated kernels, optimising harder would only lengthen the build.
set_property(SOURCE matmul/core_grid.cpp TARGET_DIRECTORY lockstep PROPERTY COMPILE_OPTIONS -O1)
lockstep_optimise(lockstep host.cpp simd.cpp matmul/simd.cpp ${loops_along_axes})
lockstep_add_blackhole_kernels(lockstep matmul/tensix_kernel.hpp
  lockstep::array::backend::TensixMatmul<double> lockstep::array::backend::TensixMatmul<float>)
if(LOCKSTEP_HAS_CUDA)
  target_sources(lockstep PRIVATE device.cu axes/gpu/device.cu matmul/device.cu)
  set_property(SOURCE matmul/device.cu TARGET_DIRECTORY lockstep
    PROPERTY COMPILE_OPTIONS ${LOCKSTEP_MULTICAST_OPTIONS})
else()
  target_sources(lockstep PRIVATE no_device.cpp)
endif()
