#include "regait/search/annealing.hpp"

#include <algorithm>
#include <utility>

#include "gait/packing.hpp"
#include "regait/core/parallel.hpp"
#include "search/templates.hpp"
#include "search/tidy.hpp"
#include "search/walkers.hpp"

namespace regait {

REGAIT_PACKS(Walker, cycle, score_m)

namespace {

constexpr int kTeamSize = 128;
constexpr int kFirstTeams = 16;
constexpr int kLastTeams = 2;
constexpr std::size_t kPolishedGaits = 8;
constexpr int kPolishRounds = 32;
constexpr int kTemplateRounds = 8;
constexpr int kRoundsBetweenSelections = 20;

/// Loops are kept short for this share of the search. Its shape is settled
/// among short loops, and long ones only polish it.
constexpr double kShortLoopShare = 0.7;

/// `cycle` in the search's own cells, as far as a trial plays it.
ActivationCycle in_cells(const ActivationCycle& cycle, const SearchSpace& space) {
  const auto cells = [&](const std::vector<Step>& steps) {
    std::vector<Step> result;
    int ticks_left = kTrialTicks;
    for (const Step& step : steps) {
      for (int held = step.ticks; held > 0 && ticks_left > 0; held -= result.back().ticks) {
        result.push_back({static_cast<Activation>(step.activation & space.usable_bits),
                          static_cast<std::uint16_t>(std::min<int>(held, space.ticks_a_cell))});
        ticks_left -= result.back().ticks;
      }
    }
    if (result.empty() && &steps == &cycle.loop) result.push_back(space.cell(0));
    return result;
  };
  return {cells(cycle.start), cells(cycle.loop)};
}

class Annealing {
 public:
  Annealing(const Robot& robot, const Objective& objective, const AnnealingOptions& options)
      : objective_(objective),
        options_(options),
        space_(robot),
        longest_loop_cells_(space_.max_loop_cells),
        budget_(std::int64_t{kGaitsAGeneration} * options.generations),
        workers_(options.threads) {}

  SearchResult run() {
    auto state = std::tie(first_teams_, streams_, evaluations_, walkers_, best_, best_known_);
    if (options_.bookmark.state.empty()) {
      seed_population();
    } else {
      unpack(options_.bookmark.state, state);
    }
    while (evaluations_ < budget_) {
      const bool go_on = keep_going(options_.on_progress, progress());
      options_.bookmark.offer([&] { return packed(state); });
      if (!go_on) break;
      anneal();
    }
    SearchResult result{.cycle = best_.cycle,
                        .score_m = best_.score_m,
                        .evaluations = evaluations_,
                        .generations = progress().done,
                        .interrupted = evaluations_ < budget_};
    if (best_known_.score_m >= result.score_m) {
      result.cycle = best_known_.cycle;
      result.score_m = best_known_.score_m;
    }
    tidy(space_, objective_, result);
    // A leg that bears no weight may still have a working hip; keep it off the floor.
    for (std::vector<Step>* steps : {&result.cycle.start, &result.cycle.loop}) {
      for (Step& step : *steps) step.activation |= space_.idle_bits & kAllUpBits;
    }
    return result;
  }

 private:
  [[nodiscard]] Progress progress() const {
    const auto done = static_cast<int>(std::min(evaluations_, budget_) / kGaitsAGeneration);
    return {"generation", done, options_.generations, best_.score_m / kTrialS};
  }

  Random next_stream() { return Random(options_.seed, Stream::kAnnealing, streams_++); }

