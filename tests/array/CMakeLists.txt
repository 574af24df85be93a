lockstep_add_tests(array array_test.cpp axes_test.cpp batches_test.cpp kernels_test.cpp
  long_arrays_test.cpp matmul_test.cpp normalize_test.cpp scatter_test.cpp)
target_link_libraries(test-array PRIVATE lockstep-internal PkgConfig::highway PkgConfig::mpfr)
target_compile_options(test-array PRIVATE -O1)
if(LOCKSTEP_HAS_CUDA)
  target_sources(test-array PRIVATE streams_test.cpp)
  target_link_libraries(test-array PRIVATE CUDA::cudart_static)
endif()
