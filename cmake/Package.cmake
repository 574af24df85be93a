# Lets users find Lockstep: installed, in its build folder, or inside their own project.

if(NOT PROJECT_IS_TOP_LEVEL)
  include(lockstep-nvcc)
  lockstep_set_up_for_nvcc(lockstep-coop lockstep-group)
endif()
if(NOT LOCKSTEP_INSTALL)
  return()
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/lockstep-config-version.cmake
  COMPATIBILITY AnyNewerVersion)
set(package_files ${PROJECT_BINARY_DIR}/lockstep-config-version.cmake)
foreach(file lockstep-blackhole.cmake lockstep-config.cmake lockstep-nvcc.cmake)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${file} ${PROJECT_BINARY_DIR} COPYONLY)
  list(APPEND package_files ${PROJECT_BINARY_DIR}/${file})
endforeach()
export(EXPORT lockstep-targets NAMESPACE lockstep:: FILE ${PROJECT_BINARY_DIR}/lockstep-targets.cmake)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lockstep)
install(EXPORT lockstep-targets NAMESPACE lockstep:: DESTINATION ${package_folder} COMPONENT development)
install(FILES ${package_files} DESTINATION ${package_folder} COMPONENT development)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE COMPONENT development)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC COMPONENT development)

# The flags must suit both nvcc and the host's compiler, which rules out nvcc's --diag-error.
lockstep_install_pkg_config(lockstep-coop "Cooperative GPU primitives, and their host executor" ""
  -include lockstep/coop/detail/host_calls.h)
if(LOCKSTEP_HAS_SOLVER)
  lockstep_install_pkg_config(lockstep
    "Spectral-element operators and solvers with the same bits on CPU and GPU" lockstep-coop)
endif()
