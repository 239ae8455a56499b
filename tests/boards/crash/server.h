enum way { BY_STORE, BY_ASSERT, BY_POINTER, BY_RECURSION, BY_VARIABLE_FRAME, WAY_COUNT };

int crash(enum way way);
