target_sources(lockstep PRIVATE
  basis.cpp
  element_geometry.cpp
  helmholtz.cpp
  numbering.cpp
  shape_batches.cpp
  space.cpp
  reference/assemble.cpp
  reference/elements.cpp
  runtime/buffer.cpp
  runtime/execution.cpp
  runtime/parallel.cpp
  runtime/replay.cpp
  simd/assemble.cpp
  simd/contractions.cpp
  simd/elements.cpp
  simd/moves.cpp)
lockstep_add_kernels(
  gpu/assemble.cu
  gpu/elements.cu
  gpu/forms/helmholtz_affine.cu
  gpu/forms/helmholtz_curved.cu
  gpu/forms/helmholtz_trilinear.cu
  gpu/tensor_core_check.cu)
target_link_libraries(lockstep PRIVATE PkgConfig::highway)
