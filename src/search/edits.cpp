#include "search/edits.hpp"

#include <algorithm>
#include <array>

namespace regait {
namespace {

constexpr std::size_t kMaxStartCells = 12;

class Editor {
 public:
  Editor(const SearchSpace& space, Random& random, ActivationCycle& cycle)
      : space_(space), random_(random), start_(cycle.start), loop_(cycle.loop) {}

  void flip_cell() { loop_[any_cell()].activation ^= one_legs_bits(); }

  /// One leg changes direction a cell sooner or later.
  void move_edge() { move_edge_of(one_legs_bits()); }

  /// Several legs that change together do so a cell sooner or later.
  void move_shared_edge() {
    constexpr std::array<Activation, 3> kServos{kAllUpBits, kAllBackBits, 0xFFFF};
    const Activation servos = random_.pick(kServos);
    move_edge_of(random_.coin() ? servos : servos & bits_of(static_cast<LegSet>(random_.bits())));
  }

  /// One leg does the same, out of phase.
  void shift_leg() {
    const Activation bits = one_legs_bits();
    const int cells = random_.coin() ? beside(0, any_direction()) : any_cell();
    std::array<Activation, kTrialTicks> before;
    std::ranges::transform(loop_, before.begin(), &Step::activation);
    for (int cell = 0, from = cells; cell < size(); ++cell, from = beside(from, 1)) {
      set(cell, bits, before[from]);
    }
  }

  /// One leg does as another does, or the opposite.
  void copy_leg() {
    const int from = any_leg();
    const int to = any_leg();
    const unsigned flip = random_.chance(0.25) ? 3 : 0;
    for (int cell = 0; cell < size(); ++cell) {
      const unsigned command = ((loop_[cell].activation >> (2 * from)) & 3U) ^ flip;
      set(cell, up_bit(to) | back_bit(to), static_cast<Activation>(command << (2 * to)));
    }
  }

  /// One leg pushes or swings for a while.
  void paint_leg() {
    const int leg = any_leg();
    const Activation command = random_.coin() ? back_bit(leg) : up_bit(leg);
    paint(up_bit(leg) | back_bit(leg), command, any_stroke());
  }

  /// One leg stays in the air, out of the way.
  void park_leg() {
    const Activation bit = up_bit(any_leg());
    paint(bit, bit, size());
  }

  /// Two legs trade parts for a while.
  void swap_legs() {
    const int one = any_leg();
    const int other = any_leg();
    int cell = any_cell();
    for (int count = random_.coin() ? size() : any_stroke(); count > 0; --count) {
      Activation& bits = loop_[cell].activation;
      const unsigned differ = ((bits >> (2 * one)) ^ (bits >> (2 * other))) & 3U;
      bits ^= static_cast<Activation>((differ << (2 * one)) | (differ << (2 * other)));
      cell = beside(cell, 1);
    }
  }

  /// One leg starts afresh, with one or more strokes to the loop.
  void redraw_leg() {
    const int leg = any_leg();
    const int strokes = random_.between(1, 1 + size() / (2 * space_.stroke_cells.front() + 1));
    const int about_half = size() / strokes / 2 + random_.between(-1, 1);
    const int pushing = std::clamp(about_half, 1, random_.pick(space_.stroke_cells));
    const int lowering = random_.below(space_.lowering_cells);
    const int lifting = lowering > 0 && random_.coin() ? 1 : 0;
    for (int count = 0, cell = any_cell(); count < size(); ++count, cell = beside(cell, 1)) {
      const int pushed = count * strokes % size() / strokes - lowering;
      set(cell, back_bit(leg), pushed >= 0 && pushed < pushing ? kAllBackBits : 0);
      set(cell, up_bit(leg), pushed >= pushing - lifting ? kAllUpBits : 0);
    }
  }

  void paint_stance() {
    const Activation stride = space_.stride(random_.pick(space_.stances));
    paint(space_.usable_bits, stride, any_stroke());
  }

