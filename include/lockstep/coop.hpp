// Primitives for GPU kernels that give the same bits on every run, and on the host executor.
// docs/kernels.md is the guide.
#pragma once

#include <lockstep/coop/config.hpp>

#if __cplusplus >= 202002L  // Or hundreds of errors would bury the one that says why.
#include <lockstep/coop/accumulator.hpp>
#include <lockstep/coop/arithmetic.hpp>
#include <lockstep/coop/atomics.hpp>
#include <lockstep/coop/barrier.hpp>
#include <lockstep/coop/bit_counts.hpp>
#include <lockstep/coop/block_collectives.hpp>
#include <lockstep/coop/block_items.hpp>
#include <lockstep/coop/block_range.hpp>
#include <lockstep/coop/bulk_copy.hpp>
#include <lockstep/coop/elementary.hpp>
#include <lockstep/coop/exact_sum.hpp>
#include <lockstep/coop/float_mode.hpp>
#include <lockstep/coop/grid_barrier.hpp>
#include <lockstep/coop/half.hpp>
#include <lockstep/coop/lane_collectives.hpp>
#include <lockstep/coop/launch.hpp>
#include <lockstep/coop/matrix.hpp>
#include <lockstep/coop/operations.hpp>
#include <lockstep/coop/queries.hpp>
#include <lockstep/coop/reference.hpp>
#include <lockstep/coop/shuffle.hpp>
#include <lockstep/coop/statistics.hpp>
#include <lockstep/coop/vote.hpp>
#include <lockstep/coop/window.hpp>
#endif
