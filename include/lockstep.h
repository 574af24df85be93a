/* Lockstep for C99 and later. docs/c.md is the manual.
 *
 * - A call that can fail returns a status, and lockstep_last_error() says why.
 * - An object comes first, and outputs before inputs. A failed `create` leaves NULL, which every
 *   `destroy` accepts. Objects may be destroyed in any order.
 * - `count` is the number of values in each array of the call. In an element-local array, point
 *   (i, j, k) of element e is at i + n (j + n (k + n e)), where n = order + 1.
 * - NULL `options` or `execution` stand for the defaults, and NULL `ranks` for this process alone.
 * - Start each struct that has a `size` from its _INIT macro. Later releases only append members,
 *   whose default is zero, and leave no padding.
 */
#ifndef LOCKSTEP_H
#define LOCKSTEP_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Status and version ---- */

typedef int lockstep_status;
enum {
  LOCKSTEP_SUCCESS = 0,
  LOCKSTEP_ERROR_OTHER = 1,
  LOCKSTEP_ERROR_INPUT = 2,   /* A file, a formula, an option or an argument is wrong. */
  LOCKSTEP_NOT_CONVERGED = 3, /* The outputs hold the last iterate. */
  LOCKSTEP_CANCELLED = 4,     /* By a progress function. */
  LOCKSTEP_ERROR_DEVICE = 5,  /* There is no usable GPU, or a CUDA call failed. */
  LOCKSTEP_ERROR_PEER = 6,    /* Another rank ended or fell silent; end with MPI_Abort. */
  LOCKSTEP_ERROR_MEMORY = 7
};

/* The cause of this thread's latest status other than success. It lasts until the next one. */
const char* lockstep_last_error(void);

/* The release of the library that is loaded, as "major.minor.patch". */
const char* lockstep_version(void);
/* Rises with every release that changes the bits of a solve. */
int lockstep_arithmetic_version(void);

/* ---- Where work runs. No choice made here changes a bit of any result. ---- */

enum {
  LOCKSTEP_BACKEND_AUTO = 0, /* Arrays are in host memory. Solves use a GPU if there is one. */
  LOCKSTEP_BACKEND_CUDA = 1, /* Arrays are in the current GPU's memory. */
  LOCKSTEP_BACKEND_CPU = 2,
  LOCKSTEP_BACKEND_REFERENCE = 3, /* Plain scalar loops. */
  LOCKSTEP_BACKEND_EMULATE = 4    /* The CUDA kernels, on the host. */
};

typedef struct lockstep_execution {
  size_t size;
  int backend;
  int threads;  /* 0 is this rank's share of the cores. */
  void* stream; /* A cudaStream_t. */
} lockstep_execution;
#define LOCKSTEP_EXECUTION_INIT {sizeof(lockstep_execution), LOCKSTEP_BACKEND_AUTO, 0, NULL}

/* 1 if LOCKSTEP_BACKEND_CUDA can run here, else 0. */
int lockstep_device_available(void);

/* ---- Ranks. Every rank makes the calls marked "collective", in the same order. ---- */

typedef struct lockstep_communicator lockstep_communicator;

enum {
  LOCKSTEP_TRANSPORT_AUTO = 0,
  LOCKSTEP_TRANSPORT_MPI = 1,
  LOCKSTEP_TRANSPORT_NVSHMEM = 2,
  LOCKSTEP_TRANSPORT_TWO_SIDED = 3
};

typedef struct lockstep_communicator_options {
  size_t size;
  int64_t transport;
  double timeout_seconds; /* How long a rank may stay silent while another waits; 0 is for ever. */
} lockstep_communicator_options;
#define LOCKSTEP_COMMUNICATOR_OPTIONS_INIT \
  {sizeof(lockstep_communicator_options), LOCKSTEP_TRANSPORT_AUTO, 0.0}

/* Collective. Works on a duplicate of the MPI communicator that has this Fortran handle. */
lockstep_status lockstep_communicator_create(lockstep_communicator** ranks, int fortran_handle,
                                             const lockstep_communicator_options* options);
void lockstep_communicator_destroy(lockstep_communicator* ranks);

/* Makes a GPU of the node this thread's current one, the next for each rank. Without any it does
 * nothing. An object keeps the GPU that was current when it was made. */
