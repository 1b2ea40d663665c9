// The robot stays limp until it receives a command at 115200 baud: opening the serial port resets
// most boards, which would drop a robot that already stood on the board's own pins.

// Change this to 's' to stand at power-up, or to 'f' to walk with nothing plugged in.
const char kFirstKey = 'x';

// One lost write may be noise. This many in a row mean that a board is gone.
const uint8_t kMostLostFrames = 10;

static regait_player player;
static uint8_t lost_frames;
#ifdef REGAIT_ANCHORS
static regait_reflexes reflexes;
#endif

static void print_keys() {
  Serial.print(
      F("regait: s stands, x sits and releases, ! releases at once. To walk, send one of: "));
  for (uint8_t index = 0; index < regait_exported.motion_count; ++index)
    Serial.print(regait_exported.motions[index].key);
  Serial.println();
}

// Takes over the pulses that outlasted a reset. Returns whether there were any.
static bool resume_pose() {
  for (uint8_t servo = 0; servo < kServoCount; ++servo) {
    const int16_t pulse = outputs_read(regait_exported.servos[servo].channel);
    if (pulse == 0) continue;
    player.command[servo] = pulse;
    player.enabled = servo + 1;
  }
  return player.enabled > 0;
}

void setup() {
  Serial.begin(115200);
  print_keys();
  while (!outputs_begin()) {
    Serial.println(F("A servo board does not answer; check its power, wires and address."));
    delay(1000);
  }
  regait_init(&player, &regait_exported);
  regait_press(&player, resume_pose() ? 's' : kFirstKey);
}

void loop() {
  poll_commands(&player);
  if (!outputs_due()) return;
  regait_step(&player);
  uint8_t channels[kServoCount];
  int16_t pulses[kServoCount];
  for (uint8_t servo = 0; servo < kServoCount; ++servo) {
    channels[servo] = regait_exported.servos[servo].channel;
    pulses[servo] = servo < player.enabled ? player.command[servo] : 0;
  }
  if (outputs_write(channels, pulses)) {
    lost_frames = 0;
  } else if (lost_frames < kMostLostFrames) {
    if (++lost_frames == kMostLostFrames)
      Serial.println(F("A servo board stopped answering; check it, then reset."));
  } else {
    regait_want(&player, REGAIT_OFF);
  }
#ifdef REGAIT_ANCHORS
  regait_reflex_step(&reflexes, &player);
#endif
}
