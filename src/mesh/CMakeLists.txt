target_sources(lockstep PRIVATE
  binary_reader.cpp
  box_tree.cpp
  builtin.cpp
  face_labels.cpp
  faces.cpp
  incidence.cpp
  keep_regions.cpp
  load.cpp
  make_periodic.cpp
  name_table.cpp
  reading.cpp
  refuse.cpp
  regions.cpp
  share.cpp
  sides.cpp
  topology.cpp
  checks/cracks.cpp
  checks/handedness.cpp
  checks/hanging_nodes.cpp
  checks/overlaps.cpp
  distributed/bisection.cpp
  distributed/neighbourhood.cpp
  distributed/record_store.cpp
  distributed/shares.cpp
  geometry/curved_edges.cpp
  geometry/element_map.cpp
  geometry/nodal.cpp
  geometry/nodal_element.cpp
  geometry/sphere_faces.cpp
  geometry/survey.cpp
  geometry/tangents.cpp
  gmsh/body.cpp
  gmsh/contents.cpp
  gmsh/element_types.cpp
  gmsh/groups.cpp
  gmsh/input.cpp
  gmsh/periodic_links.cpp
  gmsh/read_gmsh.cpp
  gmsh/sections.cpp
  gmsh/surface.cpp
  map/element_image.cpp
  map/joins.cpp
  map/map_mesh.cpp
  matching/listed_pairs.cpp
  matching/periodic.cpp
  matching/rigid_copy.cpp
  matching/tolerance.cpp
  matching/touching_faces.cpp
  matching/vertices.cpp
  nek/encode_nmsh.cpp
  nek/nek5000_mesh.cpp
  nek/rea_lines.cpp
  nek/read_nmsh.cpp
  nek/read_re2.cpp
  nek/read_rea.cpp
  nek/records.cpp
  nek/walls.cpp)
target_link_libraries(lockstep PRIVATE PkgConfig::sleef)

# Only the partition uses METIS.
target_sources(lockstep PRIVATE partition.cpp)
target_include_directories(lockstep SYSTEM PRIVATE ${METIS_INCLUDE_DIR})
target_link_libraries(lockstep PRIVATE ${METIS_LIBRARY})