lockstep_status lockstep_communicator_choose_gpu(const lockstep_communicator* ranks);

#ifdef MPI_VERSION
/* The same from an MPI_Comm, where mpi.h was included first. */
static inline lockstep_status lockstep_communicator_from_mpi(
    lockstep_communicator** ranks, MPI_Comm comm, const lockstep_communicator_options* options) {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  /* MPI_Comm_c2f would abort where Lockstep reports that MPI is not running. */
  return lockstep_communicator_create(ranks, started && !ended ? MPI_Comm_c2f(comm) : 0, options);
}
#endif

/* ---- Spaces: a mesh with its Gauss-Lobatto points. Arrays are in host memory. ---- */

typedef struct lockstep_space lockstep_space;

/* Collective. `mesh` is a .re2, .rea, .nmsh or .msh file, "box:NXxNYxNZ" or "kershaw:N:EPS".
 * `partition` has a rank for each element of the mesh; with NULL and 0, Lockstep chooses. */
lockstep_status lockstep_space_load(lockstep_space** space, const char* mesh, int order,
                                    const int* partition, int64_t partition_count,
                                    const lockstep_communicator* ranks,
                                    const lockstep_execution* execution);

typedef struct lockstep_space_options {
  size_t size;
  const char* only; /* A comma list of the regions to keep; NULL keeps the whole mesh. */
} lockstep_space_options;
#define LOCKSTEP_SPACE_OPTIONS_INIT {sizeof(lockstep_space_options), NULL}

/* The same with options. `partition` is of the elements that are kept. */
lockstep_status lockstep_space_load_with(lockstep_space** space, const char* mesh, int order,
                                         const int* partition, int64_t partition_count,
                                         const lockstep_space_options* options,
                                         const lockstep_communicator* ranks,
                                         const lockstep_execution* execution);

/* Collective. From this rank's own elements, whose order it keeps. The `numbers` of the elements
 * are distinct over all ranks. The other arrays are element-local, and `point_ids` are equal where
 * points are one, periodic images included. */
lockstep_status lockstep_space_create(lockstep_space** space, int order, int64_t elements,
                                      const int64_t* numbers, const int64_t* point_ids,
                                      const double* x, const double* y, const double* z,
                                      const lockstep_communicator* ranks,
                                      const lockstep_execution* execution);
void lockstep_space_destroy(lockstep_space* space);

typedef struct lockstep_space_info {
  size_t size;
  int order;
  int dimension;          /* 2 if the file has quadrilaterals, which become one periodic layer. */
  int64_t elements;       /* On this rank. */
  int64_t count;          /* The length of this rank's element-local arrays. */
  int64_t total_elements; /* This and the rest are of all ranks. */
  int64_t total_nodes;    /* Distinct points. */
  double volume;
  const char* notes; /* Repairs made to the mesh, one a line. The space owns the text. */
} lockstep_space_info;
#define LOCKSTEP_SPACE_INFO_INIT {sizeof(lockstep_space_info), 0, 0, 0, 0, 0, 0, 0.0, NULL}

lockstep_status lockstep_space_get_info(const lockstep_space* space, lockstep_space_info* info);
/* Each of this rank's elements' place in the mesh, from 0, or the number that it was given. */
lockstep_status lockstep_space_element_numbers(const lockstep_space* space, int64_t* numbers,
                                               int64_t count);
lockstep_status lockstep_space_coordinates(const lockstep_space* space, double* x, double* y,
                                           double* z, int64_t count);
/* The order + 1 Gauss-Lobatto points and weights on [-1, 1]. */
lockstep_status lockstep_space_reference_points(const lockstep_space* space, double* points,
                                                double* weights, int64_t count);
/* An array on faces has n^2 values on each of an element's sides r-, r+, s-, s+, t- and t+, in the
 * order of its points: `face_count` is 6 n^2 times the elements. This one has the quadrature weight
 * times the surface Jacobian on the faces of a comma list of labels, and 0 on the others. */
lockstep_status lockstep_space_face_areas(const lockstep_space* space, double* areas,
                                          int64_t face_count, const char* labels);

/* ---- One solve of -div(a grad u - F) + c u = f, as by `lockstep solve` ---- */

enum {
  LOCKSTEP_DIRICHLET = 0, /* The value is u. */
  LOCKSTEP_NEUMANN = 1    /* The value is the outward flux, (a grad u - F) . n. */
};

