#pragma once

#include <string>

#include "body/body.hpp"
#include "physics/variation.hpp"
#include "regait/gait/balance.hpp"

namespace regait {

/// At most one fault a leg, in the order of the legs.
using Faults = std::vector<Fault>;

LegSet legs_of(const Faults& faults);

/// `faults` with `fault` as the only one of its leg.
Faults replace_leg_fault(Faults faults, const Fault& fault);

/// What may be wrong with one robot, and how likely each thing is before any trial.
class Hypotheses {
 public:
  Hypotheses(const Body& body, const Robot& robot);

  /// No fault, every single fault, and every pair of the commonest ones.
  [[nodiscard]] std::vector<Faults> first() const;

  /// With one fault changed, added or taken away.
  [[nodiscard]] std::vector<Faults> neighbours(const Faults& faults) const;

  [[nodiscard]] double log_prior(const Faults& faults) const;

  /// Such as "left_rear is limp".
  [[nodiscard]] std::string words(const Faults& faults) const;

  /// As "LEG:KIND", for each fault that --damage can say.
  [[nodiscard]] std::vector<std::string> damage(const Faults& faults) const;

 private:
  struct Entry {
    Fault fault;
    double share;  ///< of its leg's faults
    bool common;
    std::string words;
    std::string damage = {};
  };

  [[nodiscard]] const Entry& entry_of(const Fault& fault) const;

  std::vector<Entry> entries_;
  int legs_ = 0;  ///< that are not known to be lost
};

}  // namespace regait
