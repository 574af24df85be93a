target_sources(lockstep PRIVATE
  binary_reader.cpp
  box_tree.cpp
  builtin.cpp
  cracks.cpp
  curved_edges.cpp
  faces.cpp
  geometry.cpp
  gmsh/body.cpp
  gmsh/contents.cpp
  gmsh/element_types.cpp
  gmsh/input.cpp
  gmsh/periodic_links.cpp
  gmsh/read_gmsh.cpp
  gmsh/sections.cpp
  gmsh/surface.cpp
  handedness.cpp
  hanging_nodes.cpp
  incidence.cpp
  labels.cpp
  load.cpp
  matching.cpp
  nek_records.cpp
  nmsh.cpp
  nmsh_writer.cpp
  nodal.cpp
  nodal_element.cpp
  periodic.cpp
  re2.cpp
  reading.cpp
  reference_nodes.cpp
  refuse.cpp
  sphere_faces.cpp
  survey.cpp
  tolerance.cpp
  topology.cpp
  touching_faces.cpp
  walls.cpp)
target_link_libraries(lockstep PRIVATE PkgConfig::sleef)

# Only the partition uses METIS.
target_sources(lockstep PRIVATE partition.cpp)
target_include_directories(lockstep SYSTEM PRIVATE ${METIS_INCLUDE_DIR})
target_link_libraries(lockstep PRIVATE ${METIS_LIBRARY})