typedef struct lockstep_condition {
  int64_t kind;
  const char* labels; /* A comma list, or "all". */
  const char* value;
} lockstep_condition;

/* The outward flux is transfer * (ambient - u). */
typedef struct lockstep_robin {
  const char* labels;
  const char* transfer; /* h >= 0 */
  const char* ambient;
} lockstep_robin;

/* Data that replace the problem's own in some regions. NULL replaces nothing. */
typedef struct lockstep_region_data {
  const char* regions; /* A comma list. */
  const char* source;
  const char* diffusivity;
  const char* reaction;
} lockstep_region_data;

/* Data are formulas in x, y, z and noise, and on faces the outward normal nx, ny and nz; NULL is
 * the default. With no condition, u = 0 on all outer faces. With any, faces not named have zero
 * flux. */
typedef struct lockstep_problem {
  size_t size;
  const char* source;      /* f, by default 1 */
  const char* diffusivity; /* a > 0, by default 1 */
  const char* reaction;    /* c >= 0, by default 0 */
  const char* flux[3];     /* F, by default 0 */
  const lockstep_condition* conditions;
  int64_t condition_count;
  const lockstep_robin* robin; /* They count as coming after `conditions`. */
  int64_t robin_count;
  const lockstep_region_data* regions; /* Where they overlap, the later one wins. */
  int64_t region_count;
} lockstep_problem;
#define LOCKSTEP_PROBLEM_INIT \
  {sizeof(lockstep_problem), NULL, NULL, NULL, {NULL, NULL, NULL}, NULL, 0, NULL, 0, NULL, 0}

enum { LOCKSTEP_PRECONDITIONER_MULTIGRID = 0, LOCKSTEP_PRECONDITIONER_JACOBI = 1 };
enum { LOCKSTEP_SMOOTHER_SCHWARZ = 0, LOCKSTEP_SMOOTHER_JACOBI = 1 };

/* Called now and then on the calling thread. If it returns other than 0 on any rank, the solve ends
 * on all with LOCKSTEP_CANCELLED. */
typedef int (*lockstep_progress)(void* context, int64_t iterations, double residual, double target);

/* What the tolerance bounds. Under either, |r| <= absolute_tolerance ends a solve too. */
enum {
  /* The estimated error over the solution's range. From a guess the error is also under a hundredth
   * of the change. Neither is asked for below the rounding level. */
  LOCKSTEP_CRITERION_ERROR = 0,
  LOCKSTEP_CRITERION_RESIDUAL = 1 /* |r| / |b|, whatever the guess. */
};

typedef struct lockstep_solve_options {
  size_t size;
  double tolerance;
  double absolute_tolerance;
  int64_t max_iterations;
  int preconditioner;
  int smoother;
  lockstep_progress on_progress;
  void* context;
  int criterion;
  int balance; /* If not 0, a gross net source that nothing can hold is removed, not refused. */
} lockstep_solve_options;
#define LOCKSTEP_SOLVE_OPTIONS_INIT \
  {sizeof(lockstep_solve_options), 1e-8, 0.0, 10000, 0, 0, NULL, NULL, 0, 0}

typedef struct lockstep_convergence {
  size_t size;
  int64_t iterations;
  int converged;
  int stalled;             /* Not converged, and further iterations gain nothing. */
  double initial_residual; /* |b| */
  double residual;         /* |b - A u| */
  double guess_residual;   /* The same for the guess; |b| if there is none. */
  double estimated_error;  /* The largest distance of u from the discrete solution. */
  double imbalance;        /* The net source that was removed; the largest of any piece. */
} lockstep_convergence;
#define LOCKSTEP_CONVERGENCE_INIT {sizeof(lockstep_convergence), 0, 0, 0, 0.0, 0.0, 0.0, 0.0, 0.0}

typedef struct lockstep_summary {
  size_t size;
  char digest[40]; /* 32 hexadecimal digits that hash every bit of u, and then zeros. */
  double integral;
  double min;
  double max;
  int64_t backend; /* The one that ran. */
  double setup_seconds;
  double solve_seconds;
  const char* warnings; /* One a line. The solution owns the text. */
} lockstep_summary;
#define LOCKSTEP_SUMMARY_INIT {sizeof(lockstep_summary), {0}, 0.0, 0.0, 0.0, 0, 0.0, 0.0, NULL}

