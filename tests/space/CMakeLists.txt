lockstep_add_tests(space
  basis_test.cpp
  locate_test.cpp
  point_arrays_test.cpp
  regions_on_ranks_test.cpp
  space_test.cpp)
target_link_libraries(test-space PRIVATE in-process-ranks PkgConfig::highway)
target_compile_options(test-space PRIVATE -O0)
