/* Fish swim behind an iceberg. The arrow keys or a joystick steer the submarine. */

#include "assets.h"

#define RIGHT 1
#define LEFT 2
#define SUB_Y 77
#define FISH 5

/* cc65 is quickest with arrays of bytes and variables that are not on its stack. */
unsigned char sub_x = 40;

/* Each keeps to its own depth, so erasing one never cuts another. */
static const unsigned char fish_y[FISH] = { 57, 101, 119, 139, 161 };
static const signed char fish_speed[FISH] = { -2, 2, -2, 4, -2 };
static int fish_x[FISH] = { 110, -10, 236, 30, 130 };
static unsigned char fish_frame[FISH];

/* Tests can name what is not static. */
void move_sub(void)
{
    unsigned char keys = keys_read() | joystick_read();
    unsigned char x = sub_x, frame;

    if (keys & RIGHT && x < 240 - SUB_WIDTH) {
        x += 2;
        frame = 0;
    } else if (keys & LEFT && x > 6) {
        x -= 2;
        frame = SUB_MIRROR_OFFSET;
    } else {
        return;
    }
    frame += x >> 2 & 1;
    sub_draw_moved(frame, x, SUB_Y, sub_x, SUB_Y);
    sub_x = x;
}

static void move_fish(unsigned char i)
{
    int x = fish_x[i] + fish_speed[i];
    unsigned char frame = (x >> 3 & 1) + (fish_speed[i] < 0 ? FISH_MIRROR_OFFSET : 0);

    if (x > 240) x = -FISH_WIDTH;
    if (x < -FISH_WIDTH) x = 240;
    if (x >= 12 && x <= 234 - FISH_WIDTH) {
        /* Both places are on the screen, so it can move without flicker. */
        fish_draw_moved(frame, x, fish_y[i], fish_x[i], fish_y[i]);
    } else {
        fish_erase_clipped(fish_frame[i], fish_x[i], fish_y[i]);
        fish_draw_clipped(frame, x, fish_y[i]);
    }
    fish_frame[i] = frame;
    fish_x[i] = x;
}

void main(void)
{
    unsigned char i;

    hires_enter();
    sea_show();
    sub_draw_moved(0, sub_x, SUB_Y, sub_x, SUB_Y);
    for (i = 0; i < FISH; ++i) fish_draw_clipped(0, fish_x[i], fish_y[i]);

    /* Two sprites move in each frame. */
    for (;;) {
        frame_wait();
        move_sub();
        move_fish(0);
        frame_wait();
        for (i = 1; i < FISH; ++i) {
            if (i == 3) frame_wait();
            move_fish(i);
        }
    }
}