typedef struct lockstep_solution lockstep_solution;

/* Collective. LOCKSTEP_NOT_CONVERGED comes with a solution too. */
lockstep_status lockstep_solve(lockstep_solution** solution, const lockstep_space* space,
                               const lockstep_problem* problem,
                               const lockstep_solve_options* options,
                               const lockstep_execution* execution);
void lockstep_solution_destroy(lockstep_solution* solution);

lockstep_status lockstep_solution_get_summary(const lockstep_solution* solution,
                                              lockstep_summary* summary);
lockstep_status lockstep_solution_get_convergence(const lockstep_solution* solution,
                                                  lockstep_convergence* convergence);
/* Fills an element-local array in host memory. */
lockstep_status lockstep_solution_values(const lockstep_solution* solution, double* u,
                                         int64_t count);
/* Collective. The largest difference from a formula. */
lockstep_status lockstep_solution_max_error(const lockstep_solution* solution, double* error,
                                            const char* exact);
/* Collective. `path` ends in .vtu, or as in .f00000. A solution that did not converge replaces no
 * file and joins no series: it then goes to unconverged-NAME, with LOCKSTEP_NOT_CONVERGED. */
lockstep_status lockstep_solution_write(const lockstep_solution* solution, const char* path);

/* ---- The solver of a flow code: -div(a grad u) + c u, set up once for many loads ----
 *
 * Every call is collective. Arrays are element-local; with LOCKSTEP_BACKEND_CUDA each may be in
 * host or GPU memory. The solver keeps no pointer to them. */

/* One number for all points, or an element-local array. The two functions below make one. */
typedef struct lockstep_coefficient {
  int64_t is_array;
  double constant;
  const double* values;
} lockstep_coefficient;

static inline lockstep_coefficient lockstep_constant(double constant) {
  const lockstep_coefficient coefficient = {0, constant, NULL};
  return coefficient;
}

static inline lockstep_coefficient lockstep_pointwise(const double* values) {
  const lockstep_coefficient coefficient = {1, 0.0, values};
  return coefficient;
}

/* A load holds the integrals of the data against each basis function. */
enum {
  LOCKSTEP_LOAD_UNASSEMBLED = 0, /* Each element has its own integrals. */
  LOCKSTEP_LOAD_ASSEMBLED = 1    /* Every copy of a point has their sum. */
};

enum {
  LOCKSTEP_REFRESH_PRECONDITIONER = 0, /* Gives the results of a new solver. */
  LOCKSTEP_REFRESH_OPERATOR_ONLY = 1   /* Quick; large changes cost iterations. */
};

typedef struct lockstep_solver lockstep_solver;

/* `mask` is 0 where u is given, and may be NULL if that is nowhere. */
lockstep_status lockstep_solver_create(lockstep_solver** solver, const lockstep_space* space,
                                       const double* mask, lockstep_coefficient diffusivity,
                                       lockstep_coefficient reaction, int64_t count,
                                       const lockstep_solve_options* options,
                                       const lockstep_execution* execution);
/* The same with Robin faces. `transfer` is an array on faces with their h >= 0, and 0 on all
 * others, or NULL. The integrals of h times the ambient value belong in the load. */
lockstep_status lockstep_solver_create_robin(lockstep_solver** solver, const lockstep_space* space,
                                             const double* mask, lockstep_coefficient diffusivity,
                                             lockstep_coefficient reaction, int64_t count,
                                             const double* transfer, int64_t face_count,
                                             const lockstep_solve_options* options,
                                             const lockstep_execution* execution);
void lockstep_solver_destroy(lockstep_solver* solver);

/* `u` brings the given values and a first guess, and leaves with the solution. After an error or a
 * cancellation it is unchanged. `convergence` may be NULL. */
lockstep_status lockstep_solver_solve(lockstep_solver* solver, lockstep_convergence* convergence,
                                      double* u, const double* load, int64_t count, int load_kind);
/* z = M r, for your own Krylov method. M is linear, symmetric and positive. z may be r. */
lockstep_status lockstep_solver_precondition(lockstep_solver* solver, double* z, const double* r,
                                             int64_t count, int load_kind);
