#include "hybrid/network_search.hpp"

#include <algorithm>
#include <cmath>

#include "regait/core/cma.hpp"

namespace regait {
namespace {

// Of the imagined trials, so many start from a state along the way. Where trials can fail, getting
// out of trouble matters more.
constexpr int kVisitedStarts = 6;
constexpr int kVisitedStartsWithFailures = 16;
constexpr double kStartJitter = 0.7;

// Generations take the exercises in turn. Winners are picked on other starts.
constexpr int kExercises = 6;
constexpr int kExaminations = 3;
constexpr int kGenerationsBetweenExaminations = 10;
constexpr int kExaminationsWithoutGain = 6;

// As shares of what a trial can matter.
constexpr double kActingCost = 0.005;
constexpr double kWeightCost = 0.0001;
constexpr double kGateCost = 0.003;
constexpr double kLeastGain = 0.003;

constexpr double kStrayingRisk = 0.05;
constexpr double kStrayingCost = 1;
constexpr double kGateSlope = 1.5;
constexpr int kNewGates = 2;

/// CMA-ES slows as the cube of this.
constexpr int kMostWeights = 200;
constexpr double kUsualWeights = 8;
constexpr int kMostGenerations = 250;

struct Effort {
  int population;
  int generations;
  double step;
};
constexpr Effort kLinear{16, 40, 1.5};
constexpr Effort kSprouted{16, 120, 1.5};
constexpr Effort kGrown{24, 150, 0.5};
constexpr Effort kRefined{24, 100, 0.2};

NetworkShape shape_of(const NetworkTable& table, const World& world) {
  return {world.inputs, table.gates, world.width};
}

/// Where every step costs the same wherever it is taken and no goal has been found, the search is
/// paid for getting far from the usual states instead.
void reward_wandering(World& world) {
  const Row middle = world.visited.colwise().mean();
  const Row deviations = deviations_of(world.visited);
  Formula far{.weights = Vector::Zero(1 + 2 * world.inputs)};
  for (int input = 0; input < world.inputs; ++input) {
    const double weight = 1 / (deviations[input] * deviations[input] * world.inputs);
    far.terms.push_back({0, input});
    far.terms.push_back({1 + 2 * input, input});
    far.weights[0] += weight * middle[input] * middle[input];
    far.weights.segment(1 + 2 * input, 2) << -2 * weight * middle[input], weight;
  }
  far.spread = Matrix::Zero(far.weights.size(), 1);
  world.reward = far;
  world.least_reward = 0;
  world.most_reward = 100;
  world.mean_reward = world.reward_scale = 1;
}

/// How widely real starts differ in what `move` changes.
double spread_of_starts(const World& world, const Move& move) {
  const Matrix offsets = world.starts.rowwise() - world.starts.colwise().mean();
  const double squares = offsets.col(move.input).squaredNorm() +
                         (move.sine < 0 ? 0 : offsets.col(move.sine).squaredNorm());
  // A chord understates how far apart two angles are.
  return (move.sine < 0 ? 1 : 2) *
         std::sqrt(squares / std::max(1.0, static_cast<double>(offsets.rows()) - 1));
}

/// Few trials show few starts, so each is moved by as much as they differ. `visited` of the rows
/// are states from along the way instead.
Matrix likely_starts(const World& world, int visited, Random& random) {
  Matrix starts(kImaginedTrials, world.inputs);
  for (int row = 0; row < visited; ++row)
    starts.row(row) = world.visited.row(random.below(static_cast<int>(world.visited.rows())));
  std::vector<double> spreads;
  spreads.reserve(world.moves.size());
  for (const Move& move : world.moves) spreads.push_back(spread_of_starts(world, move));
  for (int row = visited; row < kImaginedTrials; ++row) {
    Row start = world.starts.row(random.below(static_cast<int>(world.starts.rows())));
    for (std::size_t index = 0; index < spreads.size(); ++index)
      apply(world.moves[index], kStartJitter * spreads[index] * random.normal(), start.data());
    starts.row(row) = start;
  }
  return starts;
}

/// The same decisions with one more gate, which opens at some seen value of one input and as yet
/// lets nothing through.
NetworkTable grown(NetworkTable table, const World& world, Random& random) {
  const NetworkShape shape = shape_of(table, world);
  std::vector<double> rows(shape.row(1 + shape.width));
  const int input = random.below(world.inputs);
  const double slope = (random.coin() ? 1 : -1) * kGateSlope;
  rows[0] = -slope * world.visited(random.below(static_cast<int>(world.visited.rows())), input);
  rows[1 + input] = slope;
  table.weights.insert(table.weights.begin() + shape.known_weights(), rows.begin(), rows.end());
  ++table.gates;
  return table;
}

bool has_room(const NetworkTable& table, const World& world) {
  const NetworkShape next{world.inputs, table.gates + kNewGates, world.width};
  return next.gates <= kMaxGates && next.size() <= kMostWeights;
}

class Search {
 public:
  Search(const World& world, bool wandering, Random& random) : world_(world), random_(random) {
    const int steps = world.horizon_steps;
    worth_ = world.reward_scale * steps;
    for (int index = 0; index < kExercises + kExaminations; ++index) {
      Imagining imagining = imagining_of(
          world,
          likely_starts(world, world.failure ? kVisitedStartsWithFailures : kVisitedStarts, random),
          steps, random);
      imagining.take_over_cost = kActingCost * world.reward_scale;
      imagining.value_of_going_on = world.mean_reward * std::min(world.trial_steps - steps, steps);
      imagining.straying_risk = kStrayingRisk;
      if (!world.failure && !world.goal && !wandering)
        imagining.straying_cost = kStrayingCost * world.reward_scale;
      (index < kExercises ? exercises_ : examinations_).push_back(std::move(imagining));
    }
  }

