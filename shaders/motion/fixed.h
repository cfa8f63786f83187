/* The fourth number of a ball's velocity is the liquid's memory of it, from 0 up, or else this. */
#ifndef MB_SHADERS_FIXED_H
#define MB_SHADERS_FIXED_H

#define FIXED_MARK (-1.0F)

#endif
