target_sources(lockstep PRIVATE
  binary_reader.cpp
  builtin.cpp
  geometry.cpp
  labels.cpp
  load.cpp
  matching.cpp
  nek_records.cpp
  nmsh.cpp
  re2.cpp
  topology.cpp)
target_link_libraries(lockstep PRIVATE PkgConfig::sleef)
