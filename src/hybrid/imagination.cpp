// Whole trials on the learned formulas. Highway compiles this file once for each instruction set.
#include "hybrid/imagination.hpp"

#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hybrid/imagination.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace regait::HWY_NAMESPACE {

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
using Register = float __attribute__((vector_size(32)));
#else
using Register = float __attribute__((vector_size(16)));
#endif
constexpr int kRegisters = sizeof(Draws) / sizeof(Register);

/// Draws that can be computed with. Several registers at once hide each one's latency.
struct __attribute__((may_alias)) Lanes {
  Lanes() = default;
  ~Lanes() = default;
  // GCC's own copy goes in half registers, and the next load then waits for both.
  Lanes(const Lanes& other) { *this = other; }
  Lanes& operator=(const Lanes& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    _Pragma("GCC unroll 8") for (int part = 0; part < kRegisters; ++part) parts[part] =
        other.parts[part];
    return *this;
  }
  explicit Lanes(float value) {
    for (Register& part : parts) part = value - Register{};
  }
  explicit Lanes(double value) : Lanes(static_cast<float>(value)) {}
  explicit Lanes(int value) : Lanes(static_cast<float>(value)) {}

  Register parts[kRegisters];  // NOLINT(modernize-avoid-c-arrays): std::array drops the attribute
};

#define REGAIT_LANEWISE(signature, expression)                              \
  inline Lanes signature {                                                  \
    Lanes result;                                                           \
    _Pragma("GCC unroll 8") for (int part = 0; part < kRegisters; ++part) { \
      const Register a = left.parts[part];                                  \
      const Register b = right.parts[part];                                 \
      result.parts[part] = (expression);                                    \
    }                                                                       \
    return result;                                                          \
  }
REGAIT_LANEWISE(operator+(const Lanes & left, const Lanes & right), a + b)
REGAIT_LANEWISE(operator-(const Lanes & left, const Lanes & right), a - b)
REGAIT_LANEWISE(operator*(const Lanes & left, const Lanes & right), a* b)
REGAIT_LANEWISE(operator/(const Lanes & left, const Lanes & right), a / b)
REGAIT_LANEWISE(larger(const Lanes& left, const Lanes& right), a > b ? a : b)
REGAIT_LANEWISE(smaller(const Lanes& left, const Lanes& right), a < b ? a : b)
REGAIT_LANEWISE(if_above(const Lanes& left, const Lanes& right, const Lanes& then,
                         const Lanes& otherwise),
                a > b ? then.parts[part] : otherwise.parts[part])
#undef REGAIT_LANEWISE

inline double sum_of(const Lanes& lanes) {
  double sum = 0;
  for (const Register& part : lanes.parts) {
    for (std::size_t lane = 0; lane < sizeof(Register) / sizeof(float); ++lane) sum += part[lane];
  }
  return sum;
}

inline const Lanes* lanes_of(const std::vector<Draws>& draws) {
  return reinterpret_cast<const Lanes*>(draws.data());
}

/// The logistic function, with e^x taken as (1 + x / 16)^16.
inline Lanes chance_of(const Lanes& log_odds) {
  Lanes odds = smaller(larger(Lanes(1) + log_odds * Lanes(0.0625), Lanes(0.2)), Lanes(2));
  for (int squaring = 0; squaring < 4; ++squaring) odds = odds * odds;
  return odds / (Lanes(1) + odds);
}

class ImaginedTrials {
 public:
  explicit ImaginedTrials(const Imagining& imagining)
      : imagining_(imagining), world_(*imagining.world) {
    for (int input = 0; input < world_.inputs; ++input)
      variables_[input] = lanes_of(imagining.starts)[input];
  }

  double run(const NetworkShape& shape, const float* network) {
    Lanes total(0);
    Lanes alive(1);
    for (int step = 0; step < imagining_.steps; ++step) {
      weights_ = lanes_of(imagining_.weights);
      const Lanes took_over = act(shape, network);
      const Lanes usual = move();
      Lanes reward = usual - took_over * Lanes(imagining_.take_over_cost);
      if (imagining_.straying_cost > 0)
        reward = reward - straying() * Lanes(imagining_.straying_cost);
      Lanes going(1);
      for (const auto* exit : {&world_.failure, &world_.goal}) {
        if (!*exit) continue;
        Lanes chance = chance_of(next_value((*exit)->log_odds));
        if (exit == &world_.failure)
          chance = smaller(chance + straying() * Lanes(imagining_.straying_risk), Lanes(1));
        reward = reward + going * chance * (Lanes((*exit)->reward) - usual);
        going = going * (Lanes(1) - chance);
      }
      total = total + alive * reward;
      alive = if_above(alive, Lanes(0.01), alive * going, Lanes(0));
      if (step % 16 == 0 && sum_of(alive) == 0) break;
    }
    return sum_of(total + alive * Lanes(imagining_.value_of_going_on)) / kImaginedTrials;
  }

 private:
  Lanes next_value(const Formula& formula) {
    const Lanes value = value_of(formula.terms, weights_, variables_.data());
    weights_ += formula.terms.size();
    if (formula.noise == 0) return value;
    if (++drawn_ == imagining_.noise.size()) drawn_ = 0;
    return value + Lanes(formula.noise) * lanes_of(imagining_.noise)[drawn_];
  }