  void insert_stance() {
    const Step step = space_.cell(space_.stride(random_.pick(space_.stances)));
    const int cells = any_stroke();
    if (size() + cells <= space_.max_loop_cells)
      loop_.insert(loop_.begin() + any_cell(), cells, step);
  }

  /// The cycle grows by a cell, in one place or in two opposite ones.
  void lengthen() {
    const int cell = any_cell();
    const int opposite = (cell + size() / 2) % size();
    if (random_.coin()) repeat_cell(std::max(cell, opposite));
    repeat_cell(random_.coin() ? cell : std::min(cell, opposite));
  }

  void shorten() {
    const int cell = any_cell();
    const int opposite = (cell + size() / 2) % size();
    if (random_.coin()) drop_cell(std::max(cell, opposite));
    drop_cell(std::min(cell, size() - 1));
  }

  /// A stretch of the loop is played twice, so that its copies can come to differ.
  void repeat_stretch() {
    const int cells = random_.coin() ? size() : random_.between(1, size());
    if (size() + cells > space_.max_loop_cells) return;
    const int first = random_.between(0, size() - cells);
    const int old_size = size();
    for (int cell = first; cell < first + cells; ++cell) loop_.push_back(loop_[cell]);
    std::rotate(loop_.begin() + first, loop_.begin() + old_size, loop_.end());
  }

  void drop_stretch() {
    if (size() < 3) return;
    const int cells = random_.between(1, size() - 2);
    const auto first = loop_.begin() + random_.between(0, size() - cells);
    loop_.erase(first, first + cells);
  }

  /// The loop is entered somewhere else.
  void rotate() { std::rotate(loop_.begin(), loop_.begin() + any_cell(), loop_.end()); }

  void edit_start() {
    const int choice = random_.below(4);
    if (choice == 0 && !start_.empty()) {
      start_.erase(start_.begin() + random_.below(static_cast<int>(start_.size())));
    } else if (choice == 1 && !start_.empty()) {
      const Activation bits = one_legs_bits();
      random_.pick(start_).activation ^= bits;
    } else if (start_.size() < kMaxStartCells) {
      // The loop's first cell joins the start, where it is free to differ.
      start_.push_back(loop_.front());
      std::rotate(loop_.begin(), loop_.begin() + 1, loop_.end());
      if (choice == 2) start_.back().activation = space_.stride(random_.pick(space_.stances));
    }
  }

  /// Where a cell lasts several ticks, this reaches the timings between whole cells.
  void retime() {
    Step& step = loop_[any_cell()];
    const int ticks = step.ticks + any_direction() * random_.between(1, space_.ticks_a_cell);
    step.ticks = static_cast<std::uint16_t>(std::clamp(ticks, 1, kTrialTicks));
  }

 private:
  [[nodiscard]] int size() const { return static_cast<int>(loop_.size()); }
  int any_cell() { return random_.below(size()); }
  int any_leg() { return random_.pick(space_.legs); }
  int any_direction() { return random_.coin() ? 1 : -1; }
  int any_stroke() { return random_.between(1, random_.pick(space_.stroke_cells)); }

  /// A leg's lift servo, its swing servo, or both.
  Activation one_legs_bits() {
    const int servos = random_.between(1, 3);
    return static_cast<Activation>(servos << (2 * any_leg()));
  }

  [[nodiscard]] int beside(int cell, int direction) const {
    const int next = cell + direction;
    if (next < 0) return size() - 1;
    return next == size() ? 0 : next;
  }

  void set(int cell, Activation bits, Activation values) {
    Activation& activation = loop_[cell].activation;
    activation = static_cast<Activation>((activation & ~bits) | (values & bits));
  }

  void paint(Activation bits, Activation values, int cells) {
    for (int cell = any_cell(); cells > 0; --cells, cell = beside(cell, 1)) set(cell, bits, values);
  }

