if(NOT LOCKSTEP_HAS_CUDA)
  set_source_files_properties(rendezvous_test.cu PROPERTIES LANGUAGE CXX)
endif()

lockstep_add_tests(group core_grid_test.cpp host_code_test.cpp rendezvous_test.cu)
target_link_libraries(test-group PRIVATE lockstep::group)
target_compile_options(test-group PRIVATE $<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=-O0,-O0>)

# A program of its own, as it answers the card's ioctls itself.
lockstep_add_tests(blackhole blackhole_test.cpp)
target_link_libraries(test-blackhole PRIVATE lockstep::group)
target_compile_options(test-blackhole PRIVATE -O0)
lockstep_add_blackhole_kernels(test-blackhole blackhole/kernels.hpp lockstep::test::Faulty
  lockstep::test::PlainArithmetic lockstep::test::SharedProduct lockstep::test::StoreWindows
  lockstep::test::TakesASize)

add_library(fake-ttsim MODULE blackhole/fake_ttsim.cpp)
add_dependencies(test-blackhole fake-ttsim)
target_compile_definitions(test-blackhole PRIVATE FAKE_TTSIM="$<TARGET_FILE:fake-ttsim>")

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/blackhole example)
target_compile_options(sum-tiles PRIVATE -O0)
add_test(NAME Example.BlackholeSumsTiles
  COMMAND sh -c "[ -n \"$LOCKSTEP_TTSIM\" ] || exit 77; $<TARGET_FILE:sum-tiles>")
set_tests_properties(Example.BlackholeSumsTiles PROPERTIES SKIP_RETURN_CODE 77)
