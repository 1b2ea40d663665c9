/* A learned policy's tables stay in flash on an AVR, where a double has 32 bits. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define REGAIT_TABLE PROGMEM
#define REGAIT_NUMBER(address) pgm_read_float(address)
#else
#define REGAIT_TABLE
#define REGAIT_NUMBER(address) (*(address))
#endif

#define REGAIT_IS_WITHIN(number, limit) ((number) >= -(limit) && (number) <= (limit))

/* In place of the index of an action. */
#define REGAIT_KNOWN (-1)       /* your controller acts */
#define REGAIT_OWN_CONTROL (-2) /* the policy gives a control that is not from a list */

/* A search for the remembered states that are nearest to an observation. */
#define REGAIT_BLENDED 4
typedef struct {
  double scaled[REGAIT_INPUTS];
  double squares[REGAIT_BLENDED + 1];
  int nearest[REGAIT_BLENDED + 1];
  int next;
} regait_search;
