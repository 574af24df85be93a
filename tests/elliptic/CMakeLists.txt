lockstep_add_tests(solve
  accuracy_test.cpp
  algebraic_test.cpp
  allocations.cpp
  balance_test.cpp
  convergence_test.cpp
  different_problems_test.cpp
  jumps_test.cpp
  layers_test.cpp
  memory_test.cpp
  monitors_test.cpp
  multigrid_test.cpp
  planar_test.cpp
  problem_test.cpp
  ranks_test.cpp
  repeatability_test.cpp
  robin_test.cpp
  single_precision_test.cpp
  solver_test.cpp)
target_link_libraries(test-solve PRIVATE
  in-process-ranks PkgConfig::highway nlohmann_json::nlohmann_json)
target_compile_options(test-solve PRIVATE -O0)
if(LOCKSTEP_HAS_CUDA)
  target_link_libraries(test-solve PRIVATE CUDA::cudart_static)
endif()
