#include "group/blackhole/program.hpp"

#include <algorithm>

#include <lockstep/coop/errors.hpp>
#include <lockstep/group/refusals.hpp>

#include "group/text.hpp"

namespace lockstep::group::detail {
namespace {

namespace memory = tensix::memory;

// A core has five RISC-V processors, each with a bit that holds it in reset. Kernels run on the
// first, which starts at address 0 when it is let go.
constexpr std::uint32_t soft_reset = 0xffb121b0;
constexpr std::uint32_t hold_all = 0x47800;
constexpr std::uint32_t hold_all_but_first = 0x47000;

}  // namespace

Program::Program(Blackhole& chip, const Config& config, Bytes image,
                 const std::vector<std::vector<std::byte>>& kernel_and_arguments)
    : chip_(chip), image_(image) {
  if (kernel_and_arguments.size() > std::size(job_.arguments)) {
    throw InputError(text("on Blackhole, a kernel has at most ", tensix::max_arguments,
                          " arguments, not ", kernel_and_arguments.size() - 1));
  }
  tensix::Argument* argument = job_.arguments;
  for (const std::vector<std::byte>& bytes : kernel_and_arguments) {
    constexpr std::size_t alignment = 64;
    *argument++ = {static_cast<std::uint16_t>(arguments_.size()),
                   static_cast<std::uint16_t>(bytes.size())};
    arguments_.insert(arguments_.end(), bytes.begin(), bytes.end());
    arguments_.resize((arguments_.size() + alignment - 1) / alignment * alignment);
  }
  if (arguments_.size() > memory::argument_bytes) {
    throw InputError(text("on Blackhole, a kernel and its arguments have at most ",
                          memory::argument_bytes, " bytes, not ", arguments_.size()));
  }

  job_.wait_limit_cycles =
      static_cast<std::uint64_t>(config.wait_limit_seconds * chip.link().cycles_per_second());
  job_.banks = chip.grid().hardware().banks;
  job_.shape = config.shape;
  job_.stages = config.stages;
  job_.stage_bytes = config.stage_bytes;
  job_.shared_bytes = static_cast<std::uint32_t>(config.shared_bytes);
  for (const Operand& operand : config.operands) job_.layouts[job_.operands++] = operand.layout;
}

void Program::load(const std::deque<Place>& places) {
  Link& link = chip_.link();
  for (const Place& place : places) {
    stop(place);
    for (const Coordinate core : place.cores()) {
      link.write_at(chip_.node_of(core), 0, image_);
      link.write_at(chip_.node_of(core), memory::arguments, arguments_);
    }
  }
  const Coordinate keeper = places.front().cores().front();
  job_.lock_node = node_of(keeper);
  for (const std::uint32_t ticket : {memory::next_ticket, memory::served_ticket}) {
    link.store(chip_.node_of(keeper), ticket, std::uint32_t{0});
  }
}

void Program::start(const Place& place, int group) {
  tensix::Job job = job_;
  job.group = group;
  for (job.rank = 0; job.rank < job.shape.members(); ++job.rank) {
    const Coordinate core = place.cores()[job.rank];
    job.node = node_of(core);
    for (int operand = 0; operand < job.operands; ++operand) {
      job.duties[operand] = duty_of(place, job.rank, operand);
    }
    const Coordinate node = chip_.node_of(core);
    chip_.link().store(node, memory::job, job);
    chip_.link().store(node, memory::report, tensix::Report{});
    chip_.link().store(node, soft_reset, hold_all_but_first);
  }
}

void Program::stop(const Place& place) {
  for (const Coordinate core : place.cores()) {
    chip_.link().store(chip_.node_of(core), soft_reset, hold_all);
  }
}

tensix::Report Program::report_of(Coordinate core) {
  using tensix::State;
  // The state is read first, as it is written last.
  const auto state = chip_.link().load<State>(chip_.node_of(core), memory::report);
  auto report = chip_.link().load<tensix::Report>(chip_.node_of(core), memory::report);
  report.state = state;
  if (state == State::misused) {
    const std::string site =
        report.line > 0 ? text(" at ", string_at(report.file), ":", report.line) : "";
    throw MisuseError(Misuse::bad_argument,
                      text("core ", to_string(core), site, ": in ", string_at(report.call), ", ",
                           string_at(report.requirement), ", not ", report.actual));
  }
  if (state == State::incongruent) {
    throw Refused(IncongruentTransfer{static_cast<std::uint64_t>(report.actual), report.target,
                                      blackhole_limits.read_alignment});
  }
  if (state == State::mismatched && report.target < std::size(job_.arguments)) {
    throw InputError(text(report.target == 0 ? "the kernel" : text("argument ", report.target),
                          " has ", job_.arguments[report.target].bytes, " bytes on the host but ",
                          report.actual,
                          " on a core, where a pointer, a long and a size_t have 4"));
  }
  if (state == State::stalled) {
    throw DeviceError(text("the chip's network did not answer core ", to_string(core)));
  }
  return report;
}

std::uint32_t Program::node_of(Coordinate core) const {
  const Coordinate node = chip_.node_of(core);
  return tensix::node_at(node.x, node.y);
}

tensix::Duty Program::duty_of(const Place& place, int rank, int operand) const {
  const Binding* const binding = place.seat(0, rank).bindings[operand];
  const Role role = role_of(binding, place.cores()[rank], rank == job_.shape.receivers());
  if (binding == nullptr) return {role, 0, 0, 0};
  return {role, static_cast<std::uint32_t>(binding->destinations), node_of(binding->leader),
          node_of(binding->box.last) | node_of(binding->box.first) << 12};
}

std::string Program::string_at(std::uint32_t address) const {
  const Bytes rest = image_.subspan(std::min<std::size_t>(address, image_.size()));
  const auto* const first = reinterpret_cast<const char*>(rest.data());
  return {first, std::find(first, first + rest.size(), '\0')};
}

}  // namespace lockstep::group::detail
