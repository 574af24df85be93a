#include "mesh/distributed/shares.hpp"

#include <algorithm>
#include <exception>
#include <fstream>

#include <lockstep/coop/float_mode.hpp>

#include "comm/checksum.hpp"
#include "comm/collectives.hpp"
#include "comm/failure.hpp"
#include "mesh/builtin.hpp"
#include "mesh/distributed/neighbourhood.hpp"
#include "mesh/distributed/record_store.hpp"
#include "mesh/face_labels.hpp"

namespace lockstep::internal {
namespace {

namespace fs = std::filesystem;

/// Each rank reads a part, so copies that differ would blend. One path with one time is most likely
/// one file, which no rank should have to read whole.
bool is_one_mesh(const std::string& name, const Communicator& ranks) {
  const auto agrees = [&](const Checksum& sum) {
    const std::vector<std::uint64_t> all = all_gather(ranks, std::vector{sum.value()});
    return std::ranges::min(all) == std::ranges::max(all);
  };
  std::error_code error;
  const auto time = fs::last_write_time(name, error);
  const bool is_builtin = BuiltinMesh::is_name(name);
  if (holds_anywhere(ranks, is_builtin)) return agrees(Checksum().add(name));
  if (holds_anywhere(ranks, error || !fs::is_regular_file(name) || !std::ifstream(name)))
    return false;
  Checksum sum;
  together(ranks, [&] { sum.add_samples_of(name).add(fs::canonical(name).string(), time); });
  if (agrees(sum)) return true;
  together(ranks, [&] { sum = Checksum().add_file(name); });
  return agrees(sum);
}

/// Passes through the handlers that add to an error's message.
struct AnotherRankFailed {};

/// A rank that has failed takes part in one more, to tell the others.
Tally add_up_tallies(const Communicator& ranks, const Tally& own, bool has_failed = false) {
  struct Told {
    std::int64_t count;
    std::int64_t first;
    std::array<char, 63> name;
    bool has_failed;
  };
  Told sent{own.count, own.first, {}, has_failed};
  own.first_name.copy(sent.name.data(), sent.name.size() - 1);
  Tally all;
  for (const Told& one : all_gather(ranks, std::vector{sent})) {
    if (one.has_failed && !has_failed) throw AnotherRankFailed{};
    if (one.first < all.first) all = {all.count, one.first, one.name.data()};
    all.count += one.count;
  }
  return all;
}

/// Of the whole mesh, ascending.
struct Surface {
  std::vector<ElementFace> faces;
  std::vector<std::int32_t> skin;  ///< The elements that touch them.

  Surface(const Communicator& ranks, const Neighbourhood& near,
          const std::vector<ElementFace>& own_faces)
      : faces(all_gather(ranks, own_faces)) {
    sort_unique(faces);
    skin = all_gather(ranks, near.own_touching(faces));
    std::ranges::sort(skin);
  }
};

std::shared_ptr<const MeshShare> make_share(const Communicator& ranks, std::int64_t total,
                                            const Neighbourhood& near, const Surface& surface) {
  const auto share = std::make_shared<MeshShare>();
  share->total = total;
  share->surface = surface.faces;
  std::ranges::set_union(near.elements(), surface.skin, std::back_inserter(share->numbers));

  Mesh numbered;
  numbered.share = share;
  for (const std::int32_t number : near.own()) {
    share->own.push_back(element_with_number(numbered, number));
  }
  for (ElementFace& face : share->surface) {
    face.element = element_with_number(numbered, face.element);
  }
  share->add_up = [ranks](const Tally& own) { return add_up_tallies(ranks, own); };
  return share;
}

/// This rank's own error, if any.
std::exception_ptr try_with_others(const Communicator& ranks, const std::function<void()>& work) {
  try {
    work();
    add_up_tallies(ranks, {});
  } catch (const AnotherRankFailed&) {
    return nullptr;
  } catch (...) {
    add_up_tallies(ranks, {}, true);
    return std::current_exception();
  }
  return nullptr;
}

}  // namespace

bool with_share(const std::string& name, const Communicator& ranks,
                const std::function<void(const LoadShare&)>& use) {
  const StrictFloatMode mode;
  if (ranks.size() == 1 || !is_one_mesh(name, ranks)) return false;
  MeshScan scan(ranks.rank(), ranks.size());
  bool is_scanned = false;
  together(ranks, [&] {
    try {
      is_scanned = scan_mesh(name, scan);
    } catch (const InputError&) {
      // The caller may have something to add to the message.
      use([](const std::vector<std::string>& /*links*/) -> Mesh { throw; });
      throw;
    }
  });
  if (!is_scanned) return false;

  const RecordStore store(ranks, scan);
  const Neighbourhood near(ranks, scan);
  std::vector<ElementFace> surface = near.open_faces();
  surface.insert(surface.end(), store.faces().begin(), store.faces().end());
  surface.push_back({0, 0});  // So that no share is empty.
  for (bool is_second_try = false;; is_second_try = true) {
    const Surface whole(ranks, near, surface);
    const std::shared_ptr<const MeshShare> share = make_share(ranks, scan.total, near, whole);
    RecordStore::Excerpt excerpt = store.fetch(share->numbers, whole.skin);
    const std::exception_ptr error = try_with_others(ranks, [&] {
      use([&](const std::vector<std::string>& links) {
        const RecordStore::Excerpt taken = std::move(excerpt);
        return load_part(name, links, {share, taken.records});
      });
    });
    if (!holds_anywhere(ranks, error != nullptr)) return true;
    together(ranks, [&] {
      if (is_second_try && error) std::rethrow_exception(error);
    });
    // Each rank has found its own first defect. Once all see them all, they find the first of
    // those.
    for (const std::int32_t number : share->named) {
      for (int face = 0; face < 6; ++face) surface.push_back({number, face});
    }
  }
}

}  // namespace lockstep::internal
