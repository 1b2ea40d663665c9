#include "regait_player.h"

/* Servos that all start at once can brown out their supply. */
#define REGAIT_ENABLE_FRAMES 5
#define REGAIT_SETTLE_FRAMES 15

static int32_t regait_clamp_command(int32_t command, int32_t low, int32_t high) {
  return command < low ? low : (command > high ? high : command);
}

static int32_t regait_limit_distance(int32_t command, int32_t origin, int32_t max_distance) {
  return regait_clamp_command(command, origin - max_distance, origin + max_distance);
}

static int regait_is_in_motion(const regait_player* player) {
  return player->phase >= REGAIT_STARTING && player->phase <= REGAIT_STOPPING;
}

/* Every command passes through here, so the limits hold even for tables that were edited. */
static void regait_set_command(regait_player* player, uint8_t index, int32_t command) {
  const regait_servo* servo = &player->gait->servos[index];
  player->command[index] = (int16_t)regait_clamp_command(
      regait_limit_distance(command, player->command[index], servo->max_step), servo->low,
      servo->high);
}

static int32_t regait_gap(const regait_player* player, uint8_t index) {
  const regait_servo* servo = &player->gait->servos[index];
  const int32_t goal = player->phase == REGAIT_SITTING ? servo->rest : servo->stand;
  return goal - player->command[index];
}

static void regait_hold(regait_player* player, regait_phase phase, uint16_t frames) {
  player->phase = phase;
  player->frames_left = frames;
}

static void regait_ramp(regait_player* player, regait_phase phase) {
  regait_hold(player, phase, 0);
  for (uint8_t index = 0; index < player->gait->servo_count; ++index) {
    const int32_t gap = regait_gap(player, index);
    const int32_t slew = player->gait->servos[index].slew;
    const uint16_t frames = (uint16_t)(((gap < 0 ? -gap : gap) + slew - 1) / slew);
    if (frames > player->frames_left) player->frames_left = frames;
  }
}

static void regait_play(regait_player* player, regait_phase phase) {
  const regait_motion* motion = &player->gait->motions[player->motion];
  const regait_section* section = &motion->loop;
  if (phase == REGAIT_STARTING) section = &motion->start;
  if (phase == REGAIT_STOPPING) section = &motion->stop;
  const int may_change = phase == REGAIT_LOOPING && motion->key == 'f' &&
                         player->wish == player->motion &&
                         player->next_loop <= player->gait->alternative_count;
  player->loop = may_change ? player->next_loop : 0;
  player->next_loop = 0;
  if (player->loop > 0) section = &player->gait->alternatives[player->loop - 1];
  regait_hold(player, phase, section->frames);
  player->next_byte = section->bytes;
}

static void regait_next_phase(regait_player* player) {
  switch (player->phase) {
    case REGAIT_RELEASED:
    case REGAIT_ENABLING:
    case REGAIT_RESTING:
      if (player->wish == REGAIT_OFF) {
        player->enabled = 0;
        regait_hold(player, REGAIT_RELEASED, 1);
      } else if (player->enabled < player->gait->servo_count) {
        ++player->enabled;
        regait_hold(player, REGAIT_ENABLING, REGAIT_ENABLE_FRAMES);
      } else {
        regait_ramp(player, REGAIT_RISING);
      }
      break;
    case REGAIT_RISING:
      regait_hold(player, REGAIT_STANDING, REGAIT_SETTLE_FRAMES);
      break;
    case REGAIT_STANDING:
      if (player->wish == REGAIT_OFF) {
        regait_ramp(player, REGAIT_SITTING);
      } else if (player->wish == REGAIT_STAND) {
        regait_hold(player, REGAIT_STANDING, 1);
      } else {
        player->motion = player->wish;
        regait_play(player, REGAIT_STARTING);
      }
      break;
    case REGAIT_STARTING:
      regait_play(player, REGAIT_LOOPING);
      break;
    case REGAIT_LOOPING:
      /* The stop follows only the motion's own loop. */
      regait_play(player, player->wish == player->motion || player->loop > 0 ? REGAIT_LOOPING
                                                                             : REGAIT_STOPPING);
      break;
    case REGAIT_STOPPING:
      regait_ramp(player, REGAIT_RISING);
      break;
    case REGAIT_SITTING:
      regait_hold(player, REGAIT_RESTING, REGAIT_SETTLE_FRAMES);
      break;
  }
}