lockstep_status lockstep_solver_set_coefficients(lockstep_solver* solver,
                                                 lockstep_coefficient diffusivity,
                                                 lockstep_coefficient reaction, int64_t count,
                                                 int refresh);
lockstep_status lockstep_solver_set_stopping(lockstep_solver* solver, double tolerance,
                                             double absolute_tolerance, int64_t max_iterations);

/* A problem as a solver takes it, in host memory: the Dirichlet values, the assembled load, the
 * mask and the coefficients. Outputs that are NULL are left out. It refuses Robin conditions. */
lockstep_status lockstep_space_discretize(const lockstep_space* space, double* u, double* load,
                                          double* mask, double* diffusivity, double* reaction,
                                          int64_t count, const lockstep_problem* problem);
/* The same for any problem, with the `transfer` that lockstep_solver_create_robin takes. */
lockstep_status lockstep_space_discretize_robin(const lockstep_space* space, double* u,
                                                double* load, double* mask, double* diffusivity,
                                                double* reaction, int64_t count, double* transfer,
                                                int64_t face_count,
                                                const lockstep_problem* problem);

/* ---- Gather-scatter: every copy of a point gets the result of all its copies ---- */

typedef struct lockstep_gather_scatter lockstep_gather_scatter;

enum {
  LOCKSTEP_COMBINE_SUM = 0,
  LOCKSTEP_COMBINE_PRODUCT = 1,
  LOCKSTEP_COMBINE_MIN = 2,
  LOCKSTEP_COMBINE_MAX = 3
};

/* Collective. Entry i of the arrays to come is a copy of the point ids[i]. Copies combine in
 * ascending key, such as (global element) * (points per element) + (point within it). Both arrays
 * are in host memory. */
lockstep_status lockstep_gather_scatter_create(lockstep_gather_scatter** exchange,
                                               const int64_t* ids, const int64_t* keys,
                                               int64_t count, const lockstep_communicator* ranks,
                                               const lockstep_execution* execution);

typedef struct lockstep_gather_scatter_options {
  size_t size;
  int64_t zero_is_unshared; /* If not 0, entries with the id 0 stay as they are, as in Neko. */
} lockstep_gather_scatter_options;
#define LOCKSTEP_GATHER_SCATTER_OPTIONS_INIT {sizeof(lockstep_gather_scatter_options), 0}

/* The same with options. */
lockstep_status lockstep_gather_scatter_create_with(lockstep_gather_scatter** exchange,
                                                    const int64_t* ids, const int64_t* keys,
                                                    int64_t count,
                                                    const lockstep_gather_scatter_options* options,
                                                    const lockstep_communicator* ranks,
                                                    const lockstep_execution* execution);
void lockstep_gather_scatter_destroy(lockstep_gather_scatter* exchange);

/* Collective, and in place. Three arrays travel together. */
lockstep_status lockstep_gather_scatter_apply(lockstep_gather_scatter* exchange, double* u,
                                              int64_t count, int combine);
lockstep_status lockstep_gather_scatter_apply3(lockstep_gather_scatter* exchange, double* u,
                                               double* v, double* w, int64_t count, int combine);
lockstep_status lockstep_gather_scatter_apply_float(lockstep_gather_scatter* exchange, float* u,
                                                    int64_t count, int combine);
lockstep_status lockstep_gather_scatter_apply3_float(lockstep_gather_scatter* exchange, float* u,
                                                     float* v, float* w, int64_t count,
                                                     int combine);

/* The same in two halves. Entries that are not shared with other ranks may be computed between. */
lockstep_status lockstep_gather_scatter_begin(lockstep_gather_scatter* exchange, double* u,
                                              int64_t count, int combine);
lockstep_status lockstep_gather_scatter_begin3(lockstep_gather_scatter* exchange, double* u,
                                               double* v, double* w, int64_t count, int combine);
lockstep_status lockstep_gather_scatter_begin_float(lockstep_gather_scatter* exchange, float* u,
                                                    int64_t count, int combine);
lockstep_status lockstep_gather_scatter_begin3_float(lockstep_gather_scatter* exchange, float* u,
                                                     float* v, float* w, int64_t count,
                                                     int combine);
lockstep_status lockstep_gather_scatter_end(lockstep_gather_scatter* exchange);

/* The entries that are shared with other ranks, from 0 and ascending. `exchange` owns the list. */
lockstep_status lockstep_gather_scatter_shared_entries(const lockstep_gather_scatter* exchange,
                                                       const int32_t** entries, int64_t* count);
