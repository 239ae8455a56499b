int lawless_spin(void);
