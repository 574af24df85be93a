# Lets find_package(lockstep) work from the build folder.

include(CMakePackageConfigHelpers)

# For users whose own arithmetic must give the same bits on both sides, too.
add_library(lockstep-strict INTERFACE)
add_library(lockstep::strict ALIAS lockstep-strict)
set_target_properties(lockstep-strict PROPERTIES EXPORT_NAME strict)
target_compile_options(lockstep-strict INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:-fno-fast-math;-ffp-contract=off>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-ftz=false;-prec-div=true;-prec-sqrt=true>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-fast-math,-ffp-contract=off>")

export(TARGETS lockstep lockstep-coop lockstep-group lockstep-strict NAMESPACE lockstep::
  FILE ${PROJECT_BINARY_DIR}/lockstep-targets.cmake)
configure_file(${CMAKE_CURRENT_LIST_DIR}/lockstep-config.cmake ${PROJECT_BINARY_DIR} COPYONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/lockstep-config-version.cmake
  COMPATIBILITY SameMajorVersion)
