int spare_answer(void);
int spare_confirm(void);