  /// The known gaits and the obvious ones, then the best of many random templates.
  void seed_population() {
    std::vector<ActivationCycle> cycles;
    cycles.reserve(options_.known.size() + kTeamSize);
    for (const ActivationCycle& known : options_.known) cycles.push_back(in_cells(known, space_));
    std::ranges::move(alternating_gaits(space_, kTeamSize), std::back_inserter(cycles));
    std::vector<double> scores_m(cycles.size());
    score_and_keep_best(objective_, cycles, scores_m, best_);
    evaluations_ += std::ssize(cycles);
    for (std::size_t index = 0; index < options_.known.size(); ++index) {
      if (scores_m[index] > best_known_.score_m) best_known_ = {cycles[index], scores_m[index]};
    }

    std::vector<Walker> obvious;
    obvious.reserve(cycles.size());
    for (std::size_t index = 0; index < cycles.size(); ++index) {
      obvious.push_back({std::move(cycles[index]), scores_m[index]});
    }

    std::vector<Walker> polished = polish(std::move(obvious));

    const std::int64_t affordable = budget_ / (4 * kTemplateRounds * kTeamSize);
    first_teams_ = static_cast<int>(std::clamp<std::int64_t>(affordable, kLastTeams, kFirstTeams));
    walkers_.resize(std::size_t{kTeamSize} * first_teams_);
    advance({.template_rounds = kTemplateRounds});
    std::ranges::move(polished, std::back_inserter(walkers_));
  }

  /// One team edits the best of these for a few rounds. On an even robot that is often the answer.
  std::vector<Walker> polish(std::vector<Walker> obvious) {
    if (obvious.empty()) return {};
    std::ranges::stable_sort(obvious, std::greater(), &Walker::score_m);
    for (std::size_t index = 0; index < kTeamSize; ++index) {
      walkers_.push_back(obvious[index % std::min(obvious.size(), kPolishedGaits)]);
    }
    advance({.edit_rounds = kPolishRounds});
    return std::exchange(walkers_, {});
  }

  /// Temperature, crowding and population all fall as the budget is spent.
  void anneal() {
    const double left = 1 - static_cast<double>(evaluations_) / static_cast<double>(budget_);
    const double scale_m = std::max(best_.score_m, 0.01);
    const auto teams = kLastTeams + std::lround((first_teams_ - kLastTeams) * left * left);
    const std::int64_t size = teams * kTeamSize;
    Random random = next_stream();
    select_walkers(walkers_, size, 2 * scale_m * left / static_cast<double>(size), random);
    space_.max_loop_cells =
        1 - left < kShortLoopShare ? space_.short_loop_cells : longest_loop_cells_;
    const std::int64_t rounds_left = (budget_ - evaluations_ + size - 1) / size;
    advance({.edit_rounds =
                 static_cast<int>(std::min<std::int64_t>(kRoundsBetweenSelections, rounds_left)),
             .temperature_m = scale_m * (0.0015 + 0.011 * left * left),
             .cell_cost = kFinalCellCost + 6e-4 * left});
  }

  void advance(const Spell& spell) {
    teams_.resize(walkers_.size() / kTeamSize);
    const std::uint32_t first_stream = std::exchange(streams_, streams_ + teams_.size());
    workers_.for_each(static_cast<int>(teams_.size()), [&](int team) {
      teams_[team].advance(std::span(walkers_).subspan(team * kTeamSize, kTeamSize), spell, space_,
                           objective_,
                           Random(options_.seed, Stream::kAnnealing, first_stream + team));
    });
    evaluations_ += std::ssize(walkers_) * (spell.template_rounds + spell.edit_rounds);
    for (const Team& team : teams_) {
      if (team.best().merit_m(kFinalCellCost) > best_.merit_m(kFinalCellCost)) best_ = team.best();
    }
  }

  const Objective& objective_;
  const AnnealingOptions& options_;
  SearchSpace space_;
  int longest_loop_cells_;
  std::int64_t budget_;
  Workers workers_;
  int first_teams_ = 0;
  std::uint32_t streams_ = 0;
  std::int64_t evaluations_ = 0;
  std::vector<Walker> walkers_;
  std::vector<Team> teams_;
  Walker best_;
  Walker best_known_;
};

}  // namespace

SearchResult anneal_gait(const Robot& robot, const Objective& objective,
                         const AnnealingOptions& options) {
  return Annealing(robot, objective, options).run();
}

}  // namespace regait
