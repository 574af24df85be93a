# The programs from which the manual's C++ is taken. They use the public API only.
if(NOT LOCKSTEP_HAS_CUDA)
  set_source_files_properties(fields_test.cu relax.cu PROPERTIES LANGUAGE CXX)
endif()
lockstep_add_tests(docs
  arrays_test.cpp fields_test.cu flow_test.cpp kernels_test.cpp relax.cu solver_test.cpp)
set_target_properties(test-docs PROPERTIES UNITY_BUILD OFF)  # The pages use the same names.
target_link_libraries(test-docs PRIVATE lockstep::lockstep lockstep::group)
target_compile_definitions(test-docs PRIVATE EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
target_compile_options(test-docs PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)

set(pipe ${PROJECT_SOURCE_DIR}/examples/meshes/bent_pipe.re2)
if(LOCKSTEP_HAS_MPI)
  add_executable(test-docs-ranks ranks_test.cpp)
  lockstep_configure_target(test-docs-ranks)
  target_link_libraries(test-docs-ranks PRIVATE lockstep::lockstep MPI::MPI_CXX GTest::gtest)
  target_compile_options(test-docs-ranks PRIVATE -O0)
endif()
lockstep_add_mpi_test(Mpirun.RunsTheManualsCode ${LOCKSTEP_MPIRUN} 3 $<TARGET_FILE:test-docs-ranks>)

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/cpp example)
add_test(NAME Example.CppPrintsTheDigest COMMAND solve ${pipe})
set_tests_properties(Example.CppPrintsTheDigest PROPERTIES
  PASS_REGULAR_EXPRESSION "^0fe94d3113e556945291b205fe5d35af\n$")

add_python_test(Docs.TheCheckerFailsWhereItShould check_page_test.py $<TARGET_FILE:lockstep-cli>)
add_python_test(Docs.ListEveryKeyOfACase case_keys_test.py $<TARGET_FILE:lockstep-cli>)
add_python_test(Example.SumsUpTheForcesOfAWake forces_test.py)
add_python_test(Example.DrawsASolution draw_test.py $<TARGET_FILE:lockstep-cli>)

# The pages themselves; check_page.py has the rules.
if(python)
  set(environment ${LOCKSTEP_MPIRUN})
  list(FILTER environment INCLUDE REGEX "^[A-Za-z_]+=")
  set(check_page env ${environment} ${python} ${CMAKE_CURRENT_SOURCE_DIR}/check_page.py
    --lockstep $<TARGET_FILE:lockstep-cli> --package ${PROJECT_BINARY_DIR}/python)
  if(LOCKSTEP_HAS_MPI AND MPIEXEC_EXECUTABLE)
    list(APPEND check_page --mpirun ${MPIEXEC_EXECUTABLE})
  endif()
else()
  set(check_page sh -c "exit 77")
endif()
configure_file(pages.cmake.in pages.cmake.in @ONLY)
file(GENERATE OUTPUT pages.cmake INPUT ${CMAKE_CURRENT_BINARY_DIR}/pages.cmake.in)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/pages.cmake)
