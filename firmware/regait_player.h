/* regait's gait player: freestanding C99, with no heap and no floating point. Apache-2.0. */
#ifndef REGAIT_PLAYER_H
#define REGAIT_PLAYER_H

#include <stdint.h>

#ifdef __AVR__
#include <avr/pgmspace.h>
#define REGAIT_FLASH PROGMEM
#define REGAIT_READ(address) pgm_read_byte(address)
#else
#define REGAIT_FLASH
#define REGAIT_READ(address) (*(address))
#endif

#define REGAIT_FRAME_MS 20
#define REGAIT_MAX_SERVOS 48

/* A stop request ends all motion within this many frames. */
#define REGAIT_HALT_FRAMES 45

/* What to do: one of these, or the index of a motion. */
#define REGAIT_OFF (-2)
#define REGAIT_STAND (-1)

/* In a section, this byte is followed by a whole command, low byte first. Any other byte is the
   change since the last frame, plus 128. */
#define REGAIT_WHOLE 0

/* Commands are in the units of the board that drives the servo. */
typedef struct {
  uint8_t channel;
  int16_t low;
  int16_t high;
  int16_t stand;
  int16_t rest;
  /* Limits on the change of the command in one frame: */
  int16_t slew;     /* while standing up or sitting down */
  int16_t ease;     /* while walking forward with alternatives; 0 for none */
  int16_t max_step; /* at all times: the servo's no-load speed */
} regait_servo;

typedef struct {
  const uint8_t* bytes;
  uint16_t frames;
} regait_section;

typedef struct {
  char key; /* f, b, l or r */
  regait_section start;
  regait_section loop;
  regait_section stop;
} regait_motion;

typedef struct {
  uint8_t servo_count;
  uint8_t motion_count;
  const regait_servo* servos;
  const regait_motion* motions;
  uint8_t alternative_count;
  const regait_section* alternatives; /* to the forward loop */
} regait_gait;

typedef enum {
  REGAIT_RELEASED,
  REGAIT_ENABLING,
  REGAIT_RISING,
  REGAIT_STANDING,
  REGAIT_STARTING,
  REGAIT_LOOPING,
  REGAIT_STOPPING,
  REGAIT_SITTING,
  REGAIT_RESTING
} regait_phase;

typedef struct {
  /* After each step, send command[i] to servo i if i < enabled, and let the others go limp.
     While released, a command may be set to where its servo really is, to start from there. */
  int16_t command[REGAIT_MAX_SERVOS];
  uint8_t enabled;
  regait_phase phase;
  /* Walking forward: 0 is the motion's own loop, and n alternative n - 1. Set next_loop afresh in
     each cycle. */
  uint8_t loop;
  uint8_t next_loop;

  int16_t goal[REGAIT_MAX_SERVOS];
  const regait_gait* gait;
  const uint8_t* next_byte;
  uint16_t frames_left;
  uint8_t halt_frames_left;
  int8_t wish;
  int8_t motion;
} regait_player;

/* Released, and taken to be sitting. */
void regait_init(regait_player* player, const regait_gait* gait);

/* REGAIT_STAND and REGAIT_OFF are stop requests: from any frame of a motion, the stride fades to
   the standing pose within REGAIT_HALT_FRAMES. REGAIT_OFF then sits and releases. Another motion
   starts as after regait_finish_motion. A motion that the gait lacks means REGAIT_STAND. */
void regait_want(regait_player* player, int8_t wish);

/* The planned end of a walk: the player completes the motion's start and loop, plays its stop and
   stands, and then does as `wish` says. This takes as long as the gait's tables do. */
void regait_finish_motion(regait_player* player, int8_t wish);

/* regait_want for a typed letter: a motion's key, s to stand, or x to sit and release.
   Returns 0, and changes nothing, for any other. */
int regait_press(regait_player* player, char key);

/* Call this every REGAIT_FRAME_MS. */
void regait_step(regait_player* player);

#endif
