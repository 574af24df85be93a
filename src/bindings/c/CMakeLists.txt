target_sources(lockstep PRIVATE arguments.cpp communicator.cpp gather_scatter.cpp library.cpp
  operators.cpp problem.cpp raw_operators.cpp sized.cpp solution.cpp solver.cpp solving.cpp
  space.cpp status.cpp sums.cpp)

include(Operators.cmake)
set(prototypes "/* A part of lockstep.h, written by the build from lockstep/operators.hpp. */\n")
write_c_operators(Operators lockstep_)
write_c_operators(RawOperators lockstep_raw_)
file(CONFIGURE OUTPUT ${c_operators_header} CONTENT "${prototypes}" @ONLY)
target_include_directories(lockstep PUBLIC $<BUILD_INTERFACE:${generated_headers}>)
if(LOCKSTEP_INSTALL)
  install(FILES ${c_operators_header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lockstep
    COMPONENT development)
endif()
