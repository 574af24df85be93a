target_sources(lockstep PRIVATE
  call_check.cpp
  element_diagonal.cpp
  helmholtz.cpp
  host_operator.cpp
  node_operators.cpp
  operators.cpp
  pieces.cpp
  raw_operators.cpp
  robin_faces.cpp
  simd/contractions.cpp
  simd/moves.cpp)
lockstep_optimise(lockstep simd/contractions.cpp simd/moves.cpp)
lockstep_add_kernels(gpu/staged_cdtp.cu)
lockstep_add_passes(lost_stiffness.cu robin.cu)

lockstep_add_form(lockstep forms/advect.hpp
  AdvectForm VectorAdvectForm SelfAdvectForm PlanarSelfAdvectForm)
lockstep_add_form(lockstep forms/cdtp.hpp CdtpForm)
lockstep_add_form(lockstep forms/cfl.hpp CflForm)
lockstep_add_form(lockstep forms/convect.hpp ConvectForm)
lockstep_add_form(lockstep forms/curl.hpp CurlForm)
lockstep_add_form(lockstep forms/derivative.hpp DerivativeForm)
lockstep_add_form(lockstep forms/gradient.hpp GradientForm)
lockstep_add_form(lockstep forms/steepest.hpp SteepestForm)
lockstep_add_form(lockstep forms/weak_curl.hpp WeakCurlForm)
lockstep_add_form(lockstep forms/weak_divergence.hpp WeakDivergenceForm)
lockstep_add_form(lockstep forms/weak_gradient.hpp WeakGradientForm)
lockstep_add_form(lockstep forms/helmholtz.hpp HelmholtzForm<RawMetric>)
foreach(metric AffineMetric TrilinearMetric TriquadraticMetric CurvedMetric)
  lockstep_add_form(lockstep forms/helmholtz.hpp
    HelmholtzForm<${metric}> VectorHelmholtzForm<${metric}> ScaledHelmholtzForm<${metric}>)
endforeach()
