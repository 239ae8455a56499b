int server_nap(int result);
