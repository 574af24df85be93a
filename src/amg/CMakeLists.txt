target_sources(lockstep PRIVATE
  aggregation.cpp
  algebraic.cpp
  couplings.cpp
  distributed_matrix.cpp
  lanczos.cpp
  sparse_matrix.cpp
  stored_matrix.cpp
  unknowns.cpp)
lockstep_add_passes(sparse_product.cu)
