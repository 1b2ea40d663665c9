/* The four nearest remembered states say how much each action gains over your controller. */
#define REGAIT_FAR 1e36

/* By Newton's method from above, so that no maths library is needed. */
static double regait_root(double square) {
  double root = square > 1 ? square : 1;
  double next;
  if (square <= 0) return 0;
  while ((next = (root + square / root) / 2) < root) root = next;
  return root;
}

static void regait_search_begin(regait_search* search, const double* observation) {
  for (int input = 0; input < REGAIT_INPUTS; ++input)
    search->scaled[input] = observation[input] / REGAIT_NUMBER(&regait_scales[input]);
  for (int place = 0; place <= REGAIT_BLENDED; ++place) {
    search->squares[place] = REGAIT_FAR;
    search->nearest[place] = 0;
  }
  search->next = 0;
}

/* A slow board can look at a few in each frame. */
static void regait_search_some(regait_search* search, int count) {
  for (; count > 0 && search->next < REGAIT_ANCHORS; --count, ++search->next) {
    double square = 0;
    int place = REGAIT_BLENDED;
    for (int input = 0; input < REGAIT_INPUTS; ++input) {
      const double gap = search->scaled[input] -
                         REGAIT_NUMBER(&regait_anchors[search->next * REGAIT_INPUTS + input]);
      square += gap * gap;
    }
    if (square >= search->squares[place]) continue;
    for (; place > 0 && search->squares[place - 1] > square; --place) {
      search->squares[place] = search->squares[place - 1];
      search->nearest[place] = search->nearest[place - 1];
    }
    search->squares[place] = square;
    search->nearest[place] = search->next;
  }
}

static int regait_search_end(regait_search* search) {
  double weights[REGAIT_BLENDED];
  double best_gain = 0;
  int best = REGAIT_KNOWN;
  regait_search_some(search, REGAIT_ANCHORS);
  const double reach = regait_root(search->squares[REGAIT_BLENDED]) * 1.0001 + 1e-9;
  for (int place = 0; place < REGAIT_BLENDED; ++place) {
    const double distance = regait_root(search->squares[place]);
    weights[place] =
        search->squares[place] < REGAIT_FAR ? (1 - distance / reach) / (distance + 1e-9) : 0;
  }
  for (int action = 0; action < REGAIT_ACTIONS; ++action) {
    double gain = 0;
    for (int place = 0; place < REGAIT_BLENDED; ++place)
      gain += weights[place] *
              REGAIT_NUMBER(&regait_advantages[search->nearest[place] * REGAIT_ACTIONS + action]);
    if (gain > best_gain) {
      best_gain = gain;
      best = action;
    }
  }
  return best;
}
