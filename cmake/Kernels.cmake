# Adds .cu files to the library twice: through nvcc for the cuda backend, where there is one, and as
# plain C++ for the emulate backend.
function(lockstep_add_kernels)
  foreach(source IN LISTS ARGN)
    set(as_cpp ${CMAKE_CURRENT_BINARY_DIR}/${source}.cpp)
    file(CONFIGURE OUTPUT ${as_cpp} @ONLY CONTENT
      "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"  // NOLINT(bugprone-suspicious-include)\n")
    target_sources(lockstep PRIVATE ${as_cpp})
    # Emulation spends its time between fibers; optimising harder would only lengthen the build.
    set_property(SOURCE ${as_cpp} TARGET_DIRECTORY lockstep PROPERTY COMPILE_OPTIONS -O1)
    if(LOCKSTEP_HAS_CUDA)
      target_sources(lockstep PRIVATE ${source})
    endif()
  endforeach()
endfunction()
