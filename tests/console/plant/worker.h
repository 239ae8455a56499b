enum order { ORDER_NONE, ORDER_LOG, ORDER_CRASH, ORDER_SPIN, ORDER_GROW };

/* Its own thread carries it out, after that many milliseconds. */
int worker_order(enum order order, unsigned delay);
