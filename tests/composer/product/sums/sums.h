int sum_up_to(int last);
