/* A thread with such a deadline makes the policy fail. */
enum { POLICY_TRAPS = 1001, POLICY_SPINS };
