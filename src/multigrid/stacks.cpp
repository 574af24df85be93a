#include "multigrid/stacks.hpp"

#include <algorithm>
#include <map>

#include "comm/extremes.hpp"

namespace lockstep::internal {
namespace {

// Both compare the stiffness across a layer with that along it: the square of the aspect ratio.
constexpr double thin = 3;
constexpr double worth_lines = 64;

constexpr int none = -1;

struct ThinElement {
  std::int64_t number;
  std::int32_t rank;
  std::int32_t element;
  int axis;
  double across;
  double along;
  std::array<double, 2>
      faces;  ///< The place of a node in each; negative unless two elements share it.
  std::array<Orientation, 2> orientations;
};

std::vector<ThinElement> own_thin_elements(const Space::Data& space,
                                           const std::vector<ElementMeans>& means) {
  std::vector<ThinElement> found;
  for (std::int32_t element = 0; element < std::ssize(means); ++element) {
    const std::array<double, 3>& k = means[element].stiffness;
    const int axis = static_cast<int>(std::ranges::max_element(k) - k.begin());
    // Against a wave that the coarser orders just miss, the mass counts for about a tenth.
    const double along = std::max(k[(axis + 1) % 3], k[(axis + 2) % 3]) + means[element].mass / 10;
    if (k[axis] > thin * along) {
      found.push_back({space.connectivity.numbers[element],
                       space.ranks().rank(),
                       element,
                       axis,
                       k[axis],
                       along,
                       {},
                       {}});
    }
  }
  return found;
}

void name_faces(const Space::Data& space, int threads, std::vector<ThinElement>& elements) {
  const Buffer<double> places = node_places(space, threads);
  for (ThinElement& one : elements) {
    for (int end = 0; end < 2; ++end) {
      const std::int32_t index = one.element * parts_per_element + face_part(2 * one.axis + end);
      const PartCopy& copy = space.connectivity.copies[index];
      const NodeRun run = space.numbering.nodes_in_part(space.connectivity, index);
      one.faces[end] = copy.count == 2 ? places[run.first] : none;
      one.orientations[end] = copy.orientation;
    }
  }
  // Where one element is the whole thickness of a plate, its local problem misses nothing.
  std::erase_if(elements, [](const ThinElement& one) { return one.faces[0] == one.faces[1]; });
}

/// All layers of each stack of which this rank has one. A rank that its name chooses passes them
/// on.
std::vector<ThinElement> with_other_layers(const Connectivity& connectivity,
                                           const std::vector<ThinElement>& own) {
  if (!holds_anywhere(connectivity.ranks, !own.empty())) return {};
  std::vector<bool> is_end(connectivity.copies.size());
  for (const ThinElement& one : own) {
    for (int end = 0; end < 2; ++end) {
      is_end[one.element * parts_per_element + face_part(2 * one.axis + end)] = true;
    }
  }
  std::vector<std::int64_t> names = connectivity.numbers;
  spread_least(connectivity, [&](std::int32_t index) { return is_end[index]; }, names);

  struct Named {
    std::int64_t stack;
    ThinElement layer;
  };
  const Communicator& ranks = connectivity.ranks;
  std::vector<std::vector<Named>> to_homes(ranks.size());
  for (const ThinElement& one : own) {
    to_homes[names[one.element] % ranks.size()].push_back({names[one.element], one});
  }
  std::map<std::int64_t, std::vector<ThinElement>> stacks;
  for (const Named& one : joined(all_to_all(ranks, to_homes)))
    stacks[one.stack].push_back(one.layer);
  std::vector<std::vector<ThinElement>> back(ranks.size());
  for (const auto& [name, layers] : stacks) {
    for (std::size_t index = 0; index < layers.size(); ++index) {
      if (index > 0 && layers[index].rank == layers[index - 1].rank) continue;
      std::ranges::copy(layers, std::back_inserter(back[layers[index].rank]));
    }
  }
  return joined(all_to_all(ranks, back));
}

/// For each end, 2 element + end, the one that it touches.
std::vector<int> pair_ends(const std::vector<ThinElement>& elements) {
  std::vector<int> partners(2 * elements.size(), none);
  std::map<double, int> first_ends;
  for (int end = 0; end < std::ssize(partners); ++end) {
    const double face = elements[end / 2].faces[end % 2];
    const auto [first, is_new] = first_ends.emplace(face, end);
    if (face == none || is_new) continue;
    partners[end] = first->second;
    partners[first->second] = end;
  }
  return partners;
}

/// The `to_lines` of the next layer. The others are the orientations of the face on both sides.
Orientation follow_lines(Orientation to_lines, Orientation here, Orientation there) {
  for (Orientation next = 0;; ++next) {
    bool agrees = true;
    for (int pair = 0; pair < 16; ++pair) {
      if (orient_corner(here, pair / 4) != orient_corner(there, pair % 4)) continue;
      agrees = agrees && orient_corner(to_lines, pair / 4) == orient_corner(next, pair % 4);
    }
    if (agrees) return next;
  }
}

class Walker {
 public:
  Walker(std::vector<ThinElement> elements, int rank, double slow)
      : elements_(std::move(elements)), rank_(rank), slow_(slow) {
    std::ranges::sort(elements_, {}, &ThinElement::number);
    partners_ = pair_ends(elements_);
  }

