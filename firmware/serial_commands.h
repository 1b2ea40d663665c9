// Commands are single letters. A letter is executed when its line ends, or when nothing has
// followed it for kLetterTimeoutUs. Any other input stops a walking robot, and never raises one.

// Longer than the interval between the keystrokes of a word.
const uint32_t kLetterTimeoutUs = 750000;
// Input that is not a command is discarded until its line ends, or for this long after it.
const uint32_t kWordTimeoutUs = 2000000;
// Characters that arrive closer together than this were sent as one string.
const uint32_t kBurstIntervalUs = 30000;

// kSeveralLetters: command letters sent one by one, of which the last replaces the others.
enum LineState { kEmptyLine, kOneLetter, kSeveralLetters, kWord };

static LineState line_state;
static char pending_letter;
static uint32_t pending_since_us;
static uint32_t last_character_us;

static bool is_motion_key(char key) {
  for (uint8_t index = 0; index < regait_exported.motion_count; ++index)
    if (regait_exported.motions[index].key == key) return true;
  return false;
}

static void stop_walking(regait_player* target) {
  if (target->wish >= 0) regait_want(target, REGAIT_STAND);
}

static void reject_line(regait_player* target) {
  if (line_state != kWord && Serial.availableForWrite() > 0) Serial.print('?');
  line_state = kWord;
  stop_walking(target);
}

static void execute_line(regait_player* target) {
  if (line_state == kOneLetter || line_state == kSeveralLetters)
    regait_press(target, pending_letter);
  line_state = kEmptyLine;
}

static void accept_character(regait_player* target, char character, uint32_t now_us) {
  const bool in_burst = line_state != kEmptyLine && now_us - last_character_us < kBurstIntervalUs;
  last_character_us = now_us;
  // The emergency stop never waits. It is punctuation only when sent with a word, as in "stop!".
  if (character == '!' && !(in_burst && line_state == kWord)) regait_init(target, &regait_exported);
  const bool is_stop_key = character == 's' || character == 'x' || character == '!';
  if (in_burst || line_state == kWord || !(is_stop_key || is_motion_key(character))) {
    reject_line(target);
    return;
  }
  // A stop letter stops the robot whether or not a word follows it.
  if (is_stop_key) stop_walking(target);
  if (line_state == kEmptyLine || character != pending_letter) pending_since_us = now_us;
  pending_letter = character;
  line_state = line_state == kEmptyLine ? kOneLetter : kSeveralLetters;
}

static void poll_commands(regait_player* target) {
  const uint32_t now_us = micros();
  for (int count = Serial.available(); count > 0; --count) {
    const char character = static_cast<char>(tolower(Serial.read()));
    if (character == '\r' || character == '\n') {
      if (line_state == kSeveralLetters && pending_letter != '!') reject_line(target);
      execute_line(target);
    } else if (character != ' ' && character != '\t') {
      accept_character(target, character, now_us);
    }
  }
  if (line_state == kWord ? now_us - last_character_us >= kWordTimeoutUs
                          : now_us - pending_since_us >= kLetterTimeoutUs)
    execute_line(target);
}
