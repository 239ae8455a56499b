#ifndef LANDMARK_H
#define LANDMARK_H

/* A place at which the test stops the machine. */
#define LANDMARK(name) __asm__ volatile(".global " #name "\n" #name ": nop" ::: "memory")

#endif