  Stacks all() {
    for (const bool rings : {false, true}) {
      for (int end = 0; end < std::ssize(partners_); ++end) {
        if (!is_visited_[end / 2] && (rings || partners_[end] == none)) walk_from(end);
      }
    }
    return std::move(stacks_);
  }

 private:
  void walk_from(int entry) {
    Stack stack;
    double across = 0;
    double along = 0;
    const int first_rank = elements_[entry / 2].rank;
    Orientation to_lines = 0;
    while (entry != none && !is_visited_[entry / 2]) {
      is_visited_[entry / 2] = true;
      const ThinElement& one = elements_[entry / 2];
      stack.layers.push_back(
          {one.number, one.rank == rank_ ? one.element : none, one.axis, entry % 2 == 1, to_lines});
      across += one.across;
      along += one.along;
      stacks_.any_shared |= one.rank != first_rank;
      const Orientation here = one.orientations[1 - entry % 2];
      entry = partners_[entry ^ 1];
      if (entry == none) break;
      to_lines = follow_lines(to_lines, here, elements_[entry / 2].orientations[entry % 2]);
    }
    if (entry != none && to_lines != 0) return;  // The lines of a twisted ring do not close.
    stack.is_ring = entry != none;
    stacks_.any |= across > slow_ * along;
    if (std::ranges::any_of(stack.layers, [](const Layer& layer) { return layer.element >= 0; })) {
      stacks_.own.push_back(std::move(stack));
    }
  }

  std::vector<ThinElement> elements_;
  int rank_;
  double slow_;
  std::vector<int> partners_;
  std::vector<bool> is_visited_ = std::vector<bool>(elements_.size());
  Stacks stacks_;
};

}  // namespace

std::vector<bool> Stacks::mark(std::int64_t elements) const {
  std::vector<bool> is_layer(elements);
  for (const Stack& stack : own) {
    for (const Layer& layer : stack.layers) {
      if (layer.element >= 0) is_layer[layer.element] = true;
    }
  }
  return is_layer;
}

Stacks find_stacks(const Space& space, const std::vector<ElementMeans>& means, int threads) {
  if (space.order() == 1) return {};
  std::vector<ThinElement> elements = own_thin_elements(space.data(), means);
  // Lines do not cure shear, so they gain nothing where that is the worse.
  std::vector<double> shears{1};
  for (const ElementMeans& one : means) shears.push_back(one.shear);
  const double slow = worth_lines * extremes_of(space.ranks(), shears).high;
  std::vector<double> ratios{0};
  for (const ThinElement& one : elements) ratios.push_back(one.across / one.along);
  if (extremes_of(space.ranks(), ratios).high <= slow) return {};
  name_faces(space.data(), threads, elements);
  Stacks stacks =
      Walker(with_other_layers(space.data().connectivity, elements), space.ranks().rank(), slow)
          .all();
  if (!holds_anywhere(space.ranks(), stacks.any)) return {};
  return {true, holds_anywhere(space.ranks(), stacks.any_shared), std::move(stacks.own)};
}

}  // namespace lockstep::internal
