# For `make validate`. It runs where it is built, so it may use the CPU's own multiply-add.
if(NOT LOCKSTEP_HAS_CUDA)
  set_source_files_properties(every_float.cu PROPERTIES LANGUAGE CXX)
endif()
add_executable(every-float EXCLUDE_FROM_ALL every_float.cu)
lockstep_configure_target(every-float)
target_compile_options(every-float PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>-march=native)
target_link_libraries(every-float PRIVATE lockstep::coop Threads::Threads)
