int lamp_switch(void);
