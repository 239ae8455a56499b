int direct(int n);
int namesake(int n);
int mutual(int n);
int dispatch(int n);
int through_a_pointer(int n);
int sorts(int n);