static int32_t regait_decode(regait_player* player, int32_t command) {
  const uint8_t* bytes = player->next_byte;
  const int32_t first = REGAIT_READ(bytes);
  player->next_byte += first == REGAIT_WHOLE ? 3 : 1;
  if (first != REGAIT_WHOLE) return command + first - 128;
  return REGAIT_READ(bytes + 1) + 256 * (int32_t)REGAIT_READ(bytes + 2);
}

static int32_t regait_eased(const regait_player* player, uint8_t index) {
  const int32_t goal = player->goal[index];
  const int32_t now = player->command[index];
  const int32_t ease = player->gait->servos[index].ease;
  if (player->phase != REGAIT_LOOPING || ease <= 0 ||
      player->gait->motions[player->motion].key != 'f')
    return goal;
  return regait_limit_distance(goal, now, ease);
}

/* The motion goes on while its amplitude about the standing pose falls smoothly to zero, so the
   feet step back under the body. A servo too slow to arrive in time holds where it has got to. */
static void regait_step_halt(regait_player* player) {
  const int32_t frames = REGAIT_HALT_FRAMES;
  const int32_t remaining = --player->halt_frames_left;
  const int32_t weight_256ths =
      256 * remaining * remaining * (3 * frames - 2 * remaining) / (frames * frames * frames);
  if (player->frames_left == 0 && player->phase != REGAIT_STOPPING)
    regait_play(player, REGAIT_LOOPING);
  for (uint8_t index = 0; index < player->gait->servo_count; ++index) {
    const regait_servo* servo = &player->gait->servos[index];
    if (player->frames_left > 0)
      player->goal[index] = (int16_t)regait_decode(player, player->goal[index]);
    const int32_t faded =
        servo->stand + ((int32_t)player->goal[index] - servo->stand) * weight_256ths / 256;
    regait_set_command(player, index,
                       regait_limit_distance(faded, servo->stand, remaining * servo->max_step));
  }
  if (player->frames_left > 0) --player->frames_left;
  if (remaining == 0) regait_hold(player, REGAIT_STANDING, REGAIT_SETTLE_FRAMES);
}

void regait_init(regait_player* player, const regait_gait* gait) {
  player->gait = gait;
  player->enabled = 0;
  player->wish = REGAIT_OFF;
  player->motion = 0;
  player->halt_frames_left = 0;
  player->loop = player->next_loop = 0;
  regait_hold(player, REGAIT_RELEASED, 0);
  for (uint8_t index = 0; index < gait->servo_count; ++index)
    player->goal[index] = player->command[index] = gait->servos[index].rest;
}

void regait_finish_motion(regait_player* player, int8_t wish) {
  player->wish = wish;
  if (wish < REGAIT_OFF || wish >= player->gait->motion_count) player->wish = REGAIT_STAND;
}

void regait_want(regait_player* player, int8_t wish) {
  regait_finish_motion(player, wish);
  if (player->wish < 0 && regait_is_in_motion(player) && player->halt_frames_left == 0)
    player->halt_frames_left = REGAIT_HALT_FRAMES;
  if (player->wish == REGAIT_OFF && player->phase == REGAIT_RISING)
    regait_hold(player, REGAIT_STANDING, REGAIT_SETTLE_FRAMES);
}

int regait_press(regait_player* player, char key) {
  if (key == 's' || key == 'x') {
    regait_want(player, key == 's' ? REGAIT_STAND : REGAIT_OFF);
    return 1;
  }
  for (uint8_t index = 0; index < player->gait->motion_count; ++index) {
    if (player->gait->motions[index].key != key) continue;
    regait_want(player, (int8_t)index);
    return 1;
  }
  return 0;
}

void regait_step(regait_player* player) {
  if (player->halt_frames_left > 0) {
    regait_step_halt(player);
    return;
  }
  while (player->frames_left == 0) regait_next_phase(player);
  for (uint8_t index = 0; index < player->gait->servo_count; ++index) {
    int32_t command = player->command[index];
    if (player->phase == REGAIT_RISING || player->phase == REGAIT_SITTING) {
      command += regait_gap(player, index) / player->frames_left;
    } else if (regait_is_in_motion(player)) {
      player->goal[index] = (int16_t)regait_decode(player, player->goal[index]);
      command = regait_eased(player, index);
    }
    regait_set_command(player, index, command);
  }
  --player->frames_left;
}
