include(Forms.cmake)
include(Header.cmake)
include(Operators.cmake)
set(host flat local)
set(doubles ${host} pointer)
set(floats float_flat float_local)
set(with_coefficients flat+numbers local+numbers pointer+numbers flat+arrays local+arrays pointer+arrays)
repeat_for_forms(views ${host} ${floats} ids_flat ids_local six_flat six_local)
repeat_for_forms(space ${host})
repeat_for_forms(solution ${host})
repeat_for_forms(solver ${doubles})
repeat_for_forms(solver_init ${with_coefficients})
repeat_for_forms(gather_scatter_init ${host})
repeat_for_forms(gather_scatter ${doubles} ${floats})
repeat_for_forms(sums ${doubles} ${floats} float_pointer)
write_fortran_operators(Operators "" ${doubles})
repeat_for_forms(helmholtz ${with_coefficients})
write_fortran_operators(RawOperators raw_ ${doubles})
repeat_for_forms(raw_helmholtz ${with_coefficients})

# In an order in which they compile.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/included)
set(sources ${generated}/constants.f90 structs.f90 ${generated}/c_functions.f90
  arrays.f90 status.f90 placement.f90 problem.f90 space.f90 solving.f90 solution.f90 solver.f90
  gather_scatter.f90 sums.f90 operators.f90 raw_operators.f90 lockstep.f90)

# Static, so that a program keeps the derived types that it was compiled with when liblockstep is
# replaced by a later release.
add_library(lockstep-fortran STATIC ${sources})
add_library(lockstep::fortran ALIAS lockstep-fortran)
set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)
set(installed_modules ${CMAKE_INSTALL_INCLUDEDIR}/lockstep-fortran)
file(MAKE_DIRECTORY ${modules})
set_target_properties(lockstep-fortran PROPERTIES EXPORT_NAME fortran
  Fortran_MODULE_DIRECTORY ${modules} POSITION_INDEPENDENT_CODE ON)
target_include_directories(lockstep-fortran
  PUBLIC $<BUILD_INTERFACE:${modules}> $<INSTALL_INTERFACE:${installed_modules}>
  PRIVATE ${generated})
target_link_libraries(lockstep-fortran PUBLIC lockstep)

# The tests and examples use these too.
set(LOCKSTEP_FORTRAN_CHECKS "" CACHE INTERNAL "")
if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  set(LOCKSTEP_FORTRAN_CHECKS -std=f2008 -Wall -Wextra $<$<BOOL:${LOCKSTEP_WERROR}>:-Werror>
    CACHE INTERNAL "")
  # It only passes calls on; optimising harder would lengthen the build.
  target_compile_options(lockstep-fortran PRIVATE ${LOCKSTEP_FORTRAN_CHECKS} -O1 -frecursive)
endif()

lockstep_install(lockstep-fortran)
lockstep_install_pkg_config(lockstep-fortran "Lockstep's Fortran module" lockstep
  "-I\${includedir}/lockstep-fortran")
install(DIRECTORY ${modules}/ DESTINATION ${installed_modules} COMPONENT development)

# A .mod file serves one compiler, so the sources go along for the others.
set(installed_sources ${CMAKE_INSTALL_DATADIR}/lockstep/fortran)
list(JOIN sources "\n" order)
string(REPLACE ${generated}/ "" order "${order}")
file(CONFIGURE OUTPUT included/order.txt CONTENT "${order}\n")
install(FILES ${sources} DESTINATION ${installed_sources} COMPONENT development)
install(DIRECTORY ${generated}/ DESTINATION ${installed_sources}
  COMPONENT development)
