// Servo pulses on an AVR Arduino's own pins, from Timer 1. Channel n is pin n + 2, except that
// channel 11 is pin A5. Connect no servo to pin 13: the bootloader pulses it at every reset.
//
// The 20 ms period has 7 slots. The pulses of a slot begin 40 us apart, shortest first, so no two
// edges are nearer than that. The interrupt comes early and waits for each edge's exact tick.
#include <Arduino.h>

#if !defined(__AVR__) || defined(__AVR_XMEGA__)
#error "This sketch needs an Uno R3, Nano or Mega. On a Nano Every or others, use arduino-pca9685."
#endif
static_assert(kLastChannel + 2 < NUM_DIGITAL_PINS, "This board has too few pins; use a Mega.");

constexpr uint8_t get_pin(uint8_t channel) { return channel == 11 ? A5 : channel + 2; }

// On an Uno or Nano, A5 is also the pin of channel 17, so only one of the two can be used.
constexpr bool outputs_conflict(uint8_t first_channel, uint8_t second_channel) {
  return first_channel != second_channel && get_pin(first_channel) == get_pin(second_channel);
}

const uint16_t kTicksAMicrosecond = F_CPU / 8000000UL;
const uint16_t kPeriodTicks = 20000U * kTicksAMicrosecond;
const uint16_t kSlotTicks = 2840U * kTicksAMicrosecond;
const uint16_t kStaggerTicks = 80;
const uint16_t kEarlyTicks = 36;
const uint8_t kSlots = 7;
const uint8_t kPulsesASlot = (kServoCount + kSlots - 1) / kSlots;
static_assert(kPulsesASlot * kStaggerTicks + 2500U * kTicksAMicrosecond <= kSlotTicks,
              "This board is too slow for so many servos; use one at 16 MHz.");

struct Edge {
  uint16_t tick;  // from the period's start
  volatile uint8_t* port;
  uint8_t mask;
  bool rises;
};

// One list is being played while the other is written.
static Edge edges[2][2 * kServoCount];
static uint8_t edge_counts[2];
static volatile uint8_t playing_list;
static volatile bool next_list_ready;
static volatile bool period_began;

ISR(TIMER1_COMPA_vect) {
  static uint16_t period_start;
  static uint8_t next_edge;
  if (next_edge < edge_counts[playing_list]) {
    const Edge& edge = edges[playing_list][next_edge++];
    const uint16_t due = period_start + edge.tick;
    while (static_cast<int16_t>(TCNT1 - due) < 0) {
    }
    *edge.port = edge.rises ? *edge.port | edge.mask : *edge.port & ~edge.mask;
  } else {
    period_start = OCR1A;
    next_edge = 0;
    if (next_list_ready) playing_list ^= 1;
    next_list_ready = false;
    period_began = true;
  }
  const bool more = next_edge < edge_counts[playing_list];
  OCR1A = period_start + (more ? edges[playing_list][next_edge].tick - kEarlyTicks : kPeriodTicks);
}

static bool outputs_begin() {
  TCCR1A = 0;
  TCCR1B = _BV(CS11);
  OCR1A = TCNT1 + kPeriodTicks;
  TIFR1 = _BV(OCF1A);
  TIMSK1 = _BV(OCIE1A);
  return true;
}

// True once in each period.
inline bool outputs_due() {
  if (!period_began) return false;
  period_began = false;
  return true;
}

// The pins stop pulsing at a reset, so there is never a pulse to take over.
inline int16_t outputs_read(uint8_t) { return 0; }

// Each pulse is in microseconds, from 500 to 2500, or 0 for none.
static bool outputs_write(const uint8_t* channels, const int16_t* pulses) {
  next_list_ready = false;
  const uint8_t list = playing_list ^ 1;
  uint8_t count = 0;
  for (uint8_t first = 0; first < kServoCount; first += kPulsesASlot) {
    uint8_t order[kPulsesASlot];
    uint8_t used = 0;
    for (uint8_t servo = first; servo < first + kPulsesASlot && servo < kServoCount; ++servo) {
      if (pulses[servo] == 0) continue;
      uint8_t place = used++;
      for (; place > 0 && pulses[order[place - 1]] > pulses[servo]; --place)
        order[place] = order[place - 1];
      order[place] = servo;
    }
    for (uint8_t place = 0; place < used; ++place) {
      const uint8_t pin = get_pin(channels[order[place]]);
      const uint16_t rise = first / kPulsesASlot * kSlotTicks + (place + 1) * kStaggerTicks;
      const uint16_t fall = rise + pulses[order[place]] * kTicksAMicrosecond;
      volatile uint8_t* port = portOutputRegister(digitalPinToPort(pin));
      edges[list][count + place] = {rise, port, digitalPinToBitMask(pin), true};
      edges[list][count + used + place] = {fall, port, digitalPinToBitMask(pin), false};
      *portModeRegister(digitalPinToPort(pin)) |= digitalPinToBitMask(pin);
    }
    count += 2 * used;
  }
  edge_counts[list] = count;
  asm volatile("" ::: "memory");  // the list must be whole before the interrupt is told
  next_list_ready = true;
  return true;
}
