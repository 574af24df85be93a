target_sources(lockstep PRIVATE
  binary_reader.cpp
  builtin.cpp
  curved_edges.cpp
  geometry.cpp
  labels.cpp
  load.cpp
  matching.cpp
  nek_records.cpp
  nmsh.cpp
  nodal.cpp
  nodal_element.cpp
  re2.cpp
  reference_nodes.cpp
  sphere_faces.cpp
  topology.cpp)
target_link_libraries(lockstep PRIVATE PkgConfig::sleef)

# Only the partition uses METIS.
target_sources(lockstep PRIVATE partition.cpp)
target_include_directories(lockstep SYSTEM PRIVATE ${METIS_INCLUDE_DIR})
target_link_libraries(lockstep PRIVATE ${METIS_LIBRARY})
