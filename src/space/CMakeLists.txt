target_sources(lockstep PRIVATE
  connectivity.cpp
  domain.cpp
  element_geometry.cpp
  faces.cpp
  load_space.cpp
  numbering.cpp
  own_elements.cpp
  point_arrays.cpp
  point_set.cpp
  same_mesh.cpp
  space.cpp
  triquadratic.cpp)

set(point_location
  claims.cpp
  curve_order.cpp
  descent.cpp
  element_fit.cpp
  element_search.cpp
  legendre_map.cpp
  locate.cpp)
target_sources(lockstep PRIVATE ${point_location})
lockstep_optimise(lockstep ${point_location})
