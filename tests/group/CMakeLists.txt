if(NOT LOCKSTEP_HAS_CUDA)
  set_source_files_properties(rendezvous_test.cu PROPERTIES LANGUAGE CXX)
endif()

lockstep_add_tests(group core_grid_test.cpp host_code_test.cpp rendezvous_test.cu)
target_link_libraries(test-group PRIVATE lockstep::group)
target_compile_options(test-group PRIVATE $<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=-O0,-O0>)
