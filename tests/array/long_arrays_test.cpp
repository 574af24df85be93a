// Lengths past 2^31.
#include <sys/mman.h>
#include <unistd.h>

#include <lockstep/array.hpp>

#include "array/expected.hpp"
#include "coop/sides.hpp"

namespace lockstep::test {
namespace {

constexpr std::size_t period = 1 << 20;
constexpr std::size_t copies = 2049;
constexpr std::size_t length = period * copies;

/// A long array at the cost of a short one: the same pages, mapped again and again. Only the last
/// copy has pages of its own.
class RepeatedArray {
 public:
  explicit RepeatedArray(const std::vector<float>& pattern) {
    const int file = memfd_create("pattern", 0);
    EXPECT_EQ(write(file, pattern.data(), pattern_bytes), pattern_bytes);
    data_ = static_cast<float*>(
        mmap(nullptr, copies * pattern_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    for (std::size_t copy = 0; copy < copies; ++copy) {
      const int sharing = copy + 1 < copies ? MAP_SHARED : MAP_PRIVATE;
      EXPECT_NE(mmap(data_ + copy * period, pattern_bytes, PROT_READ | PROT_WRITE,
                     sharing | MAP_FIXED | MAP_POPULATE, file, 0),
                MAP_FAILED);
    }
    close(file);
  }
  ~RepeatedArray() { munmap(data_, copies * pattern_bytes); }
  RepeatedArray(const RepeatedArray&) = delete;
  RepeatedArray& operator=(const RepeatedArray&) = delete;

  std::span<float> span() const { return {data_, length}; }

 private:
  static constexpr ssize_t pattern_bytes = period * sizeof(float);
  float* data_;
};

TEST(LongArrays, TheCpuReachesEveryValue) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "too slow under AddressSanitizer";
#endif
  std::vector<float> pattern(period);
  pattern[5] = 1;
  const RepeatedArray in(pattern);
  in.span().back() = 1000;
  EXPECT_EQ(array::sum(on_host, in.span()), copies + 1000.0F);
  EXPECT_EQ(array::max(on_host, in.span()), 1000);
  // One thread, because the copies of the output are one another's aliases.
  const RepeatedArray out(pattern);
  array::inclusive_scan(OnHost{.cpu_threads = 1}, in.span(), out.span());
  EXPECT_EQ(out.span().back(), copies + 1000.0F);
}

#if LOCKSTEP_HAS_CUDA
TEST(LongArrays, TheGpuReachesEveryValue) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  float* data = nullptr;
  if (cudaMalloc(reinterpret_cast<void**>(&data), length * sizeof(float)) != cudaSuccess) {
    cudaGetLastError();
    GTEST_SKIP() << "the GPU has too little memory";
  }
  const std::shared_ptr<void> owner(data, cudaFree);
  const std::span all(data, length);
  const auto fill = [&](const std::vector<float>& pattern) {
    Buffer source(Side::device, pattern);
    for (std::size_t first = 0; first < length; first += period) {
      check_cuda(cudaMemcpy(data + first, source.data(), period * sizeof(float), cudaMemcpyDefault),
                 "filling");
    }
  };

  const std::vector<float> values = random_values<float>(period);
  fill(values);
  EXPECT_TRUE(same_bits(array::sum(on_device, all), mpfr_sum<float>(values, copies)));

  std::vector<float> single_one(period);
  single_one[5] = 1;
  fill(single_one);
  array::inclusive_scan(on_device, all, all);
  EXPECT_EQ(array::max(on_device, all), float{copies});
  EXPECT_EQ(array::sum(on_device, all.last(period)), (period * copies - 5) * 1.0F);
}
#endif

}  // namespace
}  // namespace lockstep::test
