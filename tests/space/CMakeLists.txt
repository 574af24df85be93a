lockstep_add_tests(space basis_test.cpp helmholtz_test.cpp space_test.cpp
  operator_bits_test.cpp operator_values_test.cpp)
target_link_libraries(test-space PRIVATE lockstep PkgConfig::highway)
target_compile_options(test-space PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
if(LOCKSTEP_HAS_CUDA)
  target_sources(test-space PRIVATE device_test.cu)
endif()
