#![no_std]

patina::main!(run);

fn run() -> patina::Result {
    let uart = patina::device::Device::open("uart1")?;
    uart.read::<u32>(4);
    uart.unmask()?;
    patina::component::confirm_update()
}
