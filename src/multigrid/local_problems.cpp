#include "multigrid/local_problems.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/parallel.hpp"

namespace lockstep::internal {
namespace {

using Profiles = std::array<std::vector<Ratio>, 3>;

/// A diffusivity that varies by less than this factor counts as uniform.
constexpr double tolerated_contrast = 4;

/// Whether the product of the profiles follows the diffusivity, as it does for a jump across an
/// axis. For an oblique jump it is worse than a constant.
bool separates(std::span<const double> diffusivity, const Profiles& profiles, int n) {
  double low = HUGE_VAL;
  double high = 0;
  for (int point = 0; point < std::ssize(diffusivity); ++point) {
    const double product = profiles[0][point % n].value() * profiles[1][point / n % n].value() *
                           profiles[2][point / (n * n)].value();
    low = std::min(low, diffusivity[point] / product);
    high = std::max(high, diffusivity[point] / product);
  }
  return high < tolerated_contrast * low;
}

/// The means of an element's diffusivity over the planes across each axis, if they are of use.
Profiles profiles_of(const Basis& basis, std::span<const double> diffusivity) {
  const auto [low, high] = std::ranges::minmax(diffusivity);
  if (high < tolerated_contrast * low) return {};
  const int n = basis.n;
  std::array<std::array<double, max_side>, 3> planes{};
  double whole = 0;
  for (int point = 0; point < basis.cube(); ++point) {
    const std::array along{point % n, point / n % n, point / (n * n)};
    const double weighted = diffusivity[point] * basis.weight(along[0], along[1], along[2]);
    for (int axis = 0; axis < 3; ++axis) planes[axis][along[axis]] += weighted;
    whole += weighted;
  }
  Profiles profiles;
  for (int axis = 0; axis < 3; ++axis) {
    for (int i = 0; i < n; ++i)
      profiles[axis].emplace_back(planes[axis][i] / whole * 2 / basis.weights[i]);
  }
  return separates(diffusivity, profiles, n) ? profiles : Profiles{};
}

/// An element's stiffness normal to a face, and along it.
struct FaceStiffness {
  double normal = 0;
  double tangential = 0;
};

int face_of(int part) {
  for (int face = 0; face < faces_per_element; ++face) {
    if (face_part(face) == part) return face;
  }
  return -1;
}

/// The stiffness on the two sides of every face, also where one side is on another rank.
class FaceSides {
 public:
  FaceSides(const Space::Data& space, const std::vector<ElementMeans>& means,
            const std::vector<Profiles>& profiles)
      : connectivity_(space.connectivity),
        basis_(space.basis),
        means_(means),
        profiles_(profiles),
        sides_(2 * faces_per_element * means.size()) {
    for (std::int32_t index = 0; index < std::ssize(connectivity_.copies); ++index) {
      const PartCopy& copy = connectivity_.copies[index];
      enter({copy.first, copy.position}, own(index));
    }
    connectivity_.trade(
        [&](std::int32_t index) { return own(index); },
        [&](const RemoteCopy& copy, const FaceStiffness& side) { enter(copy, side); });
  }

  LineEnd beyond(std::int64_t element, int face) const {
    const std::int32_t index = element * parts_per_element + face_part(face);
    const PartCopy& copy = connectivity_.copies[index];
    if (const double robin = means_[element].robin[face]; robin > 0 && copy.count == 1) {
      const double own = means_[element].stiffness[face / 2] * line_stiffness(basis_, {}, 0, 0);
      return {Ratio(robin / own), Ratio()};
    }
    // Where an element is its own periodic neighbour, free ends get the modes right that are the
    // same on both.
    if (copy.count != 2 || copy.first == connectivity_.copy(element, face_part(face ^ 1)).first)
      return {};
    const FaceStiffness here = mean_of(element, face / 2);
    const FaceStiffness there = sides_[place({copy.first, 1 - copy.position})];
    return {Ratio(there.normal / here.normal), Ratio(there.tangential / here.tangential)};
  }

