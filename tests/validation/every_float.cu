// Tries exp, log and tanh on every f32: their errors against the C library's f64 functions, and
// their bits against those of the first release and, where there is one, of the GPU.
#include <algorithm>
#include <atomic>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <mutex>
#include <thread>
#include <vector>

#include <lockstep/coop.hpp>

namespace {

using lockstep::detail::from_bits;
using lockstep::detail::to_bits;

enum class Function { exp, log, tanh };

LOCKSTEP_DEVICE float ours(Function function, float x) {
  if (function == Function::exp) return lockstep::exp(x);
  return function == Function::log ? lockstep::log(x) : lockstep::tanh(x);
}

/// The digest is the sum of these, so that any order gives it.
LOCKSTEP_DEVICE std::uint64_t hash(std::uint32_t input, float result) {
  std::uint64_t bits = (std::uint64_t{input} << 32 | to_bits(result)) * 0x9e3779b97f4a7c15;
  bits ^= bits >> 29;
  return bits * bits + bits;
}

double error_in_ulps(Function function, double x, float found) {
  const double exact = function == Function::exp   ? std::exp(x)
                       : function == Function::log ? std::log(x)
                                                   : std::tanh(x);
  const float nearest = lockstep::detail::canonical(static_cast<float>(exact));
  if (!std::isfinite(nearest) || exact == 0)
    return to_bits(found) == to_bits(nearest) ? 0 : INFINITY;
  if (!std::isfinite(found)) return INFINITY;
  const double binade = from_bits<double>(to_bits(exact) & 0x7ff0000000000000);
  return std::abs(found - exact) / (std::max(binade, 0x1p-126) * 0x1p-23);
}

struct Outcome {
  std::uint64_t digest = 0;
  double error = 0;
};

Outcome on_cpu(Function function) {
  constexpr std::uint64_t piece = 1 << 22;
  Outcome all;
  std::mutex merging;
  std::atomic<std::uint64_t> next = 0;
  const auto work = [&] {
    Outcome own;
    for (auto first = next.fetch_add(piece); first <= UINT32_MAX; first = next.fetch_add(piece)) {
      for (auto input = first; input < first + piece; ++input) {
        const float x = from_bits<float>(input);
        const float result = ours(function, x);
        own.digest += hash(input, result);
        own.error = std::max(own.error, error_in_ulps(function, x, result));
      }
    }
    const std::scoped_lock lock(merging);
    all = {all.digest + own.digest, std::max(all.error, own.error)};
  };
  std::vector<std::thread> threads(std::max(1U, std::thread::hardware_concurrency()));
  for (std::thread& thread : threads) thread = std::thread(work);
  for (std::thread& thread : threads) thread.join();
  return all;
}

#ifdef __CUDACC__
struct Digest {
  LOCKSTEP_DEVICE void operator()(Function function, std::uint64_t* digest) const {
    namespace grid = lockstep::grid;
    std::uint64_t own = 0;
    for (auto input = grid::thread_id(); input <= UINT32_MAX; input += grid::thread_count()) {
      own += hash(input, ours(function, from_bits<float>(input)));
    }
    lockstep::atomic_add(digest, own);
  }
};
#endif

/// True without a GPU.
bool gpu_agrees([[maybe_unused]] Function function, [[maybe_unused]] std::uint64_t expected) {
#ifdef __CUDACC__
  std::uint64_t* digest = nullptr;
  if (cudaMalloc(&digest, sizeof *digest) == cudaSuccess) {
    std::uint64_t found = 0;
    cudaMemset(digest, 0, sizeof found);
    lockstep::launch(lockstep::on_device, {.blocks = 1024, .threads = 256}, Digest{}, function,
                     digest);
    lockstep::check_cuda(cudaMemcpy(&found, digest, sizeof found, cudaMemcpyDeviceToHost),
                         "the digest");
    cudaFree(digest);
    std::printf(", on the GPU %016" PRIx64 "\n", found);
    return found == expected;
  }
#endif
  std::puts(", no GPU");
  return true;
}

}  // namespace

int main() try {
  struct Case {
    const char* name;
    Function function;
    std::uint64_t digest;
  };
  bool right = true;
  for (const Case& each : {Case{"exp", Function::exp, 0x6719db9608131f54},
                           Case{"log", Function::log, 0x1351471079e33a50},
                           Case{"tanh", Function::tanh, 0x5db6e5a3f598db24}}) {
    const Outcome found = on_cpu(each.function);
    std::printf("%-5s at most %.3f ulp, digest %016" PRIx64, each.name, found.error, found.digest);
    right &=
        gpu_agrees(each.function, each.digest) && found.error < 1 && found.digest == each.digest;
  }
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
