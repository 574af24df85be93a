target_sources(lockstep PRIVATE
  boundary.cpp
  dirichlet.cpp
  discrete_problem.cpp
  element_load.cpp
  floating_pieces.cpp
  jacobi_cg.cpp
  pieces.cpp
  sampling.cpp
  shares.cpp
  solve.cpp
  summary.cpp
  reference/cg_kernels.cpp
  simd/cg_kernels.cpp)
lockstep_add_kernels(gpu/cg_kernels.cu gpu/shares.cu)
target_link_libraries(lockstep PRIVATE PkgConfig::xxhash)
