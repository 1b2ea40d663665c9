/* Includes an exported gait, GAIT_SOURCE. For each argument, it walks from power-up, presses x that
   many frames after the motion starts, and prints "RUN FRAME channel command..." for each frame. */
#include <stdio.h>
#include <stdlib.h>

#include GAIT_SOURCE

int main(int argc, char** argv) {
  for (int run = 1; run < argc; ++run) {
    const long stop_frame = strtol(argv[run], NULL, 10);
    long frame = -1;
    regait_player player;
    regait_init(&player, &regait_exported);
    regait_press(&player, 'f');
    do {
      if (frame == stop_frame) regait_press(&player, 'x');
      regait_step(&player);
      if (frame >= 0 || player.phase == REGAIT_STARTING || player.phase == REGAIT_LOOPING) ++frame;
      printf("%d %ld", run - 1, frame);
      for (int servo = 0; servo < player.enabled; ++servo)
        printf(" %d %d", regait_exported.servos[servo].channel, player.command[servo]);
      printf("\n");
    } while (player.phase != REGAIT_RELEASED);
  }
  return 0;
}
