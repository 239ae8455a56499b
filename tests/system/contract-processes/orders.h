/* The child's argument. With any other it exits with that number. */
enum { SLEEP = 1, FAULT, TELL_ID };
