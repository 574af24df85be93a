/* Every call on arrays, in the memory of the backend that the argument names. */
#include "backend_memory.h"
#include "check.h"
#include "oracle.h"

enum { count = ORACLE_COUNT };

static lockstep_execution execution;
static lockstep_space* space;
static double data[ORACLE_ARRAYS * count];
static const double* in[ORACLE_ARRAYS];
static double* out[3];

static void expect_operator(const char* name, int outputs, lockstep_status status) {
  static double expected[3 * count];
  static double actual[3 * count];
  printf("%s\n", name);
  SUCCEEDS(status);
  oracle_operator(name, expected);
  memory_fetch(actual, out[0], sizeof actual);
  SAME_BITS(actual, expected, outputs * count);
}

static void operators_give_the_bits_of_cpp(void) {
  lockstep_operators* on = NULL;
  lockstep_execution no_stream = execution;
  no_stream.stream = NULL;
  SUCCEEDS(lockstep_operators_create(&on, space, &no_stream));
  SUCCEEDS(lockstep_operators_set_stream(on, execution.stream));
  expect_operator("cdtp", 1, lockstep_cdtp(on, out[0], in[0], count, LOCKSTEP_AXIS_Y));
  expect_operator("weak_divergence", 1,
                  lockstep_weak_divergence(on, out[0], in[0], in[1], in[2], count));
  expect_operator("weak_gradient", 3,
                  lockstep_weak_gradient(on, out[0], out[1], out[2], in[0], count));
  expect_operator("derivative", 1, lockstep_derivative(on, out[0], in[0], count, LOCKSTEP_AXIS_Z));
  expect_operator("gradient", 3, lockstep_gradient(on, out[0], out[1], out[2], in[0], count));
  expect_operator("curl", 3, lockstep_curl(on, out[0], out[1], out[2], in[0], in[1], in[2], count));
  expect_operator("convect", 1, lockstep_convect(on, out[0], in[0], in[1], in[2], in[3], count));
  expect_operator("advect", 1, lockstep_advect(on, out[0], in[0], in[1], in[2], in[3], count));
  expect_operator("helmholtz", 1,
                  lockstep_helmholtz(on, out[0], in[0], lockstep_pointwise(in[1]),
                                     lockstep_pointwise(in[2]), count));
  expect_operator(
      "helmholtz_constant", 1,
      lockstep_helmholtz(on, out[0], in[0], lockstep_constant(2), lockstep_constant(3), count));
  if (execution.backend == LOCKSTEP_BACKEND_CUDA) {
    REFUSES(lockstep_cdtp(on, out[0], data, count, LOCKSTEP_AXIS_X), "in host memory");
  }
  lockstep_operators_destroy(on);
}

