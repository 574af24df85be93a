lockstep_add_tests(flow
  accuracy_test.cpp
  averages_test.cpp
  boundary_test.cpp
  controls_test.cpp
  refusals_test.cpp
  repeatability_test.cpp
  scalars_test.cpp
  start_test.cpp
  subcycling_test.cpp)
target_link_libraries(test-flow PRIVATE in-process-ranks PkgConfig::highway)
target_compile_options(test-flow PRIVATE -O0)
