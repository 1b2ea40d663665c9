#include "tasks/reflex_preparation.hpp"

#include "hybrid/packing.hpp"
#include "reflex/packing.hpp"
#include "reflex/practice.hpp"
#include "tasks/checkpoint.hpp"
#include "tasks/in_physics.hpp"

namespace regait {

REGAIT_PACKS(Preparation, repertoire, practice)

namespace {

std::optional<Preparation> prepared_afresh(const Subject& subject, int generations, Crew& crew,
                                           const ProgressCallback& on_progress) {
  const auto alternatives = evolve_alternatives(subject, generations, crew, on_progress);
  if (!alternatives) return std::nullopt;
  Preparation made{repertoire_of(subject, *alternatives), {}};
  const std::vector<PracticeWalk> walks = practise(subject, made.repertoire, *alternatives, crew);
  fit_senses(walks, made.repertoire.loops);
  for (const PracticeWalk& walk : walks)
    made.practice.push_back(trial_of(walk, made.repertoire.loops));
  return made;
}

}  // namespace

Preparation prepare_reflexes(const Subject& subject, const Robot& robot,
                             const LearnOptions& options) {
  const int generations = options.generations.value_or(kAlternativeGenerations);
  const Motion& motion = subject.motion;
  const std::string identity = packed(identity_of(subject.body, robot), subject.pace, generations,
                                      motion.start, motion.loop, motion.stride);
  Crew crew(options.threads, options.ranks);
  const std::optional<Preparation> made = cached(options.cache, "reflexes", identity, crew, [&] {
    return prepared_afresh(subject, generations, crew, crew.watched_by(options.on_progress));
  });
  if (!made)
    throw RunError("stopped while preparing, before any trial; run the same command to go on");
  return *made;
}

}  // namespace regait
