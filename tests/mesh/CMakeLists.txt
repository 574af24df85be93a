lockstep_add_tests(mesh
  boundary_blocks_test.cpp
  encode_nmsh_test.cpp
  geometry_test.cpp
  gmsh_program_test.cpp
  gmsh_test.cpp
  interfaces_test.cpp
  labels_test.cpp
  load_test.cpp
  map_test.cpp
  mesh_files.cpp
  nmsh_test.cpp
  nodal_test.cpp
  partition_test.cpp
  periodic_test.cpp
  re2_test.cpp
  rea_test.cpp
  real_meshes_test.cpp
  regions_test.cpp
  seams_test.cpp
  shares_test.cpp
  topology_test.cpp
  trouble_test.cpp)
target_link_libraries(test-mesh PRIVATE
  in-process-ranks fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash)
target_compile_definitions(test-mesh PRIVATE LOCKSTEP_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
# These tests compute little, and compile faster unoptimised.
target_compile_options(test-mesh PRIVATE -O0)
