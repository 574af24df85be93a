// The engine that launches kernels.
#pragma once

#include "array/axes/gpu/copy_kernels.hpp"
#include "array/axes/gpu/normalize_kernel.hpp"
#include "array/axes/gpu/reduce_plan.hpp"
#include "array/axes/gpu/scan_kernels.hpp"
#include "array/axes/gpu/scatter_kernels.hpp"

namespace lockstep::array::backend {

/// `Gpu` is a StreamGpu, or the tests' stand-in for one on the host executor.
template <class Gpu>
class KernelEngine final : public Engine {
 public:
  explicit KernelEngine(Gpu gpu) : gpu_(std::move(gpu)) {}

  void check_reachable(const void* data, const char* name) override {
    gpu_.check_reachable(data, name);
  }
  void* scratch(std::size_t bytes) override { return gpu_.scratch(bytes); }
  void fetch(void* to_host, const void* from, std::size_t bytes) override {
    gpu_.fetch(to_host, from, bytes);
  }

  void convert(Input in, Output out) override { for_each(in.size, ConvertKernel{}, in, out); }

  void transpose(Input in, const Axis& axis, Output out) override {
    using Kernel = TransposeKernel;
    launch(gpu_.where,
           {Kernel::blocks(axis), Kernel::max_threads, sizeof(Kernel::Square), gpu_.stream},
           Kernel{}, in, axis, out);
  }

  Fault reduce(const ReduceJob& job) override {
    if (job.lines.offsets == nullptr) {
      reduce_unless(nullptr, job);
      return {};
    }
    FaultWord* const fault = filled<FaultWord>(1, 0xff);
    for_each(job.lines.count + 1, CheckOffsetsKernel{}, job.lines, fault);
    reduce_unless(fault, job);
    return fault_in(fault);
  }

  void scan(const ScanJob& job) override {
    if (!is_float(job.in.type)) return launch_scan<std::uint64_t>(gpu_, job);
    job.in.type == Type::float64 ? launch_scan<double>(gpu_, job) : launch_scan<float>(gpu_, job);
  }

  void normalize(const NormalizeJob& job) override {
    const bool doubles = job.in.type == Type::float64;
    if (job.function == Normalization::rms_norm) {
      doubles ? normalize_by<RmsNorm<double>>(job) : normalize_by<RmsNorm<float>>(job);
    } else {
      doubles ? normalize_by<Softmax<double>>(job) : normalize_by<Softmax<float>>(job);
    }
  }

  Fault scatter_add(const ScatterJob& job) override {
    FaultWord* const fault = filled<FaultWord>(1, 0xff);
    if (job.out.type == Type::float64 && accumulators_pay<double>(job)) {
      scatter_atomically<double>(job, fault);
    } else if (job.out.type != Type::float64 && accumulators_pay<float>(job)) {
      scatter_atomically<float>(job, fault);
    } else {
      scatter_sorted(job, fault);
    }
    return fault_in(fault);
  }

 private:
  static constexpr int threads = team_block_threads;

  template <class T>
  T* room(std::int64_t count) {
    return static_cast<T*>(gpu_.scratch(count * sizeof(T)));
  }

  template <class T>
  T* filled(std::int64_t count, unsigned char byte) {
    return static_cast<T*>(gpu_.filled_scratch(count * sizeof(T), byte));
  }

  /// With at least `count` threads.
  template <class Kernel, class... Args>
  void for_each(std::int64_t count, const Kernel& kernel, const Args&... args) {
    launch(gpu_.where, {pieces_of(count, threads), threads, 0, gpu_.stream}, kernel, args...);
  }

  Fault fault_in(const FaultWord* fault) {
    FaultWord word = no_fault;
    gpu_.fetch(&word, fault, sizeof word);
    return word == no_fault ? Fault{} : Fault{word};
  }

