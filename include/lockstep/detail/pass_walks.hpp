// How a pass walks over the nodes: on a GPU a team of lanes to each range, on a CPU in chunks.
//
// Each argument of the pass has a *cursor*, which loads its values, hands them to the functor and
// stores them. All loads come before the functor and all stores after it, so that they are in
// flight together.
#pragma once

#include <cstdint>

#include <lockstep/coop/detail/invoke.hpp>
#include <lockstep/coop/queries.hpp>
#include <lockstep/detail/node_ranges.hpp>

#ifdef __clang__
#define LOCKSTEP_INDEPENDENT
#else
#define LOCKSTEP_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace lockstep::detail {

/// The range in hand.
struct PassPlace {
  const NodeRanges& layout;
  NodeRange range;
  int number;  ///< Negative for a team with nothing to do.
  int component;
  int end;  ///< How many of its nodes are visited.
};

/// A functor may say that only nodes with several copies need it.
template <class Functor>
inline constexpr bool is_for_shared_nodes = requires { typename Functor::SharedNodesOnly; };

/// Or that it reads so much that registers for all its loads are worth more than further threads.
template <class Functor>
inline constexpr bool reads_much = requires { typename Functor::ReadsMuch; };

/// It may also call the whole pass off, from a value in the backend's memory.
template <class Functor>
LOCKSTEP_DEVICE bool is_wanted(const Functor& functor) {
  if constexpr (requires { functor.is_wanted(); }) {
    return functor.is_wanted();
  } else {
    return true;
  }
}

/// A pass with no sum and no assembly takes the nodes in runs of this length, whoever owns them.
inline constexpr int run_length = 1024;

template <class Functor, bool in_runs>
LOCKSTEP_DEVICE PassPlace place_of(const NodeRanges& layout, int number, int component) {
  NodeRange range{};
  if constexpr (in_runs) {
    range.first_node = number * run_length;
    const int left = layout.nodes - range.first_node;
    range.nodes = left < run_length ? left : run_length;
  } else if (number >= 0) {
    range = layout.ranges[number];
  }
  return {layout, range, number, component,
          is_for_shared_nodes<Functor> ? range.layer_size[0] : range.nodes};
}

/// The lanes that work on one range: a sub-group, or at low orders a fraction of one, so that it
/// still has several loads a lane in flight. A run takes a whole block.
template <int lanes>
struct Team {
  static constexpr bool is_team = true;
  static constexpr int size = lanes;
  static constexpr int rounds = 4;  ///< Nodes that each lane takes at a time.
  static constexpr bool in_runs = lanes * rounds == run_length;
  static constexpr int chains = in_runs ? 1 : chains_per_element / lanes;
  static constexpr int threads = in_runs ? lanes : 128;

  LOCKSTEP_DEVICE static int member() { return static_cast<unsigned>(block::thread_id()) % lanes; }
  /// Later elements were written last and may still be in cache, so they are taken first.
  LOCKSTEP_DEVICE static int number(const NodeRanges& layout, int of_blocks) {
    const int team = of_blocks * (threads / lanes) + block::thread_id() / lanes;
    return in_runs ? team : layout.range_count - 1 - team;
  }
  LOCKSTEP_DEVICE static bool has(const PassPlace& place, int index) { return index < place.end; }
  LOCKSTEP_DEVICE static int held(int round) { return round; }
  LOCKSTEP_DEVICE static int chain(int round) { return round % chains; }

  template <class Functor, class... Cursors>
  LOCKSTEP_DEVICE static void walk(const Functor& functor, const PassPlace& place,
                                   Cursors... cursors) {
    const bool wanted = is_wanted(functor);
    if (!in_runs && !wanted) return;
    for (int first = 0; first < place.end; first += rounds * size) {
      const int own = first + member();
      (cursors.load(place, own), ...);
      if (!wanted) return;
      LOCKSTEP_UNROLL
      for (int round = 0; round < rounds; ++round) {
        if (has(place, own + round * size)) detail::invoke(functor, cursors.at(round)...);
      }
      (cursors.store(place, own), ...);
    }
    (cursors.finish(place), ...);
  }
};

/// The components of a range run side by side, so that a vector which serves them all is read from
/// memory once.
template <class Team, class Functor>
struct PassKernel {
  static constexpr int max_threads = Team::threads;
  static constexpr int min_blocks = is_for_shared_nodes<Functor>               ? 8
                                    : reads_much<Functor> && Team::chains == 1 ? 4
                                                                               : 0;

  NodeRanges layout;
  unsigned components;
  Functor functor;

  template <class... Arguments>
  LOCKSTEP_DEVICE void operator()(const Arguments&... arguments) const {
    const unsigned id = block::id_3d().x;
    const unsigned of_blocks = components == 1 ? id : id / components;
    const PassPlace place = place_of<Functor, Team::in_runs>(
        layout, Team::number(layout, of_blocks), id - of_blocks * components);
    Team::walk(functor, place, typename Arguments::template Cursor<Team>(arguments, place)...);
  }
};

/// A CPU thread takes as many nodes at a time as there are chains, in a loop that is vectorised.
struct Chunks {
  static constexpr bool is_team = false;
  static constexpr int size = 1;
  static constexpr int rounds = 1;
  static constexpr int chains = chains_per_element;

  LOCKSTEP_DEVICE static bool has(const PassPlace& /*place*/, int /*index*/) { return true; }
  LOCKSTEP_DEVICE static int held(int /*slot*/) { return 0; }
  LOCKSTEP_DEVICE static int chain(int slot) { return slot; }

  template <class Functor, class... Cursors>
  static void walk(const Functor functor, const PassPlace& place, Cursors... cursors) {
    for (int first = 0; first < place.end; first += chains) {
      const int count = place.end - first < chains ? place.end - first : chains;
      (cursors.begin_chunk(place, first, count), ...);
      LOCKSTEP_INDEPENDENT
      for (int slot = 0; slot < count; ++slot) {
        (cursors.load(place, first + slot), ...);
        functor(cursors.at(slot)...);
        (cursors.store(place, first + slot), ...);
      }
    }
    (cursors.finish(place), ...);
  }
};

}  // namespace lockstep::detail

#undef LOCKSTEP_INDEPENDENT
