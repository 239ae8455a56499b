int graced_spin(void);