static void raw_operators_give_the_bits_of_cpp(void) {
  const int positions[6] = {5, 3, 1, 0, 2, 4};
  const lockstep_coefficient zero = lockstep_constant(0);
  const lockstep_coefficient two = lockstep_constant(2);
  lockstep_raw_operators* raw = NULL;
  SUCCEEDS(
      lockstep_raw_operators_create(&raw, ORACLE_ORDER, in[0], in[1], in[2], in[3], 0, &execution));
  expect_operator("raw_cdtp", 1, lockstep_raw_cdtp(raw, out[0], in[0], in[1], in[2], in[3], count));
  expect_operator("raw_weak_divergence", 1,
                  lockstep_raw_weak_divergence(raw, out[0], in[0], in[1], in[2], in + 3, count));
  expect_operator("raw_weak_gradient", 3,
                  lockstep_raw_weak_gradient(raw, out[0], out[1], out[2], in[0], in + 1, count));
  expect_operator("raw_derivative", 1,
                  lockstep_raw_derivative(raw, out[0], in[0], in[1], in[2], in[3], in[4], count));
  expect_operator(
      "raw_convect", 1,
      lockstep_raw_convect(raw, out[0], in[0], in[1], in[2], in[3], in + 4, in[13], count));
  expect_operator("raw_helmholtz", 1,
                  lockstep_raw_helmholtz(raw, out[0], in[0], in + 1, lockstep_pointwise(in[7]),
                                         lockstep_pointwise(in[8]), in[9], count));
  expect_operator("raw_poisson", 1,
                  lockstep_raw_helmholtz(raw, out[0], in[0], in + 1, two, zero, NULL, count));
  expect_operator(
      "raw_interleaved", 1,
      lockstep_raw_helmholtz_interleaved(raw, out[0], in[0], in[1], lockstep_pointwise(in[7]), zero,
                                         NULL, count, NULL));
  expect_operator(
      "raw_permuted", 1,
      lockstep_raw_helmholtz_interleaved(raw, out[0], in[0], in[1], two, lockstep_constant(3),
                                         in[7], count, positions));
  SUCCEEDS(lockstep_raw_cdtp(raw, NULL, NULL, NULL, NULL, NULL, 0));
  lockstep_raw_operators_destroy(raw);

  lockstep_execution no_stream = execution;
  no_stream.stream = NULL;
  SUCCEEDS(
      lockstep_raw_operators_create(&raw, ORACLE_ORDER, in[0], in[1], in[2], in[3], 1, &no_stream));
  SUCCEEDS(lockstep_raw_operators_set_stream(raw, execution.stream));
  expect_operator("raw_transposed_cdtp", 1,
                  lockstep_raw_cdtp(raw, out[0], in[0], in[1], in[2], in[3], count));
  lockstep_raw_operators_destroy(raw);
}

static void the_solver_gives_the_bits_of_cpp(void) {
  static double mask[count], zeros[count], expected_u[count], expected_z[count], actual[count];
  for (int point = 0; point < count; ++point) mask[point] = point > ORACLE_ORDER;
  const int iterations = oracle_solver(expected_u, expected_z);

  lockstep_solver* solver = NULL;
  SUCCEEDS(lockstep_solver_create(&solver, space, memory_copy(mask, sizeof mask),
                                  lockstep_constant(5), lockstep_constant(0), count, NULL,
                                  &execution));
  SUCCEEDS(lockstep_solver_set_coefficients(solver, lockstep_pointwise(in[1]),
                                            lockstep_pointwise(in[2]), count,
                                            LOCKSTEP_REFRESH_PRECONDITIONER));
  double* u = memory_copy(zeros, sizeof zeros);
  lockstep_convergence convergence = LOCKSTEP_CONVERGENCE_INIT;
  SUCCEEDS(lockstep_solver_solve(solver, &convergence, u, in[0], count, LOCKSTEP_LOAD_UNASSEMBLED));
  CHECK(convergence.converged && !convergence.stalled && convergence.iterations == iterations);
  CHECK(convergence.residual > 0 && convergence.residual <= 1e-8 * convergence.initial_residual);
  memory_fetch(actual, u, sizeof actual);
  SAME_BITS(actual, expected_u, count);

  /* A solver takes host arrays on any backend. */
  SUCCEEDS(lockstep_solver_precondition(solver, actual, in[0], count, LOCKSTEP_LOAD_UNASSEMBLED));
  SAME_BITS(actual, expected_z, count);
  lockstep_solver_destroy(solver);
}

static void sums_are_exact(void) {
  const double values[3] = {1e30, 3, -1e30};
  const double factors[3] = {2, 5, 2};
  const float float_values[3] = {1e30f, 3, -1e30f};
  const float float_factors[3] = {2, 5, 2};
  const double* a = memory_copy(values, sizeof values);
  const double* b = memory_copy(factors, sizeof factors);
  const float* c = memory_copy(float_values, sizeof float_values);
  const float* d = memory_copy(float_factors, sizeof float_factors);
  double wide = 0;
  float narrow = 0;
  CHECK(!lockstep_sum(&wide, a, 3, NULL, &execution) && wide == 3);
  CHECK(!lockstep_dot(&wide, a, b, NULL, 3, NULL, &execution) && wide == 15);
  CHECK(!lockstep_dot(&wide, a, b, b, 3, NULL, &execution) && wide == 75);
  CHECK(!lockstep_sum(&wide, NULL, 0, NULL, &execution) && wide == 0);
  CHECK(!lockstep_sum_float(&narrow, c, 3, NULL, &execution) && narrow == 3);
  CHECK(!lockstep_dot_float(&narrow, c, d, NULL, 3, NULL, &execution) && narrow == 15);
  CHECK(!lockstep_dot_float(&narrow, c, d, d, 3, NULL, &execution) && narrow == 75);
}

