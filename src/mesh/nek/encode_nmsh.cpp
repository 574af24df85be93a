#include <bit>
#include <charconv>
#include <set>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/mesh/nmsh.hpp>
#include <lockstep/mesh/nodal.hpp>
#include <lockstep/mesh/topology.hpp>

#include "mesh/face_labels.hpp"
#include "mesh/geometry/curved_edges.hpp"
#include "mesh/geometry/sampler.hpp"
#include "mesh/id_table.hpp"
#include "mesh/matching/listed_pairs.hpp"
#include "mesh/nek/element_ids.hpp"
#include "mesh/nek/nmsh_layout.hpp"
#include "mesh/nek/records.hpp"
#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

using namespace nmsh;

static_assert(std::endian::native == std::endian::little);

constexpr int highest_neko_label = 20;

template <class... Numbers>
void put(std::string& bytes, Numbers... numbers) {
  (bytes.append(std::bit_cast<std::array<char, sizeof(Numbers)>>(numbers).data(), sizeof(Numbers)),
   ...);
}

/// The label's name or first alias that is a number which Neko takes, or 0.
int own_number(const Label& label) {
  std::vector<std::string> names = label.aliases;
  names.insert(names.begin(), label.name);
  for (const std::string& name : names) {
    int number = 0;
    std::from_chars(name.data(), name.data() + name.size(), number);
    if (number >= 1 && number <= highest_neko_label && std::to_string(number) == name)
      return number;
  }
  return 0;
}

/// Labels keep their own number where they can, and the others take the lowest that are free.
std::vector<int> number_labels(const std::vector<Label>& labels, std::vector<std::string>& notes) {
  std::vector<int> numbers;
  std::set<int> taken{0};
  for (const Label& label : labels) {
    const int number = own_number(label);
    numbers.push_back(taken.insert(number).second ? number : 0);
  }
  std::string changes;
  int next = 0;
  for (std::size_t index = 0; index < labels.size(); ++index) {
    while (numbers[index] == 0) {
      if (!taken.contains(++next)) numbers[index] = next;
    }
    if (std::to_string(numbers[index]) == labels[index].name) continue;
    changes += fmt::format("{}'{}' is {}", changes.empty() ? "" : ", ", labels[index].name,
                           numbers[index]);
  }
  if (!changes.empty()) notes.push_back("labels in a .nmsh file are small numbers: " + changes);
  if (next > highest_neko_label) {
    notes.push_back(fmt::format("there are {} labels, but Neko takes only those up to {}",
                                labels.size(), highest_neko_label));
  }
  return numbers;
}

class NmshWriter {
 public:
  explicit NmshWriter(const Mesh& mesh)
      : mesh_(mesh), topology_(mesh), vertex_ids_(8 * mesh.element_count()) {}

  EncodedMesh write() {
    write_elements();
    write_section(periodic_zones() + labelled_zones(), zone_bytes);
    write_section(curves(), curve_bytes);
    return std::move(file_);
  }

 private:
  std::int32_t id_of(std::int32_t element) const {
    return static_cast<std::int32_t>(element_ids_[element] + 1);
  }

  void write_section(const std::string& records, int record_bytes) {
    put(file_.bytes, static_cast<std::int32_t>(records.size() / record_bytes));
    file_.bytes += records;
  }

  void write_elements() {
    file_.bytes.reserve(16 + mesh_.element_count() * element_bytes(3));
    put(file_.bytes, static_cast<std::int32_t>(mesh_.element_count()), 3);
    for (std::int32_t element = 0; element < mesh_.element_count(); ++element) {
      put(file_.bytes, id_of(element));
      for (const int corner : corner_from_file) {
        const Point& point = mesh_.corners[element][corner];
        const std::int32_t id = vertex_ids_.insert(mesh_.vertices[element][corner]) + 1;
        put(file_.bytes, id, point[0], point[1], point[2]);
      }
    }
  }

  std::string periodic_zones() const {
    DisjointSets sets = vertices_joined_by(mesh_, mesh_.periodic_pairs);
    std::string records;
    const auto add = [&](ElementFace face, ElementFace partner) {
      QuadIds ids = face_vertices(mesh_, face);
      for (std::int32_t& id : ids) id = vertex_ids_.find(sets.lowest(id)) + 1;
      put(records, id_of(face.element), face.face + 1, id_of(partner.element), partner.face + 1);
      for (const int place : merged_id_places(face.face)) put(records, ids[place]);
      put(records, periodic_zone);
      return ids;
    };
    std::vector<ListedPair> listed;
    listed.reserve(mesh_.periodic_pairs.size());
    for (const PeriodicPair& pair : mesh_.periodic_pairs) {
      listed.push_back(
          {pair.face, pair.partner, add(pair.face, pair.partner), add(pair.partner, pair.face)});
    }
    const auto matches = match_listed_pairs(mesh_, listed);
    for (std::size_t k = 0; k < listed.size(); ++k) {
      const PeriodicPair& pair = mesh_.periodic_pairs[k];
      const std::optional<MatchedPair>& read_back = matches[k];
      if (read_back && read_back->pair.orientation == pair.orientation) continue;
      refuse(mesh_,
             "a .nmsh file cannot say how {} lies on its periodic partner; keep the mesh in its "
             "present format",
             describe(mesh_, pair.face));
    }
    return records;
  }

