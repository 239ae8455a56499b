char keys_next(char key);