static void gather_scatter_combines_the_copies(void) {
  const int64_t ids[3] = {INT64_C(1) << 40, 0, INT64_C(1) << 40};
  const int64_t keys[3] = {0, 1, 2};
  lockstep_gather_scatter* exchange = NULL;
  SUCCEEDS(lockstep_gather_scatter_create(&exchange, ids, keys, 3, NULL, &execution));
  SUCCEEDS(lockstep_gather_scatter_set_stream(exchange, execution.stream));

  double wide[9] = {2, 7, 3, 4, 7, 5, 6, 7, 8};
  double* u = memory_copy(wide, sizeof wide);
  SUCCEEDS(lockstep_gather_scatter_apply(exchange, u, 3, LOCKSTEP_COMBINE_SUM));
  SUCCEEDS(lockstep_gather_scatter_begin(exchange, u + 3, 3, LOCKSTEP_COMBINE_PRODUCT));
  SUCCEEDS(lockstep_gather_scatter_end(exchange));
  SUCCEEDS(lockstep_gather_scatter_apply3(exchange, u, u + 3, u + 6, 3, LOCKSTEP_COMBINE_MAX));
  SUCCEEDS(lockstep_gather_scatter_begin3(exchange, u, u + 3, u + 6, 3, LOCKSTEP_COMBINE_SUM));
  SUCCEEDS(lockstep_gather_scatter_end(exchange));
  SUCCEEDS(lockstep_gather_scatter_synchronize(exchange));
  memory_fetch(wide, u, sizeof wide);
  SAME_BITS(wide, ((double[]){10, 7, 10, 40, 7, 40, 16, 7, 16}), 9);

  float narrow[9] = {2, 7, 3, 4, 7, 5, 6, 7, 8};
  float* v = memory_copy(narrow, sizeof narrow);
  SUCCEEDS(lockstep_gather_scatter_apply_float(exchange, v, 3, LOCKSTEP_COMBINE_SUM));
  SUCCEEDS(lockstep_gather_scatter_begin_float(exchange, v + 3, 3, LOCKSTEP_COMBINE_PRODUCT));
  SUCCEEDS(lockstep_gather_scatter_end(exchange));
  SUCCEEDS(
      lockstep_gather_scatter_apply3_float(exchange, v, v + 3, v + 6, 3, LOCKSTEP_COMBINE_MIN));
  SUCCEEDS(
      lockstep_gather_scatter_begin3_float(exchange, v, v + 3, v + 6, 3, LOCKSTEP_COMBINE_SUM));
  SUCCEEDS(lockstep_gather_scatter_end(exchange));
  memory_fetch(narrow, v, sizeof narrow);
  SAME_BITS(narrow, ((float[]){10, 7, 10, 40, 7, 40, 12, 7, 12}), 9);
  lockstep_gather_scatter_destroy(exchange);
}

int main(int argc, char** argv) {
  CHECK(argc == 2);
  execution = memory_open(argv[1]);
  oracle_data(data);
  const double* inputs = memory_copy(data, sizeof data);
  double* outputs = memory_copy(data, 3 * count * sizeof(double));
  for (int array = 0; array < ORACLE_ARRAYS; ++array) in[array] = inputs + array * count;
  for (int array = 0; array < 3; ++array) out[array] = outputs + array * count;
  SUCCEEDS(lockstep_space_load(&space, ORACLE_MESH, ORACLE_ORDER, NULL, 0, NULL, &execution));

  operators_give_the_bits_of_cpp();
  raw_operators_give_the_bits_of_cpp();
  the_solver_gives_the_bits_of_cpp();
  sums_are_exact();
  gather_scatter_combines_the_copies();
  lockstep_space_destroy(space);
  return 0;
}
