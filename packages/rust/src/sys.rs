//! The C API. A function is `safe` if no argument can make it touch memory that it was not given: the system
//! checks every handle. tests/languages/test_rust.py holds these declarations to the headers.

use core::ffi::{c_char, c_void};

#[repr(C)]
#[derive(Default)]
pub struct ThreadParams {
    pub priority: u32,
    pub slice: u64,
    pub deadline: u64,
    pub stack_size: usize,
}

#[repr(C)]
#[derive(Default)]
pub struct Lock {
    private_: [u32; 7],
}

#[repr(C)]
#[derive(Default)]
pub struct Notice {
    pub tag: u32,
    pub count: u32,
}

#[repr(C)]
#[derive(Default)]
pub struct Endpoint {
    pub source: u32,
    private_: u32,
}

#[repr(C)]
#[derive(Default)]
pub struct Device {
    pub source: u32,
    pub registers: usize,
    pub size: usize,
}

unsafe extern "C" {
    pub safe fn patina_time_current() -> u64;

    pub safe fn patina_component_self() -> u32;
    pub safe fn patina_component_caller() -> u32;
    pub fn patina_component_find(component: &mut u32, name: *const c_char) -> i32;
    pub safe fn patina_process_arg() -> u32;
    pub safe fn patina_process_restarts() -> u32;
    pub safe fn patina_process_exit(status: i32) -> !;
    pub fn patina_process_abort(message: *const c_char) -> !;
    pub safe fn patina_watchdog_feed() -> i32;
    pub safe fn patina_update_confirm() -> i32;

    pub fn patina_thread_create(
        thread: &mut u32,
        entry: extern "C" fn(*mut c_void) -> i32,
        argument: *mut c_void,
        params: &ThreadParams,
    ) -> i32;
    pub safe fn patina_thread_self() -> u32;
    pub safe fn patina_thread_get_params(thread: u32, params: &mut ThreadParams) -> i32;
    pub safe fn patina_thread_set_params(thread: u32, params: &ThreadParams) -> i32;
    pub safe fn patina_thread_yield();
    pub safe fn patina_thread_sleep_until(deadline: u64) -> i32;
    pub safe fn patina_thread_join(thread: u32, status: &mut i32) -> i32;
    pub safe fn patina_thread_detach(thread: u32) -> i32;

    pub safe fn patina_mutex_create(mutex: &mut Lock, flags: u32) -> i32;
    pub safe fn patina_mutex_destroy(mutex: &mut Lock) -> i32;
    pub fn patina_mutex_lock_until(mutex: *mut Lock, deadline: u64) -> i32;
    pub fn patina_mutex_try_lock(mutex: *mut Lock) -> i32;
    pub fn patina_mutex_unlock(mutex: *mut Lock) -> i32;
    pub safe fn patina_semaphore_create(semaphore: &mut Lock, initial: u32, most: u32) -> i32;
    pub safe fn patina_semaphore_destroy(semaphore: &mut Lock) -> i32;
    pub fn patina_semaphore_take_until(semaphore: *mut Lock, deadline: u64) -> i32;
    pub fn patina_semaphore_try_take(semaphore: *mut Lock) -> i32;
    pub fn patina_semaphore_give(semaphore: *mut Lock) -> i32;

    pub safe fn patina_event_create(handler: &mut u32) -> i32;
    pub safe fn patina_event_delete(handler: u32) -> i32;
    pub safe fn patina_event_add(handler: u32, source: u32, tag: u32) -> i32;
    pub safe fn patina_event_remove(handler: u32, source: u32) -> i32;
    pub safe fn patina_event_wait_until(handler: u32, notice: &mut Notice, deadline: u64) -> i32;
    pub safe fn patina_event_poll(handler: u32, notice: &mut Notice) -> i32;
    pub safe fn patina_signal_create(signal: &mut u32) -> i32;
    pub safe fn patina_signal_destroy(signal: u32) -> i32;
    pub safe fn patina_signal_trigger(signal: u32) -> i32;
    pub safe fn patina_timer_create(timer: &mut u32) -> i32;
    pub safe fn patina_timer_free(timer: u32) -> i32;
    pub safe fn patina_timer_start_oneshot(timer: u32, at: u64) -> i32;
    pub safe fn patina_timer_start_periodic(timer: u32, first: u64, period: u64) -> i32;
    pub safe fn patina_timer_cancel(timer: u32) -> i32;

    pub fn patina_channel_create(
        channel: &mut u32,
        name: *const c_char,
        message_size: usize,
        depth: usize,
    ) -> i32;
    pub safe fn patina_channel_destroy(channel: u32) -> i32;
    pub safe fn patina_channel_get_send(end: &mut Endpoint, channel: u32) -> i32;
    pub safe fn patina_channel_get_recv(end: &mut Endpoint, channel: u32) -> i32;
    pub fn patina_channel_retrieve_send(end: &mut Endpoint, name: *const c_char) -> i32;
    pub fn patina_channel_retrieve_recv(end: &mut Endpoint, name: *const c_char) -> i32;
    pub safe fn patina_channel_close(end: &mut Endpoint) -> i32;
    pub fn patina_channel_send(end: &mut Endpoint, message: *const c_void, length: usize) -> i32;
    pub fn patina_channel_send_until(
        end: &mut Endpoint,
        message: *const c_void,
        length: usize,
        deadline: u64,
    ) -> i32;
    pub fn patina_channel_recv(end: &mut Endpoint, buffer: *mut c_void, capacity: usize) -> i32;
    pub fn patina_channel_recv_until(
        end: &mut Endpoint,
        buffer: *mut c_void,
        capacity: usize,
        deadline: u64,
    ) -> i32;

    pub fn patina_device_open(device: &mut Device, name: *const c_char) -> i32;
    pub safe fn patina_device_close(device: &mut Device) -> i32;
    pub safe fn patina_device_unmask(device: &Device) -> i32;
    pub safe fn patina_device_wait_until(device: &Device, deadline: u64) -> i32;

    pub safe fn putchar(byte: i32) -> i32;
    pub safe fn malloc(size: usize) -> *mut c_void;
    pub safe fn memalign(alignment: usize, size: usize) -> *mut c_void;
    pub fn free(block: *mut c_void);
}

/// Calls with the name as a C string. No name in a script is longer, or holds a NUL.
pub fn with_name(name: &str, call: impl FnOnce(*const c_char) -> i32) -> i32 {
    let mut text = [0u8; 64];
    if name.len() >= text.len() || name.contains('\0') {
        return -crate::Error::ENOENT.0;
    }
    text[..name.len()].copy_from_slice(name.as_bytes());
    call(text.as_ptr().cast())
}
