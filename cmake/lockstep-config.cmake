# Gives lockstep::coop, lockstep::group and lockstep::strict; and where they were built,
# lockstep::lockstep, lockstep::fortran and the program, lockstep::cli. Each may be asked for as a
# component. It also gives the function lockstep_add_blackhole_kernels.

if(NOT TARGET lockstep::coop)
  include(${CMAKE_CURRENT_LIST_DIR}/lockstep-targets.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/lockstep-blackhole.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/lockstep-nvcc.cmake)
  lockstep_set_up_for_nvcc(lockstep::coop lockstep::group)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  endif()
endif()

foreach(lockstep_component IN LISTS lockstep_FIND_COMPONENTS)
  if(TARGET lockstep::${lockstep_component})
    set(lockstep_${lockstep_component}_FOUND TRUE)
  elseif(lockstep_FIND_REQUIRED_${lockstep_component})
    set(lockstep_FOUND FALSE)
    set(lockstep_NOT_FOUND_MESSAGE "this Lockstep was built without lockstep::${lockstep_component}")
  endif()
endforeach()
