//! This component, and those that the script links to it.

use crate::error::{done, made, Result};
use crate::sys;

/// A component's identity, which is the same in every run.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Component(u32);

impl Component {
    /// This one.
    pub fn own() -> Self {
        Self(sys::patina_component_self())
    }

    /// In a served function, who called it. The kernel vouches for that.
    pub fn caller() -> Self {
        Self(sys::patina_component_caller())
    }

    /// This one, or a neighbour.
    pub fn find(name: &str) -> Result<Self> {
        // SAFETY: the name is a C string.
        made(|id| sys::with_name(name, |name| unsafe { sys::patina_component_find(id, name) })).map(Self)
    }
}

/// What the component that started this run passed to it.
pub fn argument() -> u32 {
    sys::patina_process_arg()
}

/// How often this component has been restarted.
pub fn restarts() -> u32 {
    sys::patina_process_restarts()
}

/// Ends this run. Nothing is dropped, and the system takes back all that it held.
pub fn exit(status: i32) -> ! {
    sys::patina_process_exit(status)
}

/// Starts the component's `watchdog` afresh.
pub fn feed_watchdog() -> Result {
    done(sys::patina_watchdog_feed())
}

/// Ends the trial of the update that is running, if there is one.
pub fn confirm_update() -> Result {
    done(sys::patina_update_confirm())
}
