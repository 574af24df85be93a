pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET GLOBAL mpfr)

if(NOT LOCKSTEP_HAS_CUDA)
  set_source_files_properties(both_sides.cu fast_math.cu PROPERTIES LANGUAGE CXX)
endif()

add_library(block-vectors OBJECT block_vectors.cpp)
lockstep_configure_target(block-vectors)
target_include_directories(block-vectors PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(block-vectors PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(block-vectors PRIVATE -O0)

lockstep_add_tests(coop accuracy_test.cpp both_sides.cu exact_sum_test.cpp executor_test.cpp
  misuse_test.cpp races_test.cpp)
target_link_libraries(test-coop PRIVATE lockstep::coop block-vectors PkgConfig::mpfr)

# Optimising the tests' own host code would take longer than running it.
target_compile_options(test-coop PRIVATE $<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=-O1,-O1>)

# A caller that asks for every liberty with floating point.
add_executable(test-coop-fast-math fast_math.cu)
target_include_directories(test-coop-fast-math PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(test-coop-fast-math PRIVATE LOCKSTEP_HAS_CUDA=$<BOOL:${LOCKSTEP_HAS_CUDA}>)
target_compile_options(test-coop-fast-math PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-ffast-math -ffp-contract=fast>
  $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math -Xcompiler=-ffast-math,-ffp-contract=fast>)
target_link_options(test-coop-fast-math PRIVATE -ffast-math)
target_link_libraries(test-coop-fast-math PRIVATE lockstep::coop block-vectors GTest::gtest_main)
gtest_discover_tests(test-coop-fast-math DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_PREFIX FastMath.)

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/tutorials tutorials)

# The remaining tests run a compiler themselves. This target only tells the linter their flags.
add_library(compiled-by-tests OBJECT EXCLUDE_FROM_ALL not_shuffleable.cpp consumer/running_sum.cpp)
target_link_libraries(compiled-by-tests PRIVATE lockstep::coop)

add_test(NAME Compile.ATypeThatCannotMoveGetsAReadableMessage
  COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -DREFUSED -I${PROJECT_SOURCE_DIR}/include
          ${CMAKE_CURRENT_SOURCE_DIR}/not_shuffleable.cpp)
set_tests_properties(Compile.ATypeThatCannotMoveGetsAReadableMessage PROPERTIES
  PASS_REGULAR_EXPRESSION "the type must be trivially copyable")

# With this, the compiler's output must hold one error, and that ours.
foreach(header coop group array)
  add_test(NAME Compile.${header}.hppAsksForCxx20 COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only
    -I${PROJECT_SOURCE_DIR}/include -include lockstep/${header}.hpp -x c++ /dev/null)
  set_tests_properties(Compile.${header}.hppAsksForCxx20 PROPERTIES
    PASS_REGULAR_EXPRESSION "needs C\\+\\+20" FAIL_REGULAR_EXPRESSION "error:.*error:")
endforeach()

set(consumer_options -Dlockstep_DIR=${PROJECT_BINARY_DIR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
  -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS})
if(LOCKSTEP_HAS_CUDA)
  target_sources(compiled-by-tests PRIVATE
    ptx_probes.cu consumer/own_kernel.cu consumer/running_sum.cu)
  list(APPEND consumer_options -DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER}
    "-DCMAKE_CUDA_FLAGS=-Werror all-warnings" -DCMAKE_CUDA_ARCHITECTURES=75)
  foreach(architecture 75 80 90)
    add_test(NAME Ptx.sm_${architecture}
      COMMAND ${CMAKE_COMMAND} -DNVCC=${CMAKE_CUDA_COMPILER} -DINCLUDE=${PROJECT_SOURCE_DIR}/include
              -DARCH=${architecture} -P ${CMAKE_CURRENT_SOURCE_DIR}/check_ptx.cmake)
  endforeach()
endif()
add_test(NAME Package.AUsersProjectFindsTheBuildTree
  COMMAND ${CMAKE_CTEST_COMMAND}
          --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer consumer --build-noclean
          --build-generator ${CMAKE_GENERATOR} --build-options ${consumer_options}
          --test-command ${CMAKE_CTEST_COMMAND} --output-on-failure --no-tests=error)