  void move_edge_of(Activation bits) {
    const int direction = any_direction();
    int cell = any_cell();
    for (int count = 0; count < size(); ++count) {
      const int next = beside(cell, direction);
      if (((loop_[cell].activation ^ loop_[next].activation) & bits) != 0) {
        set(next, bits, loop_[cell].activation);
        return;
      }
      cell = next;
    }
  }

  void repeat_cell(int cell) {
    if (size() < space_.max_loop_cells) loop_.insert(loop_.begin() + cell, Step(loop_[cell]));
  }

  void drop_cell(int cell) {
    if (size() > 2) loop_.erase(loop_.begin() + cell);
  }

  const SearchSpace& space_;
  Random& random_;
  std::vector<Step>& start_;
  std::vector<Step>& loop_;
};

struct Edit {
  void (Editor::*apply)();
  int weight;
};

constexpr std::array<Edit, 17> kEdits{{
    {&Editor::flip_cell, 6},
    {&Editor::move_edge, 16},
    {&Editor::move_shared_edge, 6},
    {&Editor::shift_leg, 6},
    {&Editor::copy_leg, 5},
    {&Editor::paint_leg, 4},
    {&Editor::redraw_leg, 10},
    {&Editor::park_leg, 1},
    {&Editor::swap_legs, 3},
    {&Editor::paint_stance, 2},
    {&Editor::insert_stance, 2},
    {&Editor::lengthen, 4},
    {&Editor::shorten, 4},
    {&Editor::repeat_stretch, 2},
    {&Editor::drop_stretch, 2},
    {&Editor::rotate, 2},
    {&Editor::edit_start, 2},
}};

/// Each edit as often as its weight.
std::vector<void (Editor::*)()> weighted_edits() {
  std::vector<void (Editor::*)()> edits;
  for (const Edit& edit : kEdits) edits.insert(edits.end(), edit.weight, edit.apply);
  return edits;
}

/// std::popcount is a library call in a portable x86 build.
unsigned servos_that_differ(Activation one, Activation other) {
  unsigned bits = one ^ other;
  bits -= (bits >> 1U) & 0x5555U;
  bits = (bits & 0x3333U) + ((bits >> 2U) & 0x3333U);
  bits = (bits + (bits >> 4U)) & 0x0F0FU;
  return (bits + (bits >> 8U)) & 0x1FU;
}

/// How far to turn `other` so that it looks most like `loop`.
std::size_t best_turn(const std::vector<Step>& loop, const std::vector<Step>& other) {
  std::size_t best = 0;
  std::size_t fewest = SIZE_MAX;
  for (std::size_t turn = 0; turn < loop.size(); ++turn) {
    std::size_t differences = 0;
    for (std::size_t cell = 0, at = turn; cell < loop.size() && differences < fewest; ++cell) {
      differences += servos_that_differ(loop[cell].activation, other[at].activation);
      if (++at == loop.size()) at = 0;
    }
    if (differences < fewest) {
      fewest = differences;
      best = turn;
    }
  }
  return best;
}

}  // namespace

void edit_cycle(const SearchSpace& space, Random& random, ActivationCycle& cycle) {
  static const std::vector<void (Editor::*)()> edits = weighted_edits();
  Editor editor(space, random, cycle);
  do {
    const bool retime = space.ticks_a_cell > 1 && random.chance(0.2);
    (editor.*(retime ? &Editor::retime : random.pick(edits)))();
  } while (random.chance(0.15));
}

void borrow_legs(const ActivationCycle& other, Random& random, ActivationCycle& cycle) {
  if (other.loop.size() != cycle.loop.size()) return;
  const Activation borrowed = bits_of(static_cast<LegSet>(random.bits()));
  std::size_t at = best_turn(cycle.loop, other.loop);
  for (Step& step : cycle.loop) {
    step.activation ^= (step.activation ^ other.loop[at].activation) & borrowed;
    if (++at == other.loop.size()) at = 0;
  }
}

}  // namespace regait