  /// Sets the control's variables, and gives 1 where they are not the known controller's.
  Lanes act(const NetworkShape& shape, const float* network) {
    const auto& codes = world_.frame.codes;
    Code<Lanes> known;
    Code<Lanes> wish;
    for (int part = 0; part < world_.width; ++part) {
      const auto& [formula, idle_where, idle_value] = world_.known[part];
      known[part] = smaller(larger(next_value(formula), Lanes(-1)), Lanes(1));
      if (!idle_where) continue;
      known[part] = if_above(factor_of(*idle_where, variables_[idle_where->variable]), Lanes(0),
                             Lanes(idle_value), known[part]);
    }
    const Lanes known_action = codes.empty() ? Lanes(0) : snap(codes, known.data());
    const Lanes urge = run_network(shape, network, variables_.data(), known.data(), wish.data());
    const Lanes other = codes.empty() ? Lanes(1) : snap(codes, wish.data()) - known_action;
    for (int part = 0; part < world_.width; ++part)
      variables_[world_.inputs + part] = if_above(urge, Lanes(0), wish[part], known[part]);
    return if_above(urge, Lanes(0), smaller(other * other, Lanes(1)), Lanes(0));
  }

  /// Advances the inputs, and gives the reward of a step that does not terminate.
  Lanes move() {
    std::array<Lanes, kMaxInputs> changes;
    for (std::size_t index = 0; index < world_.moves.size(); ++index)
      changes[index] = next_value(world_.moves[index].change);
    const Lanes reward = value_of(world_.reward.terms, weights_, variables_.data());
    weights_ += world_.reward.terms.size();
    for (std::size_t index = 0; index < world_.moves.size(); ++index)
      apply(world_.moves[index], changes[index], variables_.data());
    return smaller(larger(reward, Lanes(world_.least_reward)), Lanes(world_.most_reward));
  }

  /// How far the inputs are beyond all that was seen, as a sum of squared shares of their ranges.
  [[nodiscard]] Lanes straying() const {
    Lanes sum(0);
    for (int input = 0; input < world_.inputs; ++input) {
      const double low = world_.seen_low[input];
      const double high = world_.seen_high[input];
      if (low == high) continue;
      const Lanes& value = variables_[input];
      const Lanes beyond = larger(larger(Lanes(low) - value, value - Lanes(high)), Lanes(0)) *
                           Lanes(1 / (high - low));
      sum = sum + beyond * beyond;
    }
    return sum;
  }

  const Imagining& imagining_;
  const World& world_;
  std::array<Lanes, kMaxVariables> variables_{};
  const Lanes* weights_ = nullptr;
  std::size_t drawn_ = 0;
};

[[gnu::flatten]] double run_imagined(const Imagining& imagining, const NetworkShape& shape,
                                     const float* network) {
  return ImaginedTrials(imagining).run(shape, network);
}

}  // namespace regait::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace regait {
namespace {

/// Steps of one trial are far from independent, so a fit is less sure than its algebra says.
constexpr double kDoubtOfWeights = 3;

/// A prime, so that no formula keeps meeting the same draws.
constexpr int kNoiseDraws = 251;

Draws draws_of(const Vector& values) {
  Draws draws{};
  Eigen::VectorXf::Map(draws.values.data(), kImaginedTrials) = values.cast<float>();
  return draws;
}

/// Each second trial gets the opposite of the one before, so that their mean is 0.
Matrix normal_draws(Eigen::Index columns, Random& random) {
  Matrix draws(kImaginedTrials, columns);
  for (Eigen::Index index = 0; index < draws.size(); index += 2) {
    draws(index) = random.normal();
    draws(index + 1) = -draws(index);
  }
  return draws;
}

}  // namespace

HWY_EXPORT(run_imagined);

Imagining imagining_of(const World& world, const Matrix& starts, int steps, Random& random) {
  Imagining imagining{&world, steps};
  for (const auto& input : starts.colwise()) imagining.starts.push_back(draws_of(input));
  const auto add = [&](const Formula& formula) {
    const Matrix offsets =
        product(normal_draws(formula.spread.cols(), random), formula.spread.transpose());
    for (Eigen::Index term = 0; term < formula.weights.size(); ++term) {
      imagining.weights.push_back(
          draws_of(formula.weights[term] + kDoubtOfWeights * offsets.col(term).array()));
    }
  };
  for (const KnownPart& part : world.known) add(part.formula);
  for (const Move& move : world.moves) add(move.change);
  add(world.reward);
  if (world.failure) add(world.failure->log_odds);
  if (world.goal) add(world.goal->log_odds);
  Matrix noise = normal_draws(kNoiseDraws, random);
  // What is left unexplained may be the fit's fault and no noise at all, so a policy must not
  // lean on it: half the trials get none.
  for (int row = 0; row < kImaginedTrials; ++row) noise.row(row) *= row % 4 < 2 ? 0 : 1.4;
  for (const auto& draws : noise.colwise()) imagining.noise.push_back(draws_of(draws));
  return imagining;
}

double imagined_return(const Imagining& imagining, const NetworkShape& shape,
                       const std::vector<double>& weights) {
  const std::vector<float> network(weights.begin(), weights.end());
  const double value = HWY_DYNAMIC_DISPATCH(run_imagined)(imagining, shape, network.data());
  return std::isfinite(value) ? value : -kMaxMagnitude * kMaxMagnitude;
}

}  // namespace regait
#endif