  /// In shares of what a whole trial can matter.
  [[nodiscard]] double score(const NetworkTable& table) const {
    double sum = 0;
    for (const Imagining& imagining : examinations_)
      sum += imagined_return(imagining, shape_of(table, world_), table.weights);
    return sum / kExaminations / worth_ - table.gates * kGateCost;
  }

  /// Costly worlds get fewer, so that a search takes about as long in any.
  [[nodiscard]] int affordable_sprouts() const {
    constexpr int kWork = 48000;
    constexpr int kMostSprouts = 12;
    const auto terms = static_cast<int>(exercises_.front().weights.size());
    const int work = world_.horizon_steps *
                     (terms + NetworkShape{world_.inputs, kNewGates, world_.width}.size());
    return std::clamp(kWork / work, 1, kMostSprouts);
  }

  NetworkTable improved(NetworkTable table, Effort effort) {
    const NetworkShape shape = shape_of(table, world_);
    // Many inputs add up to a large change, and many controls take longer to sort out.
    effort.step /= std::max(1.0, shape.inputs * shape.width / kUsualWeights);
    effort.generations = std::max(effort.generations, std::min(2 * shape.size(), kMostGenerations));
    effort.population = std::max(effort.population, shape.size() / 10 * 2);
    Cma cma(table.weights, effort.step, effort.population, Random(random_.bits()));
    NetworkTable best = table;
    double best_score = score(best);
    for (int generation = 1, stalled = 0; generation <= effort.generations; ++generation) {
      std::vector<double> scores;
      for (const std::vector<double>& weights : cma.ask()) {
        scores.push_back(imagined_return(exercises_[generation % kExercises], shape, weights) /
                             worth_ -
                         kWeightCost * row_of(weights).squaredNorm() / shape.size());
      }
      cma.tell(scores);
      if (generation % kGenerationsBetweenExaminations != 0) continue;
      table.weights = cma.mean();
      const double reached = score(table);
      stalled = reached > best_score + kLeastGain ? 0 : stalled + 1;
      if (reached > best_score) std::tie(best, best_score) = std::pair(table, reached);
      if (stalled == kExaminationsWithoutGain) break;
    }
    return best;
  }

 private:
  const World& world_;
  Random& random_;
  double worth_ = 0;
  std::vector<Imagining> exercises_;
  std::vector<Imagining> examinations_;
};

}  // namespace

NetworkTable idle_network(const World& world) {
  NetworkTable table = world.frame;
  const NetworkShape shape = shape_of(table, world);
  table.weights.assign(shape.size(), 0);
  std::fill_n(&table.weights[shape.known_weights()], shape.width, 1);
  return table;
}

NetworkTable reframed(const NetworkTable& table, const World& world) {
  NetworkTable result = world.frame;
  result.gates = table.gates;
  result.weights = table.weights;
  const NetworkShape shape = shape_of(table, world);
  for (int row = 0; row < shape.rows(); ++row) {
    double* weights = &result.weights[shape.row(row)];
    for (int input = 0; input < shape.inputs; ++input) {
      const double slope = weights[1 + input] / table.input_scales[input];
      weights[0] += slope * (result.input_offsets[input] - table.input_offsets[input]);
      weights[1 + input] = slope * result.input_scales[input];
    }
  }
  return result;
}

double predicted_return(const World& world, const NetworkTable& table, std::optional<int> trial,
                        std::uint64_t seed) {
  Random random(seed);
  const int batches = trial ? 1 : kExaminations;
  double sum = 0;
  for (int batch = 0; batch < batches; ++batch) {
    const Matrix starts = trial ? Matrix(world.starts.row(*trial).replicate(kImaginedTrials, 1))
                                : likely_starts(world, 0, random);
    sum += imagined_return(imagining_of(world, starts, world.trial_steps, random),
                           shape_of(table, world), table.weights);
  }
  return sum / batches;
}

std::optional<NetworkTable> better_network(World world, const NetworkTable& earlier, bool thorough,
                                           Random& random) {
  const bool wandering =
      !world.goal && world.mean_reward < 0 && !world.reward.uses_any_below(world.inputs);
  if (wandering) reward_wandering(world);
  if (world.reward_scale <= 0) return std::nullopt;
  Search search(world, wandering, random);
  const auto by_score = [&](const NetworkTable& table) { return search.score(table); };
  // One start adds to the known control, and one does without it.
  NetworkTable blank = idle_network(world);
  std::vector<NetworkTable> found{search.improved(blank, kLinear)};
  std::ranges::fill(blank.weights, 0);
  found.push_back(search.improved(blank, kLinear));
  if (!thorough) return std::ranges::max(found, {}, by_score);

  found.push_back(search.improved(earlier, kRefined));
  const std::array stocks{found[2], found[1], blank};
  std::vector<NetworkTable> sprouts;
  const int first = random.below(stocks.size());
  for (int index = first; index < first + search.affordable_sprouts(); ++index) {
    NetworkTable stock = stocks[index % stocks.size()];
    if (!has_room(stock, world)) stock = blank;
    if (!has_room(stock, world)) break;
    for (int gate = 0; gate < kNewGates; ++gate) stock = grown(stock, world, random);
    sprouts.push_back(search.improved(stock, kSprouted));
  }
  if (!sprouts.empty())
    found.push_back(search.improved(std::ranges::max(sprouts, {}, by_score), kGrown));
  NetworkTable best = std::ranges::max(found, {}, by_score);
  if (search.score(best) < search.score(earlier) + kLeastGain) return std::nullopt;
  return best;
}

}  // namespace regait
