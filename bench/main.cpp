// lockstep-bench [NAME...] [--json] [--list]
#include <algorithm>
#include <cstdio>
#include <exception>
#include <fstream>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <lockstep/coop/device.hpp>
#include <lockstep/error.hpp>

#include "array.hpp"
#include "collectives.hpp"
#include "element_benchmarks.hpp"
#include "operator_benchmarks.hpp"
#include "solver_benchmarks.hpp"

namespace lockstep::bench {
namespace {

using Json = nlohmann::ordered_json;

std::vector<Benchmark> all_benchmarks() {
  std::vector<Benchmark> all;
  for (const auto& group : {operator_benchmarks(), element_benchmarks(), solver_benchmarks(),
                            collective_benchmarks(), array_benchmarks()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

/// A name that ends in '*' stands for all that begin with the rest.
std::vector<Benchmark> choose(const std::vector<std::string>& names) {
  std::vector<Benchmark> all = all_benchmarks();
  if (names.empty()) return all;
  std::vector<Benchmark> chosen;
  for (const std::string& name : names) {
    const std::size_t before = chosen.size();
    std::ranges::copy_if(all, std::back_inserter(chosen), [&](const Benchmark& benchmark) {
      return name.ends_with('*') ? benchmark.name.starts_with(name.substr(0, name.size() - 1))
                                 : benchmark.name == name;
    });
    if (chosen.size() == before) {
      throw InputError(fmt::format("no benchmark '{}': see --list", name));
    }
  }
  return chosen;
}

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown CPU";
}

std::string device_name() {
#if LOCKSTEP_HAS_CUDA
  if (device_available()) {
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, 0), "asking for the GPU's name");
    return properties.name;
  }
#endif
  return processor_name();
}

Json to_json(const Result& result) {
  Json json{{"value", result.value},
            {"unit", result.unit},
            {"baseline", nullptr},
            {"baseline_value", nullptr},
            {"ratio", nullptr}};
  if (!result.baseline.empty()) json["baseline"] = result.baseline;
  if (const auto peer = result.baseline_value) {
    json["baseline_value"] = *peer;
    json["ratio"] = result.lower_is_better ? *peer / result.value : result.value / *peer;
  }
  return json;
}

void print_row(std::FILE* stream, const std::string& name, const Json& result) {
  fmt::print(stream, "{:<28}{:>10.4g} {:<10}", name, result["value"].get<double>(),
             result["unit"].get<std::string>());
  if (!result["ratio"].is_null()) {
    fmt::print(stream, "{:>6.2f}x of {:.4g}: ", result["ratio"].get<double>(),
               result["baseline_value"].get<double>());
  }
  fmt::print(stream, "{}\n",
             result["baseline"].is_null() ? "" : result["baseline"].get<std::string>());
  std::fflush(stream);
}

void run(const std::vector<Benchmark>& benchmarks, bool as_json) {
  Json report{{"device", device_name()},
              {"cpu", processor_name()},
              {"results", Json::object()},
              {"skipped", Json::array()}};
  std::FILE* table = as_json ? stderr : stdout;
  fmt::print(table, "{}\n", device_name());
  for (const Benchmark& benchmark : benchmarks) {
    if (benchmark.needs_gpu && !device_available()) {
      fmt::print(table, "{:<28}skipped: no GPU\n", benchmark.name);
      report["skipped"].push_back(benchmark.name);
      continue;
    }
    print_row(table, benchmark.name, report["results"][benchmark.name] = to_json(benchmark.run()));
  }
  if (as_json) fmt::print("{}\n", report.dump(2));
}

int parse_and_run(int argc, char** argv) {
  CLI::App app("Times Lockstep beside its peers.", "lockstep-bench");
  std::vector<std::string> names;
  bool as_json = false;
  bool list = false;
  app.add_option("NAME", names,
                 "Benchmarks to run, such as cg.jacobi or 'operator.*' (default: all)");
  app.add_flag("--json", as_json, "Print one JSON object on standard output");
  app.add_flag("--list", list, "Print the names, and run nothing");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  const std::vector<Benchmark> chosen = choose(names);
  if (list) {
    for (const Benchmark& benchmark : chosen) fmt::print("{}\n", benchmark.name);
  } else {
    run(chosen, as_json);
  }
  return 0;
}

}  // namespace
}  // namespace lockstep::bench

int main(int argc, char** argv) {
  try {
    return lockstep::bench::parse_and_run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "lockstep-bench: %s\n", error.what());
    return dynamic_cast<const lockstep::InputError*>(&error) != nullptr ? 2 : 1;
  }
}
