// Groups of cores that share an operand: one reads a tile from main memory and multicasts it to the
// others. docs/groups.md is the guide.
#pragma once

#include <lockstep/coop.hpp>

#if __cplusplus >= 202002L
#include <lockstep/group/binding.hpp>
#include <lockstep/group/completion.hpp>
#include <lockstep/group/config.hpp>
#include <lockstep/group/core_grid.hpp>
#include <lockstep/group/grid.hpp>
#include <lockstep/group/launch.hpp>
#include <lockstep/group/layout.hpp>
#include <lockstep/group/limits.hpp>
#include <lockstep/group/member.hpp>
#include <lockstep/group/partition.hpp>
#include <lockstep/group/refusals.hpp>
#include <lockstep/group/shape.hpp>
#include <lockstep/group/tile_map.hpp>
#endif
