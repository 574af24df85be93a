target_sources(lockstep PRIVATE
  contraction.cpp geometry.cpp node_space.cpp probes_on_cpu.cpp reductions.cpp)
lockstep_optimise(lockstep contraction.cpp)
lockstep_add_passes(assembly.cu point_values.cu vector_algebra.cu)
