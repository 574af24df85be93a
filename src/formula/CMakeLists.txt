target_sources(lockstep PRIVATE formula.cpp own_side.cpp parser.cpp program.cpp sampling.cpp
  symbols.cpp variables.cpp)
lockstep_add_passes(formula_in_time.cu)
target_link_libraries(lockstep PRIVATE PkgConfig::sleef)
