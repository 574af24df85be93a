lockstep_add_tests(io
  checkpoint_refusals_test.cpp checkpoint_test.cpp field_file_test.cpp vtu_test.cpp)
target_link_libraries(test-io PRIVATE in-process-ranks PkgConfig::highway Threads::Threads)
target_compile_definitions(test-io PRIVATE
  EXAMPLES="${PROJECT_SOURCE_DIR}/examples" FROZEN="${CMAKE_CURRENT_SOURCE_DIR}/frozen")
target_compile_options(test-io PRIVATE -O0)
