#include <gmock/gmock.h>
#include <unistd.h>

#include <map>

#include "regait/formats/files.hpp"
#include "regait/tasks/gait.hpp"
#include "regait/tasks/learn_biped.hpp"
#include "support/expect.hpp"
#include "support/ranks.hpp"

namespace regait {
namespace {

namespace fs = std::filesystem;

struct Setting {
  fs::path folder;
  int threads = 2;
  ProgressCallback on_progress = {};
  Ranks* ranks = nullptr;
};

struct LongTask {
  std::string name;
  int stop_at;    ///< in its progress's own unit
  bool skips_on;  ///< its progress goes on from there, where a search in physics races through it
  std::function<bool(const Setting&)> is_interrupted;
};

void PrintTo(const LongTask& task, std::ostream* stream) { *stream << task.name; }

template <class Options, class Task>
auto running(Task task, const Options& given) {
  return [=](const Setting& setting) {
    Options options = given;
    options.output.folder = setting.folder;
    options.threads = setting.threads;
    options.on_progress = setting.on_progress;
    options.ranks = setting.ranks;
    return task(options).interrupted;
  };
}

std::vector<LongTask> long_tasks() {
  const RobotChoice in_physics{"servobot", {}, Model::kPhysics};
  return {{"annealing", 50, true,
           running(evolve_gait,
                   GaitOptions{.robot = {"servobot", {"2:throw=40%"}}, .generations = 150})},
          {"paper", 90, true,
           running(evolve_gait,
                   GaitOptions{
                       .robot = {"servobot"}, .method = GaitMethod::kPaper, .generations = 150})},
          {"physics", 120, false,
           running(evolve_gait, GaitOptions{.robot = in_physics, .rollouts = 250})},
          {"runs", 2, true, running(learn_biped, LearnOptions{.trials = 4, .runs = 5})}};
}

class LongRuns : public ::testing::TestWithParam<LongTask> {
 protected:
  void TearDown() override { fs::remove_all(root_); }

  /// Without the page, which says where it is and how long the run took.
  [[nodiscard]] std::map<std::string, std::string> files_in(const char* folder) const {
    std::map<std::string, std::string> files;
    for (const fs::path& file : fs::recursive_directory_iterator(root_ / folder)) {
      if (fs::is_regular_file(file) && file.extension() != ".html")
        files[file.filename()] = read_text_file(file, SIZE_MAX);
    }
    return files;
  }

  [[nodiscard]] bool stop_in(const char* folder) const {
    return GetParam().is_interrupted(
        {root_ / folder, 1, [](const Progress& now) { return now.done < GetParam().stop_at; }});
  }

  fs::path root_ = fs::temp_directory_path() / ("regait-long-" + std::to_string(getpid()));
};

TEST_P(LongRuns, give_the_same_files_unbroken_resumed_and_on_three_ranks) {
  const LongTask& task = GetParam();
  ASSERT_FALSE(task.is_interrupted({root_ / "whole"}));

  ASSERT_TRUE(stop_in("resumed"));
  int first_done = 0;
  task.is_interrupted({root_ / "resumed", 1, [&](const Progress& now) {
                         if (first_done == 0) first_done = now.done;
                         return true;
                       }});
  EXPECT_EQ(first_done >= task.stop_at, task.skips_on);
  EXPECT_EQ(files_in("resumed"), files_in("whole"));

  testing::on_ranks(3,
                    [&](Ranks& ranks) { task.is_interrupted({root_ / "ranks", 1, {}, &ranks}); });
  EXPECT_EQ(files_in("ranks"), files_in("whole"));
}

INSTANTIATE_TEST_SUITE_P(Each, LongRuns, ::testing::ValuesIn(long_tasks()));

class StoppedSearch : public LongRuns {};

TEST_P(StoppedSearch, is_not_resumed_over_a_result_that_has_been_changed) {
  ASSERT_TRUE(stop_in("stopped"));
  write_file(root_ / "stopped/gait.json", "someone's own", true);
  EXPECT_THAT([&] { GetParam().is_interrupted({root_ / "stopped"}); },
              testing::refuses_with("already exists"));
}

INSTANTIATE_TEST_SUITE_P(One, StoppedSearch, ::testing::Values(long_tasks().front()));

}  // namespace
}  // namespace regait
