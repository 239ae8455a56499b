int echo_sum(int a, int b, int c, int d, int e, int f);
