#include "regait/core/cma.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <numeric>

namespace regait {

using Eigen::MatrixXd;
using Eigen::VectorXd;

struct Cma::State {
  Random random;
  double step = 1;
  VectorXd mean = {};
  VectorXd weights = {};
  MatrixXd covariance = {};
  MatrixXd root = {};  ///< its symmetric square root
  VectorXd step_path = {};
  VectorXd shape_path = {};
  MatrixXd draws = {};  ///< standard normal, a column for each candidate
  int generation = 0;
};

Cma::Cma(const std::vector<double>& mean, double step, int population, Random random)
    : state_(std::make_unique<State>(State{random, step})) {
  State& s = *state_;
  const Eigen::Index size = std::ssize(mean);
  const int parents = population / 2;
  s.mean = VectorXd::Map(mean.data(), size);
  s.weights = std::log(parents + 0.5) - VectorXd::LinSpaced(parents, 1, parents).array().log();
  s.weights /= s.weights.sum();
  s.covariance = s.root = MatrixXd::Identity(size, size);
  s.step_path = s.shape_path = VectorXd::Zero(size);
  s.draws.resize(size, population);
}

Cma::Cma(Cma&&) noexcept = default;
Cma& Cma::operator=(Cma&&) noexcept = default;
Cma::~Cma() = default;

std::vector<double> Cma::mean() const { return {state_->mean.begin(), state_->mean.end()}; }

void Cma::set_step(double step) { state_->step = step; }

std::vector<std::vector<double>> Cma::ask() {
  State& s = *state_;
  std::vector<std::vector<double>> candidates;
  for (Eigen::Index index = 0; index < s.draws.cols(); ++index) {
    if (index % 2 == 1) {
      s.draws.col(index) = -s.draws.col(index - 1);
    } else {
      for (double& draw : s.draws.col(index)) draw = s.random.normal();
    }
    const VectorXd candidate = s.mean + s.step * (s.root * s.draws.col(index));
    candidates.emplace_back(candidate.begin(), candidate.end());
  }
  return candidates;
}

void Cma::tell(std::span<const double> scores) {
  State& s = *state_;
  std::vector<int> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int index) { return scores[index]; });
  order.resize(s.weights.size());
  const MatrixXd chosen = s.draws(Eigen::all, order);
  const MatrixXd moves = s.root.lazyProduct(chosen);

  // The tutorial's default rates, its table 1.
  const auto n = static_cast<double>(s.mean.size());
  const double mass = 1 / s.weights.squaredNorm();
  const double step_rate = (mass + 2) / (n + mass + 5);
  const double damping = 1 + 2 * std::max(0.0, std::sqrt((mass - 1) / (n + 1)) - 1) + step_rate;
  const double path_rate = (4 + mass / n) / (n + 4 + 2 * mass / n);
  const double rank_one = 2 / ((n + 1.3) * (n + 1.3) + mass);
  const double rank_many =
      std::min(1 - rank_one, 2 * (0.25 + mass + 1 / mass - 2) / ((n + 2) * (n + 2) + mass));
  const double usual_length = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));

  s.mean += s.step * (moves * s.weights);
  // Mirrored pairs partly cancel, so a path is normalised by the weights that are left.
  VectorXd net = VectorXd::Zero(s.draws.cols() / 2);
  for (Eigen::Index rank = 0; rank < s.weights.size(); ++rank)
    net[order[rank] / 2] += (order[rank] % 2 == 0 ? 1 : -1) * s.weights[rank];
  const VectorXd shift = chosen * s.weights / net.norm();
  s.step_path = (1 - step_rate) * s.step_path + std::sqrt(step_rate * (2 - step_rate)) * shift;
  s.shape_path =
      (1 - path_rate) * s.shape_path + std::sqrt(path_rate * (2 - path_rate)) * (s.root * shift);
  s.covariance = (1 - rank_one - rank_many) * s.covariance +
                 rank_one * s.shape_path * s.shape_path.transpose() +
                 rank_many * (moves * s.weights.asDiagonal()).lazyProduct(moves.transpose());
  s.step *= std::exp(step_rate / damping * (s.step_path.norm() / usual_length - 1));
  // The root costs the cube of the size, and in many dimensions it changes slowly.
  if (++s.generation % (s.mean.size() <= 128 ? 4 : s.mean.size() / 8) != 0) return;
  const Eigen::SelfAdjointEigenSolver<MatrixXd> axes(s.covariance);
  s.root = (axes.eigenvectors() * axes.eigenvalues().cwiseMax(0).cwiseSqrt().asDiagonal())
               .lazyProduct(axes.eigenvectors().transpose());
}

}  // namespace regait
