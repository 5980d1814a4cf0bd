#include <CLI/CLI.hpp>
#include <algorithm>
#include <cdp/memory.hpp>
#include <cstdio>
#include <iostream>
#include <nlohmann/json.hpp>

#include "common/cases.hpp"
#include "support/output/output_file.hpp"
#include "support/program/sample.hpp"
#include "support/text/bad_input.hpp"

namespace {

struct result {
  std::string case_name;
  std::string variant;
  bench::measurement measured;
};

std::vector<bench::bench_case> cases_matching(const std::string& filter) {
  std::vector<bench::bench_case> chosen;
  std::string names;
  for (const auto& family :
       {bench::loop_cases(), bench::heavy_cases(), bench::reduce_cases(), bench::row_cases(),
        bench::scan_cases(), bench::stage_cases(), bench::bfs_cases(), bench::gallery_cases(),
        bench::pipeline_cases(), bench::program_cases(), bench::counting_cases(),
        bench::block_cases(), bench::job_cases(), bench::tree_cases(), bench::cost_cases(),
        bench::sweep_cases(), bench::pinning_cases(), bench::read_cases()}) {
    for (const bench::bench_case& each : family) {
      if (each.name.find(filter) != std::string::npos) chosen.push_back(each);
      names += " " + each.name;
    }
  }
  if (chosen.empty()) {
    throw support::bad_input("no case matches '" + filter + "'. The cases are:" + names);
  }
  // The weak cases come from several families, and are listed together.
  std::stable_partition(chosen.begin(), chosen.end(), [](const bench::bench_case& each) {
    return each.name.rfind("weak/", 0) != 0;
  });
  return chosen;
}

bench::prepared_case prepare(const bench::bench_case& chosen, cudaStream_t stream) {
  bench::prepared_case prepared = chosen.prepare(stream);
  if (prepared.traceable) prepared.variants.push_back(bench::traced_variant(prepared));
  return prepared;
}

/// One list for each case, with cdpkit's variant first.
std::vector<std::vector<result>> run_cases(const std::vector<bench::bench_case>& cases) {
  cudaStream_t stream = nullptr;
  cdp::check(cudaStreamCreate(&stream));
  std::vector<std::vector<result>> results(cases.size());
  std::vector<bench::prepared_case> prepared;
  for (const bool last : {false, true}) {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (!last) prepared.push_back(prepare(cases[i], stream));
      bool is_needed_later = false;
      for (const bench::variant& way : prepared[i].variants) {
        is_needed_later = is_needed_later || way.grows_launch_pool;
        if (way.grows_launch_pool != last) continue;
        std::cerr << "measuring " << cases[i].name << ' ' << way.name << '\n';
        results[i].push_back({cases[i].name, way.name, bench::measure(prepared[i], way, stream)});
      }
      if (!is_needed_later) prepared[i] = {};
    }
  }
  prepared.clear();
  cdp::check(cudaStreamDestroy(stream));
  return results;
}

void print_table(const std::vector<std::vector<result>>& results) {
  std::printf("%-20s %-12s %10s %10s  %s\n", "case", "variant", "ms", "/ cdpkit", "best setting");
  for (const std::vector<result>& rows : results) {
    for (const auto& [case_name, variant, measured] : rows) {
      std::printf("%-20s %-12s %10.3f %9.2fx  %s%s", case_name.c_str(), variant.c_str(),
                  measured.ms, measured.ms / rows.front().measured.ms, measured.setting.c_str(),
                  measured.verified ? "" : " WRONG");
      const auto [tasks, bytes] = measured.counts;
      if (tasks != 0) {
        std::printf("%.0f tasks/ns, ", static_cast<double>(tasks) / measured.ms / 1e6);
      }
      if (bytes != 0) std::printf("%.0f MiB of workspace", static_cast<double>(bytes) / (1 << 20));
      std::printf("\n");
    }
  }
}

void write_json(const std::string& path, const std::vector<std::vector<result>>& results) {
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const std::vector<result>& rows : results) {
    for (const auto& [case_name, variant, measured] : rows) {
      list.push_back({{"case", case_name},
                      {"variant", variant},
                      {"ms", measured.ms},
                      {"verified", measured.verified},
                      {"setting", measured.setting}});
      const auto [tasks, bytes] = measured.counts;
      if (tasks != 0) list.back()["tree_tasks"] = tasks;
      if (bytes != 0) list.back()["workspace_bytes"] = bytes;
    }
  }
  const nlohmann::ordered_json whole{
      {"gpu", cdp::device_name()}, {"commit", CDP_COMMIT}, {"results", list}};
  support::write_file(path, whole.dump(1) + '\n');
}

int run(int argc, char** argv) {
  CLI::App app("Measures cdpkit beside other ways to do the same work.", "cdp-bench");
  std::string filter;
  std::string json_path;
  app.add_option("--filter", filter, "Run only the cases whose names contain this");
  app.add_option("--json", json_path, "Also write the results to this file")->type_name("FILE");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? support::exit_verified : support::exit_bad_input;
  }

  const std::vector<bench::bench_case> cases = cases_matching(filter);
  if (!json_path.empty()) support::check_output_path(json_path);
  if (const auto reason = cdp::why_no_gpu()) {
    std::cerr << "cdp-bench: " << *reason << '\n';
    return support::exit_no_gpu;
  }
  const std::vector<std::vector<result>> results = run_cases(cases);
  std::cout << cdp::device_name() << '\n';
  print_table(results);
  if (!json_path.empty()) write_json(json_path, results);
  for (const std::vector<result>& rows : results) {
    for (const result& row : rows) {
      if (!row.measured.verified) return support::exit_wrong;
    }
  }
  return support::exit_verified;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "cdp-bench: " << error.what() << '\n';
    return dynamic_cast<const support::bad_input*>(&error) != nullptr ? support::exit_bad_input
                                                                      : support::exit_wrong;
  }
}
