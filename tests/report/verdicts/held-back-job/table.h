int table_hold(unsigned nanoseconds);
