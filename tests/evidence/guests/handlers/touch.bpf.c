int handler(volatile void *, void *, volatile unsigned *other) { return (int)(*other & 0); }
