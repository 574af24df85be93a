target_sources(lockstep PRIVATE buffer.cpp execution.cpp parallel.cpp replay.cpp)
