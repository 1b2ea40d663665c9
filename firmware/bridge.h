// Makes this board answer like an SSC-32 at 115200 baud, for 'regait calibrate' and 'regait play'
// with --driver ssc32. It knows "#<channel>P<microseconds>" and "Q", each line ended by a return.

static uint8_t channels[kServoCount];
static int16_t pulses[kServoCount];
static char field;  // the letter before the number that is being read
static uint16_t number;
static uint16_t channel;
static bool changed;
static bool lacks_channel;  // of this line
static bool well = true;    // else a question gets no answer, which makes regait stop

static bool is_channel_available(uint16_t requested) {
  if (requested >= kServoCount) return false;
  for (uint8_t other = 0; other < kServoCount && pulses[requested] == 0; ++other)
    if (pulses[other] != 0 && outputs_conflict(other, requested)) return false;
  return true;
}

static void set_pulse() {
  changed = true;
  if (!is_channel_available(channel)) {
    if (number != 0) lacks_channel = true;
  } else if (number == 0 || (number >= 500 && number <= 2500)) {
    pulses[channel] = static_cast<int16_t>((number * kUnitsIn65536Us + 32768) >> 16);
  }
}

static void end_field() {
  if (field == '#') channel = number;
  if (field == 'Q' && well) Serial.print('.');
  if (field == 'P') set_pulse();
  // A pulse whose channel was lost on the way must not go to the channel before it.
  if (field != '#') channel = kServoCount;
  number = 0;
}

void setup() {
  Serial.begin(115200);
  outputs_begin();
  for (uint8_t index = 0; index < kServoCount; ++index) {
    channels[index] = index;
    pulses[index] = outputs_read(index);
  }
}

void loop() {
  const int letter = Serial.read();
  if (letter < 0 || letter == ' ') return;
  if (isdigit(letter)) {
    number = number > 999 ? 9999 : 10 * number + (letter - '0');
    return;
  }
  end_field();
  field = static_cast<char>(letter);
  if (letter != '\r' || !changed) return;
  well = outputs_write(channels, pulses) && !lacks_channel;
  changed = lacks_channel = false;
}
