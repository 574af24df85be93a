target_sources(lockstep PRIVATE
  atomic_file.cpp
  element_file.cpp
  formula.cpp
  formula_parser.cpp
  formula_syntax.cpp
  vtu.cpp
  vtu_cell.cpp)
target_link_libraries(lockstep PRIVATE PkgConfig::muparser PkgConfig::sleef)
add_subdirectory(cli)