/* Waits for the stream, and fails if a kernel gave up on another rank. */
lockstep_status lockstep_gather_scatter_synchronize(const lockstep_gather_scatter* exchange);
lockstep_status lockstep_gather_scatter_set_stream(lockstep_gather_scatter* exchange, void* stream);

/* ---- Exact sums over all ranks, rounded once. They are collective, and wait for the stream. ----
 *
 * The terms of a dot product are (a[i] * b[i]) * weights[i], where `weights` may be NULL. `result`
 * is in host memory. */

lockstep_status lockstep_sum(double* result, const double* values, int64_t count,
                             const lockstep_communicator* ranks,
                             const lockstep_execution* execution);
lockstep_status lockstep_sum_float(float* result, const float* values, int64_t count,
                                   const lockstep_communicator* ranks,
                                   const lockstep_execution* execution);
lockstep_status lockstep_dot(double* result, const double* a, const double* b,
                             const double* weights, int64_t count,
                             const lockstep_communicator* ranks,
                             const lockstep_execution* execution);
lockstep_status lockstep_dot_float(float* result, const float* a, const float* b,
                                   const float* weights, int64_t count,
                                   const lockstep_communicator* ranks,
                                   const lockstep_execution* execution);

/* ---- Element operators on a space; docs/operators.md defines them ----
 *
 * Arrays are element-local, and no output may overlap another array. On a GPU a call only enqueues
 * its work. */

typedef struct lockstep_operators lockstep_operators;

enum { LOCKSTEP_AXIS_X = 0, LOCKSTEP_AXIS_Y = 1, LOCKSTEP_AXIS_Z = 2 };

lockstep_status lockstep_operators_create(lockstep_operators** operators,
                                          const lockstep_space* space,
                                          const lockstep_execution* execution);
void lockstep_operators_destroy(lockstep_operators* operators);
lockstep_status lockstep_operators_set_stream(lockstep_operators* operators, void* stream);

lockstep_status lockstep_helmholtz(const lockstep_operators* operators, double* out,
                                   const double* u, lockstep_coefficient h1,
                                   lockstep_coefficient h2, int64_t count);

/* ---- The same with your own geometry, for any whole number of elements ----
 *
 * In Neko's names, `dr`, `ds` and `dt` are drdx, dsdx and dtdx for the x axis. `cofactors` are
 * drdx, dsdx, dtdx, drdy, dsdy, dtdy, drdz, dsdz and dtdz. */

typedef struct lockstep_raw_operators lockstep_raw_operators;

/* Copies the matrices and the n^3 weights: Neko's dx, dy, dz and w3. The slope of polynomial l at
 * point i is at i + n l, or if `transposed` is not 0, as for dxt, dyt and dzt, at l + n i. */
lockstep_status lockstep_raw_operators_create(lockstep_raw_operators** operators, int order,
                                              const double* dx, const double* dy, const double* dz,
                                              const double* weights, int transposed,
                                              const lockstep_execution* execution);
void lockstep_raw_operators_destroy(lockstep_raw_operators* operators);
lockstep_status lockstep_raw_operators_set_stream(lockstep_raw_operators* operators, void* stream);

/* `factors` are G11, G22, G33, G12, G13 and G23. `mass` may be NULL if h2 is the number 0. */
lockstep_status lockstep_raw_helmholtz(const lockstep_raw_operators* operators, double* out,
                                       const double* u, const double* const factors[6],
                                       lockstep_coefficient h1, lockstep_coefficient h2,
                                       const double* mass, int64_t count);
/* `factors` has six values for each point. `positions` says where G11, G22, G33, G12, G13 and G23
 * are among them, from 0; NULL suits the order G11, G12, G13, G22, G23, G33. */
lockstep_status lockstep_raw_helmholtz_interleaved(const lockstep_raw_operators* operators,
                                                   double* out, const double* u,
                                                   const double* factors, lockstep_coefficient h1,
                                                   lockstep_coefficient h2, const double* mass,
                                                   int64_t count, const int positions[6]);

/* ---- All other operators of both kinds; docs/c.md shows how they are called ---- */

#include <lockstep/operators.h>

#ifdef __cplusplus
}
#endif

#endif