  std::string labelled_zones() {
    std::vector<Label> labels = mesh_.labels;
    for (Label& label : labels) sort_unique(label.faces);
    // No condition can name a label whose faces are all periodic.
    std::set<ElementFace> periodic;
    for (const PeriodicPair& pair : mesh_.periodic_pairs)
      periodic.insert({pair.face, pair.partner});
    std::erase_if(labels, [&](const Label& label) {
      return std::ranges::all_of(label.faces,
                                 [&](ElementFace face) { return periodic.contains(face); });
    });

    const std::vector<int> numbers = number_labels(labels, file_.notes);
    std::string records;
    for (std::size_t index = 0; index < labels.size(); ++index) {
      for (const ElementFace& face : labels[index].faces) {
        put(records, id_of(face.element), face.face + 1, 0, numbers[index], 0, 0, 0, 0,
            labelled_zone);
      }
    }
    return records;
  }

  /// The element's own curve on that edge if the format has such, or else its middle point.
  CurvedEdge edge_for_file(std::int32_t element, int number, std::span<const Point> middles) const {
    CurvedEdge edge = numbered_edge(0, number);
    edge.midpoint = middles[part_between(edge.from, edge.to)];
    for (const CurvedEdge& own : records_of(mesh_.curved_edges, element)) {
      if (std::minmax(own.from, own.to) != std::minmax(edge.from, edge.to)) continue;
      if (own.kind == CurvedEdge::Kind::arc && number > 8) continue;
      edge.kind = own.kind;
      edge.midpoint = own.midpoint;
      edge.radius = own.from == edge.from ? own.radius : -own.radius;
    }
    return edge;
  }

  /// Appends the element's record, and returns it as a mesh of its own, as a reader will see it.
  Mesh add_curve(std::int32_t element, std::span<const Point> middles, std::string& records) const {
    Mesh written;
    const Corners& corners = written.corners.emplace_back(mesh_.corners[element]);
    std::string types;
    put(records, id_of(element));
    for (int number = 1; number <= 12; ++number) {
      const CurvedEdge edge = edge_for_file(element, number, middles);
      const bool is_arc = edge.kind == CurvedEdge::Kind::arc;
      const bool is_curved = is_bent(corners, edge, rounding_noise(corners));
      const Point values = !is_curved ? Point{} : is_arc ? Point{edge.radius, 0, 0} : edge.midpoint;
      put(records, values[0], values[1], values[2], 0.0, 0.0);
      put(types, !is_curved ? straight_edge : is_arc ? arc_edge : midside_edge);
      if (is_curved) written.curved_edges.push_back(edge);
    }
    records += types;
    return written;
  }

  std::string curves() {
    Sampler middles({-1, 0, 1});
    Sampler true_shape(equispaced_nodes(6));
    Sampler written_shape(equispaced_nodes(6));
    std::string records;
    std::int64_t changed = 0;
    std::pair<double, std::int32_t> worst{};
    for (std::int32_t element = 0; element < mesh_.element_count(); ++element) {
      if (classify(mesh_, element) != Shape::curved) continue;
      const Mesh written = add_curve(element, middles.sample(mesh_, element), records);
      const auto ours = true_shape.sample(mesh_, element);
      const auto theirs = written_shape.sample(written, 0);
      double gap = 0;
      for (std::size_t p = 0; p < ours.size(); ++p)
        gap = std::max(gap, distance(ours[p], theirs[p]));
      const Corners& corners = mesh_.corners[element];
      if (gap <= 16 * rounding_noise(corners) + 1e-9 * distance(corners[0], corners[7])) continue;
      ++changed;
      if (gap > worst.first) worst = {gap, element};
    }
    if (changed > 0) {
      file_.notes.push_back(
          fmt::format("a .nmsh file curves only edges, as parabolas or arcs; that changes the "
                      "shape of {}, by up to {:.3g} in {}",
                      counted(changed, "element"), worst.first, element_name(mesh_, worst.second)));
    }
    return records;
  }

  const Mesh& mesh_;
  Topology topology_;  ///< Making it refuses elements that do not fit together.
  std::vector<std::int64_t> element_ids_ = element_ids(mesh_);
  IdTable vertex_ids_;
  EncodedMesh file_;
};

}  // namespace

EncodedMesh encode_nmsh(const Mesh& mesh) {
  const StrictFloatMode mode;
  return NmshWriter(mesh).write();
}

}  // namespace lockstep
