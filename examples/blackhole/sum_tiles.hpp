// A kernel for every side. It is compiled twice: for the host, and for Blackhole's cores.
#pragma once

#include <lockstep/group.hpp>

inline constexpr int tile_size = 8;

/// Each member of a group of 8 adds up its own entry of every tile.
struct SumTiles {
  LOCKSTEP_DEVICE void operator()(lockstep::group::Member& member, const double* operand, int tiles,
                                  double* sums) const {
    double sum = 0;
    for (int tile = 0; tile < tiles; ++tile) {
      member.request(operand + tile * tile_size);
      if (!member.wait()) return;
      sum += member.tile<double>()[member.rank()];
    }
    member.store(sums + member.rank(), sum);
  }
};
