target_sources(lockstep PRIVATE
  array_input.cpp
  averages.cpp
  boundary.cpp
  conditions.cpp
  diffusion_solver.cpp
  face_nodes.cpp
  filter_on_cpu.cpp
  flow.cpp
  flow_rate.cpp
  flow_space.cpp
  force.cpp
  node_formula.cpp
  observer.cpp
  pressure_solver.cpp
  profile.cpp
  restart.cpp
  scalar.cpp
  scalar_data.cpp
  settings.cpp
  slice.cpp
  slip.cpp
  state.cpp
  step_control.cpp
  stepper.cpp
  time_scheme.cpp
  variables.cpp)
lockstep_optimise(lockstep filter_on_cpu.cpp)
lockstep_add_kernels(gpu/filter_kernel.cu)
lockstep_add_passes(
  boundary_passes.cu filter.cu fingerprint.cu flow_domain.cu passes.cu points_to_nodes.cu
  projection.cu subcycler.cu)