 private:
  FaceStiffness mean_of(std::int64_t element, int axis) const {
    const std::array<double, 3>& k = means_[element].stiffness;
    return {k[axis], std::sqrt(k[(axis + 1) % 3]) * std::sqrt(k[(axis + 2) % 3])};
  }

  FaceStiffness own(std::int32_t index) const {
    const int face = face_of(index % parts_per_element);
    if (face < 0) return {};
    const FaceStiffness mean = mean_of(index / parts_per_element, face / 2);
    const std::vector<Ratio>& profile = profiles_[index / parts_per_element][face / 2];
    if (profile.empty()) return mean;
    const int end = face % 2 * (basis_.n - 1);
    return {
        mean.normal * line_stiffness(basis_, profile, end, end) / line_stiffness(basis_, {}, 0, 0),
        mean.tangential * profile[end].value()};
  }

  static std::int64_t place(const RemoteCopy& copy) {
    const std::int64_t element = copy.first / parts_per_element;
    return 2 * (faces_per_element * element + face_of(copy.first % parts_per_element)) +
           copy.position;
  }

  void enter(const RemoteCopy& copy, const FaceStiffness& side) {
    if (side.normal > 0 && copy.position < 2) sides_[place(copy)] = side;
  }

  const Connectivity& connectivity_;
  const Basis& basis_;
  const std::vector<ElementMeans>& means_;
  const std::vector<Profiles>& profiles_;
  std::vector<FaceStiffness> sides_;
};

bool is_fixed(const Space::Data& space, const DiagonalAndMeans& sizes, std::int64_t element,
              int face) {
  const NodeRun run = space.numbering.nodes_in_part(space.connectivity,
                                                    element * parts_per_element + face_part(face));
  return std::ranges::max(sizes.diagonal.span().subspan(run.first, run.count)) == 0;
}

std::vector<Profiles> all_profiles(const HostOperator& host, int threads) {
  const Basis& basis = host.space.data().basis;
  const std::span<const double> values = host.diffusivity.values.span();
  std::vector<Profiles> profiles(host.space.element_count());
  for_each_range(threads, std::ssize(values) / basis.cube(),
                 [&](std::int64_t begin, std::int64_t end) {
                   for (std::int64_t element = begin; element < end; ++element) {
                     profiles[element] =
                         profiles_of(basis, values.subspan(element * basis.cube(), basis.cube()));
                   }
                 });
  return profiles;
}

}  // namespace

LocalProblems describe_local_problems(const HostOperator& host, const DiagonalAndMeans& sizes,
                                      const std::vector<bool>& has_lines, int threads) {
  const Space::Data& space = host.space.data();
  const std::vector<Profiles> profiles = all_profiles(host, threads);
  const FaceSides sides(space, sizes.means, profiles);
  LocalProblems problems{{{Backend::cpu, threads}, std::ssize(profiles)}, {}};
  std::map<LineProblem, std::int32_t> places;
  for (std::int64_t element = 0; element < std::ssize(profiles); ++element) {
    const ElementMeans& means = sizes.means[element];
    const double unit = std::max(std::ranges::max(means.stiffness), means.mass);
    LocalProblem& problem = problems.of_element[element];
    bool floats = true;
    for (int axis = 0; axis < 3; ++axis) {
      LineProblem line{{}, profiles[element][axis]};
      for (int end = 0; end < 2; ++end) {
        const int face = 2 * axis + end;
        line.ends[end] =
            is_fixed(space, sizes, element, face) ? LineEnd::fixed() : sides.beyond(element, face);
        floats = floats && line.ends[end] == LineEnd{};
      }
      const auto [place, is_new] = places.emplace(line, problems.lines.size());
      if (is_new) problems.lines.push_back(line);
      problem.modes[axis] = place->second;
      problem.stiffness[axis] = means.stiffness[axis] / unit;
    }
    problem.mass = std::max(means.mass, floats ? std::ranges::min(means.stiffness) : 0.0) / unit;
    // The weights would turn a mode that is constant across a thin element into a very stiff one.
    // The lines have such modes, so they are held down here.
    if (has_lines[element]) problem.mass = std::max(problem.mass, 0.5);
  }
  return problems;
}

}  // namespace lockstep::internal
