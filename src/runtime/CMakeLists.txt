target_sources(lockstep PRIVATE buffer.cpp execution.cpp gpu_choice.cpp parallel.cpp replay.cpp
  threads.cpp waiter.cpp)
lockstep_add_kernels(tensor_core_check.cu)
target_link_libraries(lockstep PRIVATE PkgConfig::highway Threads::Threads)
if(LOCKSTEP_HAS_CUDA)
  target_sources(lockstep PRIVATE stream_scratch.cpp)
endif()