  void reduce_unless(const FaultWord* fault, const ReduceJob& job) {
    const Lines& lines = job.lines;
    if (lines.count == 0) return;
    const ReducePlan plan = plan_reduction(lines, gpu_.multiprocessors());
    with_reducer(job, [&]<class Reducer>(const Reducer& reducer) {
      ReducePass pass{.teams = {}, .chunk_bits = plan.chunk_bits, .fault = fault};
      const auto run = [&](const Teams& teams, bool of_chunks, std::int64_t units) {
        pass.teams = teams;
        pass.of_chunks = of_chunks;
        const LaunchConfig config{pieces_of(units * tiles_of(lines, teams), teams.in_block()),
                                  threads, Teams::shared_bytes, gpu_.stream};
        if (lines.inner == 1) {
          launch(gpu_.where, config, ReduceKernel<Reducer, 1>{reducer, pass});
        } else {
          launch(gpu_.where, config, ReduceKernel<Reducer, thread_columns>{reducer, pass});
        }
      };
      if (plan.for_chunks) {
        const std::int64_t chunks = lines.rows >> plan.chunk_bits;
        pass.partials = room<typename Reducer::State>(chunks * lines.inner);
        run(*plan.for_chunks, true, chunks);
      }
      run(plan.for_lines, false, lines.count);
    });
  }

  template <class Rule>
  void normalize_by(const NormalizeJob& job) {
    using Kernel = NormalizeKernel<Rule>;
    const std::int64_t threads_wanted = pieces_of(job.length, Kernel::held);
    Kernel kernel{job, {0, ceil_log2(Min{}(threads_wanted, std::int64_t{threads}))}};
    kernel.aligned = job.length * size_of(job.in.type) % 16 == 0 && is_aligned(job.in.data, 16) &&
                     is_aligned(job.out.data, 16) && is_aligned(job.weight, 16);
    LaunchConfig config{pieces_of(job.rows, kernel.team.in_block()), threads, Teams::shared_bytes,
                        gpu_.stream};
    if (const std::int64_t parts = pieces_of(threads_wanted, threads); parts > 1) {
      const std::int64_t resident = resident_blocks(gpu_.where, config, kernel);
      kernel.rounds = static_cast<int>(pieces_of(parts, resident));
      kernel.parts = static_cast<int>(pieces_of(parts, kernel.rounds));
      if (kernel.parts > 1) {
        kernel.posts = filled<typename Kernel::Post>(job.rows * kernel.parts, 0xff);
        config.blocks = Min{}(resident / kernel.parts, job.rows) * kernel.parts;
        config.resident = true;
      }
    }
    launch(gpu_.where, config, kernel);
  }

  /// They must not take much more memory than the terms, whose rows are too short to read well in
  /// another order.
  template <Real W>
  static bool accumulators_pay(const ScatterJob& job) {
    return is_float(job.out.type) && job.width < 8 && job.index.size < Accumulator<W>::most_terms &&
           job.out.size < ScatterKernel<W>::unclaimed &&
           job.out.size * Accumulator<W>::words <= 2 * job.values.size;
  }

  template <Real W>
  void scatter_atomically(const ScatterJob& job, FaultWord* fault) {
    using Kernel = ScatterKernel<W>;
    auto* const words = filled<std::int64_t>(job.out.size * Accumulator<W>::words, 0);
    const std::int64_t blocks = Min{}(pieces_of(job.values.size, 4 * Kernel::in_flight * threads),
                                      std::int64_t{6} * gpu_.multiprocessors());
    launch(gpu_.where, {blocks, threads, sizeof(typename Kernel::Shared), gpu_.stream},
           Kernel{job, words, fault});
    for_each(job.out.size, RoundScatteredKernel<W>{}, job.out, words, fault);
  }

  void scatter_sorted(const ScatterJob& job, FaultWord* fault) {
    const std::int64_t rows = job.index.size;
    auto* const offsets = filled<std::int64_t>(job.bins + 1, 0);
    auto* const ranks = room<std::int64_t>(rows);
    auto* const order = room<std::int64_t>(rows);
    for_each(rows, RankKernel{}, job, offsets, ranks, fault);
    const Output counts{offsets, job.bins + 1, Type::int64};
    scan({counts, counts, counts.size});
    for_each(rows, PlaceKernel{}, job, offsets, ranks, order);
    reduce_unless(fault, {Reduction::sum,
                          job.values,
                          {job.bins, rows, job.width, 0, offsets, order},
                          job.out,
                          true});
  }

  Gpu gpu_;
};

}  // namespace lockstep::array::backend
