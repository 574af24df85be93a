// Groups of cores that share an operand: one reads a tile from main memory and multicasts it to the
// others. docs/groups.md is the guide.
#pragma once

#ifdef LOCKSTEP_TENSIX  // A kernel is being compiled for Blackhole's cores.
#include <lockstep/group/member.hpp>
#include <lockstep/group/tensix/arithmetic.hpp>
#else
#include <lockstep/coop.hpp>
#endif

#if __cplusplus >= 202002L && !defined(LOCKSTEP_TENSIX)
#include <lockstep/group/binding.hpp>
#include <lockstep/group/blackhole.hpp>
#include <lockstep/group/completion.hpp>
#include <lockstep/group/config.hpp>
#include <lockstep/group/core_grid.hpp>
#include <lockstep/group/grid.hpp>
#include <lockstep/group/launch.hpp>
#include <lockstep/group/layout.hpp>
#include <lockstep/group/limits.hpp>
#include <lockstep/group/link.hpp>
#include <lockstep/group/member.hpp>
#include <lockstep/group/partition.hpp>
#include <lockstep/group/refusals.hpp>
#include <lockstep/group/shape.hpp>
#include <lockstep/group/tile_map.hpp>
#endif
