void seed_at_start_up(void);
void check_atomics(void);
void check_durations(void);
void check_files(void);
void check_floats(void);
void check_kills(void);
void check_state(void);
void check_streams(void);
