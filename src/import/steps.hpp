#pragma once

#include <optional>

#include "body/link_tree.hpp"
#include "import/notes.hpp"
#include "regait/gait/robot.hpp"

/// The steps from a file's links to a standing robot, in order. Each throws InputError if the file
/// is no legged robot.
namespace regait {

/// Mesh units, masses, inertias and joint ranges.
void repair_links(LinkTree& tree, Notes& notes);

/// Picks out the legs, and fixes every other joint.
Body find_legs(const LinkTree& tree, Notes& notes);

/// Turns the trunk's frame to x forward and z up. Given directions are in the file's own frame.
void orient(Body& body, std::optional<Vec3> forward, std::optional<Vec3> up, Notes& notes);

/// Gives each joint the sheet's servo, or its own if that is believable, or a typical one.
void choose_motors(Body& body, const ServoSheet& sheet, Notes& notes);

/// Sets every joint's stand_rad. `posed`: the file offers a pose, which is kept if it stands.
void find_stance(Body& body, bool posed, Notes& notes);

/// Names the limbs by where they stand, and orders them front to rear, right before left.
void name_legs(Body& body);

/// What a ruler and a stopwatch would say of each leg.
Robot measured(const Body& body);

}  // namespace regait
