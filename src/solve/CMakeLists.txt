target_sources(lockstep PRIVATE
  boundary.cpp
  discrete_problem.cpp
  element_load.cpp
  floating_pieces.cpp
  jacobi_cg.cpp
  sampling.cpp
  solve.cpp
  summary.cpp
  reference/cg_kernels.cpp
  simd/cg_kernels.cpp)
lockstep_add_kernels(gpu/cg_kernels.cu)
target_link_libraries(lockstep PRIVATE PkgConfig::xxhash)
