if(NOT LOCKSTEP_HAS_CUDA)
  set_source_files_properties(node_pass_test.cu PROPERTIES LANGUAGE CXX)
endif()

lockstep_add_tests(field node_pass_test.cu)
target_link_libraries(test-field PRIVATE in-process-ranks PkgConfig::highway)
target_compile_options(test-field PRIVATE $<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=-O1,-O1>)
