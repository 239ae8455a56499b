int store_hold(unsigned nanoseconds);
