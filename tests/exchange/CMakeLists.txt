lockstep_add_tests(exchange collectives_test.cpp halo_test.cpp main.cpp)
target_link_libraries(test-exchange PRIVATE lockstep lockstep-ranks)
target_compile_options(test-exchange PRIVATE -O0)
