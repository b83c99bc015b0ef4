/* A balloon among geese. Q burns and O and P steer, or a Kempston joystick does. */

#include "assets.h"

#define RIGHT 1
#define LEFT 2
#define UP 8
#define CEILING 8
#define GROUND 140
#define GEESE 5

static __sfr __at(0xFE) border;

/* Tests can name what is not static. */
unsigned char balloon_x = 40, balloon_y = GROUND;
static unsigned char burning;

/* The geese fly in a V behind their leader. Drawing at an edge is slow, so they reach it one by one,
   and the highest is drawn first: that keeps them ahead of the beam. */
static const unsigned char goose_behind[GEESE] = { 72, 36, 0, 18, 54 };
static const unsigned char goose_y[GEESE] = { 46, 56, 66, 76, 87 };
static int leader_x = 90;

static void move(void)
{
    unsigned char keys = keys_read() | joystick_read();

    burning = keys & UP ? 1 : 0;
    if (burning && balloon_y > CEILING) --balloon_y;
    if (!burning && balloon_y < GROUND) ++balloon_y;
    if (keys & LEFT && balloon_x > 0) --balloon_x;
    if (keys & RIGHT && balloon_x < 256 - BALLOON_WIDTH) ++balloon_x;
    if (++leader_x > 330) leader_x = -GOOSE_WIDTH;
}

void main(void)
{
    unsigned char i, old_x, old_y, old_frame;
    int old_leader;

    interrupts_start(0);
    border = 1;
    unpack(valley, (void *)0x4000);
    background_capture();
    for (;;) {
        balloon_draw(burning, balloon_x, balloon_y);
        for (i = 0; i < GEESE; ++i) {
            int x = leader_x - goose_behind[i];
            goose_draw_clipped(x >> 3 & 1, x, goose_y[i]);
        }

        /* Work out the next frame now, so that only erasing and drawing race the beam. */
        old_x = balloon_x;
        old_y = balloon_y;
        old_frame = burning;
        old_leader = leader_x;
        move();
        frame_wait();

        balloon_erase(old_frame, old_x, old_y);
        for (i = 0; i < GEESE; ++i) {
            int x = old_leader - goose_behind[i];
            goose_erase_clipped(x >> 3 & 1, x, goose_y[i]);
        }
    }
}
