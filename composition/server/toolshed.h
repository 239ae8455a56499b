/* Waits until a tool is free, and returns its number. */
int toolshed_borrow(void);
/* -EPERM unless the caller borrowed it. */
int toolshed_return(unsigned tool);
int toolshed_available(void);
